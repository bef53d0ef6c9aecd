/** The kernel that evaluates a solve's graphs on the fields, into planes of one of the solver's buffers. */
import type { Node } from '../../ir/graph/node.js';
import { cellsIn } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { sizeOf, type Region, type Vector } from '../../ir/space.js';
import type { Layout } from '../../plan/layout.js';
import { dataOf } from '../../plan/pass.js';
import { indent } from '../expression.js';
import { CELL_INDEX, CellPrinter } from '../plain/cell.js';
import { prologueFor } from '../plain/plain.js';
import { eachAxis, outputName, printHead, type GeneratedKernel } from '../signature.js';
import { coverBox } from '../work-group.js';

/** The rows to write, counted without those that are skipped, and where they go. */
export interface Destination extends Region {
  readonly layout: Layout;
  readonly margins: Vector;
  readonly skipped: Vector;
}

/** The model with one more field, which stands for the solver's buffer. */
export function withSolverBuffer(model: Model): Model {
  const { boundary, init } = model.fields[0]!;
  const planes = { name: 'planes', type: model.real, boundary, init, inputRequired: false };
  return { ...model, fields: [...model.fields, planes] };
}

/** @param model From {@link withSolverBuffer}. The kernel's regions must be destinations. */
export function generateAssembly(
  model: Model,
  roots: readonly Node[],
  name: string,
): GeneratedKernel {
  const field = model.fields.length - 1;
  const inputs = [...new Set(cellsIn(roots).map((cell) => cell.field))];
  const ports = { inputs, outputs: [{ field }], ...dataOf(model, roots) };
  const cell = new CellPrinter(model, ports);
  const out = outputName(model, field);
  const stores = cell
    .print(roots)
    .flatMap((value) => [`${out}[entry] = ${value};`, `${out} += out_length;`]);
  const body = [
    'const int x = low_x + (int)get_global_id(0), row = low_y + (int)get_global_id(1), plane = low_z + group_z;',
    'if (x >= high_x || row >= high_y || plane >= high_z) return;',
    'const int y = row > margin_y ? row + skipped_y : row, z = plane > margin_z ? plane + skipped_z : plane;',
    `const int cell = ${CELL_INDEX};`,
    'const int entry = x - out_x + (row - out_y) * out_row_pitch + (plane - out_z) * out_plane_pitch;',
    '',
    ...cell.lines,
    ...stores.slice(0, -1),
  ];
  const extras = [
    ...['out', 'margin', 'skipped'].flatMap(eachAxis),
    ...['row_pitch', 'plane_pitch', 'length'].map((each) => `out_${each}`),
  ];
  const lines = [...prologueFor(model, roots), ...printHead(name, model, ports, { extras })];
  return {
    name,
    ports,
    source: [...lines, ...indent(body), '}', ''].join('\n'),
    workSize(region, limits) {
      const { layout, margins, skipped } = region as Partial<Destination>;
      const values = layout && [
        ...layout.origin,
        ...margins!,
        ...skipped!,
        layout.rowPitch,
        layout.planePitch,
        layout.length,
      ];
      return {
        ...coverBox(sizeOf(region), model.rank === 1 ? [128, 1, 1] : [32, 4, 1], limits),
        extras: values ?? extras.map(() => 0),
      };
    },
  };
}
