/** The kernel of a stage of sources: a work-item for each cell that they touch. Its outputs hold the old values already. */
import { C_TYPES } from '../../ir/graph/literals.js';
import { operand, type NodeOf, type Table } from '../../ir/graph/node.js';
import { valueTypeOf, type Model } from '../../ir/model.js';
import { fieldAt, wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES } from '../../ir/space.js';
import { read } from '../../ir/graph/build.js';
import type { Pass } from '../../plan/pass.js';
import { pointCellsOf } from '../../plan/point-cells.js';
import { indent, sizeName } from '../expression.js';
import { CELL_INDEX, CellPrinter } from '../plain/cell.js';
import { prologueFor } from '../plain/plain.js';
import { fieldName, printHead, tableName, type GeneratedKernel, type Ports } from '../signature.js';
import { coverBox } from '../work-group.js';
import { POINT_GROUP, printListedCell } from './places.js';

export function generateSources(model: Model, pass: Pass): GeneratedKernel {
  const { real } = model;
  const { count, integers, weights: shares } = pointCellsOf(pass.stages[0]!.points!, model.shape);
  const cells: Table = { name: 'cells', type: 'i32', values: integers };
  const weights: Table = {
    name: 'weights',
    type: real,
    values: real === 'f64' ? shares : new Float32Array(shares),
  };
  const written = pass.outputs.map(({ field }) => field);
  const ports: Ports = {
    ...pass,
    inputs: pass.inputs.filter((field) => !written.includes(field)),
    tables: [cells, weights, ...pass.tables],
  };
  const listed = (index: string): string => `${tableName(ports, cells)}[${index}]`;
  const totalName = (field: number): string => `${fieldName(model, field)}_total`;

  const cell = new CellPrinter(model, ports, {
    inPlace: written,
    point(node) {
      if (node.part === 'total') return totalName((operand(node, 0) as NodeOf<'read'>).field);
      if (node.part === 'weight') return `${tableName(ports, weights)}[entry]`;
      return listed(`4 * count + 2 * entry + ${Number(node.part === 'index')}`);
    },
  });
  const typeOf = (field: number): ReturnType<typeof valueTypeOf> =>
    valueTypeOf(fieldAt(model, field).type);
  const olds = cell.print(written.map((field) => read(typeOf(field), field, [0, 0, 0])));
  const before = cell.lines.length;
  const roots = pass.outputs.map(({ version }) => version.made!.value);
  const values = cell.print(roots);
  const atCell = [
    `const int cell = ${CELL_INDEX};`,
    ...cell.lines.slice(0, before),
    ...written.map(
      (field, index) => `${C_TYPES[typeOf(field)]} ${totalName(field)} = ${olds[index]};`,
    ),
    `for (int entry = index > 0 ? ${listed('4 * index - 1')} : 0; entry < ${listed('4 * index + 3')}; entry++) {`,
    ...indent([
      ...cell.lines.slice(before),
      ...written.map((field, index) => `${totalName(field)} = ${values[index]};`),
    ]),
    '}',
    ...written.map((field) => cell.store(field, totalName(field))),
  ];
  // A region with deep halos may hold several images of one cell.
  const atImages = AXES.reduce((body, axis) => {
    const name = AXIS_NAMES[axis];
    if (!wraps(model, axis)) return [`const int ${name} = image_${name};`, ...body];
    return [
      `for (int ${name} = image_${name}; ${name} < high_${name}; ${name} += ${sizeName(axis)}) {`,
      ...indent(body),
      '}',
    ];
  }, atCell);
  const image = printListedCell(model, 'image_', (axis) => listed(`4 * index + ${axis}`));
  const body = [
    'const int index = get_global_id(0);',
    'if (index >= count) return;',
    ...image.lines,
    `if (!(${image.isInside})) return;`,
    ...atImages,
  ];

  const name = 'sources';
  const head = printHead(name, model, ports, { extras: ['count'] });
  return {
    name,
    source: [...prologueFor(model, roots), ...head, ...indent(body), '}', ''].join('\n'),
    ports,
    workSize: (_, limits) => ({
      ...coverBox([Math.max(1, count), 1, 1], POINT_GROUP, limits),
      extras: [count],
    }),
  };
}
