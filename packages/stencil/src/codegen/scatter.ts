/** The transpose of a table's lookups. Each entry has an exact sum, so the order of cells does not matter. */
import type { Scatter } from '../ir/adjoint/transpose.js';
import { C_TYPES } from '../ir/graph/literals.js';
import { constant } from '../ir/graph/build.js';
import type { Table } from '../ir/graph/node.js';
import { cellsIn } from '../ir/graph/walk.js';
import type { Model, Monitor } from '../ir/model.js';
import { cellsOf } from '../ir/region.js';
import { sizeOf } from '../ir/space.js';
import { dataOf } from '../plan/pass.js';
import { pointCellsOf } from '../plan/point-cells.js';
import { indent } from './expression.js';
import { ADD_DOUBLE, ADD_FLOATS, WINDOW } from './monitors/exact-sum.js';
import { limbCount, wordCount } from './monitors/tally.js';
import { CELL_INDEX, CellPrinter } from './plain/cell.js';
import { prologueFor } from './plain/plain.js';
import { POINT_GROUP, printListedCell } from './points/places.js';
import { printHead, tableName, type GeneratedKernel, type Ports } from './signature.js';
import { coverBox } from './work-group.js';

/** A work-item adds up its own cells while they go to one entry, which spares most of the atomics. */
const CELLS_PER_ITEM = 64;

/** An entry's words are those of this monitor. */
export const sumOfEntry = ({ real }: Model): Monitor => ({
  name: '',
  reduction: 'sum',
  value: constant(real, 0),
});

export const wordsOfSums = (model: Model, { values }: Table): number =>
  values.length * wordCount(sumOfEntry(model));

const sums = new WeakMap<Table, Table>();

/** The words that hold the sums of a table's entries, from launch to launch. */
export function sumsOf(model: Model, table: Table): Table {
  if (!sums.has(table)) {
    sums.set(table, {
      name: 'sums',
      type: 'u32',
      values: new Uint32Array(wordsOfSums(model, table)),
    });
  }
  return sums.get(table)!;
}

export function generateScatter(model: Model, { table, terms, points }: Scatter): GeneratedKernel {
  const { real } = model;
  const roots = terms.flatMap(({ index, value }) => [index, value]);
  const listing = points && pointCellsOf(points, model.shape);
  const [cells, weights]: Table[] = listing
    ? [
        { name: 'cells', type: 'i32', values: listing.integers },
        {
          name: 'weights',
          type: real,
          values: real === 'f64' ? listing.weights : new Float32Array(listing.weights),
        },
      ]
    : [];
  const data = dataOf(model, roots);
  const ports: Ports = {
    inputs: [...new Set(cellsIn(roots).map(({ field }) => field))],
    outputs: [],
    tables: [...(listing ? [cells!, weights!] : []), ...data.tables],
    uniforms: data.uniforms,
  };
  const listed = (index: string): string => `${tableName(ports, cells!)}[${index}]`;
  const cell = new CellPrinter(model, ports, {
    point: ({ part }) =>
      part === 'weight'
        ? `${tableName(ports, weights!)}[entry]`
        : listed(`4 * count + 2 * entry + ${Number(part === 'index')}`),
  });
  const printed = cell.print(roots);

  const windowsOf = (term: number): string[] =>
    real === 'f64' ? [`high${term}`, `low${term}`] : [`window${term}`];
  const limbsOf = (term: number): string =>
    `findings + target${term} * ${wordCount(sumOfEntry(model))}`;
  const flush = (term: number): string[] =>
    windowsOf(term).map(
      (window) => `flush_window(&${window}, ${limbsOf(term)}, ${limbCount(real)});`,
    );
  const adding = terms.flatMap((_, term) => {
    const [index, value] = [printed[2 * term]!, printed[2 * term + 1]!];
    const windows = windowsOf(term).map((window) => `&${window}`);
    return [
      `if (${value} != 0) {`,
      ...indent([
        `if (${index} != target${term}) {`,
        ...indent([...flush(term), `target${term} = ${index};`]),
        '}',
        `add_${C_TYPES[real]}(${windows.join(', ')}, ${limbsOf(term)}, ${value});`,
      ]),
      '}',
    ];
  });
  const atCell = [`const int cell = ${CELL_INDEX};`, ...cell.lines, ...adding];
  const overPoints = (): string[] => {
    const { lines, isInside } = printListedCell(model, '', (axis) => listed(`4 * index + ${axis}`));
    return [
      ...lines,
      `if (!(${isInside})) continue;`,
      `for (int entry = index > 0 ? ${listed('4 * index - 1')} : 0; entry < ${listed('4 * index + 3')}; entry++) {`,
      ...indent(atCell),
      '}',
    ];
  };
  const overRegion = (): string[] => [
    'const int x = low_x + index % width, y = low_y + index / width % height;',
    'const int z = low_z + index / width / height;',
    'if (z >= high_z) break;',
    ...atCell,
  ];
  const body = [
    ...terms.flatMap((_, term) => [
      `int target${term} = 0;`,
      ...windowsOf(term).map((window) => `Window ${window} = {0, 0};`),
    ]),
    'for (uint next = get_global_id(0); next < (uint)count; next += get_global_size(0)) {',
    ...indent(['const int index = (int)next;', ...(listing ? overPoints() : overRegion())]),
    '}',
    ...terms.flatMap((_, term) => flush(term)),
  ];

  const name = 'scatter';
  const functions = [WINDOW, real === 'f64' ? ADD_DOUBLE : ADD_FLOATS].map((text) =>
    text.replaceAll('local uint', 'global uint'),
  );
  const head = printHead(name, model, ports, {
    findings: true,
    extras: ['count', 'width', 'height'],
  });
  return {
    name,
    source: [
      ...prologueFor(model, roots),
      ...functions,
      '',
      ...head,
      ...indent(body),
      '}',
      '',
    ].join('\n'),
    ports,
    sums: sumsOf(model, table),
    workSize(region, limits) {
      const count = listing?.count ?? cellsOf(region);
      const items = Math.max(1, listing ? count : Math.ceil(count / CELLS_PER_ITEM));
      return {
        ...coverBox([items, 1, 1], POINT_GROUP, limits),
        extras: [count, ...sizeOf(region).slice(0, 2)],
      };
    },
  };
}
