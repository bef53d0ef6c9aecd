/** The kernel that takes a probe's value at each cell around its points. The host weighs them. */
import type { Table } from '../ir/graph/node.js';
import { nodesOf } from '../ir/graph/walk.js';
import { C_TYPES, printConstant } from '../ir/graph/literals.js';
import { indent } from './expression.js';
import { dataOf } from '../plan/pass.js';
import { printHead, tableName, type GeneratedKernel, type Ports } from './signature.js';
import { coverBox } from './work-group.js';
import type { Model, Probe } from '../ir/model.js';
import { AXES, AXIS_NAMES, type Vector } from '../ir/space.js';
import { CELL_INDEX, CellPrinter } from './plain/cell.js';
import { wrapped } from './plain/fold.js';
import { prologueFor } from './plain/plain.js';

const GROUP: Vector = [64, 1, 1];

/** It writes a `real` for every cell: -0 for those outside the region. */
export function generateProbe(model: Model, probe: Probe): GeneratedKernel {
  const places = probe.points.flatMap(({ cells }) => cells.flatMap(({ cell }) => cell));
  const count = places.length / 3;
  const cells: Table = { name: 'cells', type: 'i32', values: Int32Array.from(places) };
  const { tables, uniforms } = dataOf(model, [probe.value]);
  const ports: Ports = {
    inputs: [...new Set(nodesOf('read', [probe.value]).map(({ field }) => field))],
    outputs: [],
    tables: [cells, ...tables],
    uniforms,
  };

  const cell = new CellPrinter(model, ports);
  const [value] = cell.print([probe.value]);
  const isDouble = model.real === 'f64';
  const body = [
    'const int index = get_global_id(0);',
    'if (index >= count) return;',
    // The first image of the cell that is not below the region, which may overhang the grid.
    ...AXES.map((axis) => {
      const name = AXIS_NAMES[axis];
      const distance = `(${tableName(ports, cells)}[3 * index + ${axis}] - low_${name})`;
      return `const int ${name} = low_${name} + ${wrapped(distance, axis)};`;
    }),
    `${C_TYPES[model.real]} sample = ${printConstant(model.real, -0)};`,
    'if (x < high_x && y < high_y && z < high_z) {',
    ...indent([`const int cell = ${CELL_INDEX};`, ...cell.lines, `sample = ${value};`]),
    '}',
    isDouble
      ? 'vstore2(as_uint2(sample), index, findings + first_word);'
      : 'findings[first_word + index] = as_uint(sample);',
  ];

  const name = 'probe';
  const head = printHead(name, model, ports, { findings: true, extras: ['count'] });
  return {
    name,
    source: [...prologueFor(model, [probe.value]), ...head, ...indent(body), '}', ''].join('\n'),
    ports,
    workSize: (_, limits) => ({ ...coverBox([count, 1, 1], GROUP, limits), extras: [count] }),
    wordsFor: () => (isDouble ? 2 : 1) * count,
  };
}
