/** The plain schedule: a work-item for each cell, and one stage for each launch. */
import type { Node } from '../../ir/graph/node.js';
import { indent } from '../expression.js';
import { usesDoubles, type Pass } from '../../plan/pass.js';
import { hasLiteralSize } from '../../plan/literal-size.js';
import { printHead, printPrologue, type GeneratedKernel } from '../signature.js';
import { coverBox } from '../work-group.js';
import type { Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, sizeOf, type Vector } from '../../ir/space.js';
import { printDeposits } from '../points/deposits.js';
import { CELL_INDEX, CellPrinter } from './cell.js';

/** A literal size gains these kernels nothing, unless they divide by it. */
export function prologueFor(model: Model, roots: readonly Node[], isPointwise = false): string[] {
  return printPrologue(
    model,
    usesDoubles(model, roots),
    !isPointwise && hasLiteralSize(model) && AXES.some((axis) => wraps(model, axis)),
  );
}

/** One size for all regions, since some drivers compile again for each. */
function groupOf({ shape }: Model): Vector {
  return shape[1] < 4 ? [128, 1, 1] : [32, 4, 1];
}

export function generatePlain(model: Model, pass: Pass, name = 'plain_stage'): GeneratedKernel {
  if (pass.stages.length !== 1 || pass.rounds !== 1) {
    throw new RangeError('The plain schedule takes one stage at a time.');
  }
  const roots = pass.outputs.map(({ version }) => version.made!.value);

  const cell = new CellPrinter(model, pass);
  const values = cell.print(roots);
  const stores = pass.outputs.map(({ field }, index) => cell.store(field, values[index]!));
  const body = [
    'const int x = low_x + (int)get_global_id(0), y = low_y + (int)get_global_id(1);',
    'const int z = low_z + group_z;',
    'if (x >= high_x || y >= high_y || z >= high_z) return;',
    `const int cell = ${CELL_INDEX};`,
    '',
    ...cell.lines,
    ...stores,
  ];
  const lines = [
    ...prologueFor(model, roots),
    ...printDeposits(model, roots),
    ...printHead(name, model, pass),
  ];

  return {
    name,
    ports: pass,
    source: [...lines, ...indent(body), '}', ''].join('\n'),
    workSize: (region, limits) => ({
      ...coverBox(sizeOf(region), groupOf(model), limits),
      extras: [],
    }),
  };
}
