/** The functions through which a tiles kernel moves vectors of cells to and from global memory. */
import { IS_CPU } from '../cpu-functions.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { indent } from '../expression.js';
import { STORAGE_TYPES } from '../signature.js';
import { valueTypeOf, type FieldType } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { range } from '../../ir/space.js';
import { printHeld } from '../places.js';
import type { TilePlan } from './plan.js';

const UNPACK_ROW =
  '  const int origin_x = launch->origin_x, held_low_x = launch->held_low_x, held_high_x = launch->held_high_x, grid_size_x = launch->grid_size_x;';

/** The vector at `x` of a row that may hold just one turn of a wrapped axis. There must be room. */
function printWrappedLoad({ model, lanes }: TilePlan, type: FieldType, value: string): string[] {
  const cell = STORAGE_TYPES[type];
  const places = `(${type === 'f64' ? 'long' : 'int'}${lanes})(${range(lanes).join(', ')})`;
  const body =
    model.shape[0] < lanes
      ? [`  return load_lanes_${cell}(launch, row, x);`]
      : [
          UNPACK_ROW,
          '  const int first = unrolled(x, held_low_x, held_high_x, NX);',
          `  const ${value} before = load_${cell}(row + (first - origin_x));`,
          `  if (first + ${lanes} <= NX || held_low_x != 0 || held_high_x != NX) return before;`,
          `  return ${places} < NX - first ? before : load_${cell}(row + (first - NX - origin_x));`,
        ];
  return [
    `${value} load_wrapped_${cell}(const Launch *launch, global const ${cell} *row, int x) {`,
    ...body,
    '}',
    '',
  ];
}

function printLoads(plan: TilePlan, type: FieldType): string[] {
  const { model, lanes } = plan;
  const [cell, scalar] = [STORAGE_TYPES[type], C_TYPES[valueTypeOf(type)]];
  const value = `${scalar}${lanes}`;
  const loose = `((global const loose_${cell} *)cells)->vector`;
  const parameters = `const Launch *launch, global const ${cell} *row, int x`;
  // Unless x wraps, any values will do beyond a row's ends, as long as they are in the buffer.
  const quickly = wraps(model, 0)
    ? [
        '  if (__builtin_expect(can_stray(launch, row - buffer, row - buffer), 1))',
        `    return load_wrapped_${cell}(launch, row, x);`,
      ]
    : [
        '  const long index = row - buffer + (x - launch->origin_x);',
        `  if (__builtin_expect(index >= 0 && index + ${lanes} <= launch->length, 1))`,
        `    return load_${cell}(buffer + index);`,
      ];
  return [
    `${value} load_${cell}(global const ${cell} *cells) {`,
    `  return ${cell === scalar ? loose : `convert_${value}(${loose})`};`,
    '}',
    '',
    '__attribute__((noinline))',
    `${value} load_lanes_${cell}(${parameters}) {`,
    UNPACK_ROW,
    `  if (x >= held_low_x && x + ${lanes} <= held_high_x) return load_${cell}(row + (x - origin_x));`,
    `  ${scalar} cells[${lanes}];`,
    `  for (int lane = 0; lane < ${lanes}; lane++) cells[lane] = row[${printHeld(model, 0, 'x + lane')}];`,
    `  return vload${lanes}(0, cells);`,
    '}',
    '',
    ...(wraps(model, 0) ? printWrappedLoad(plan, type, value) : []),
    `${value} gather_${cell}(const Launch *launch, global const ${cell} *buffer, global const ${cell} *row, int x) {`,
    ...quickly,
    `  return load_lanes_${cell}(launch, row, x);`,
    '}',
    '',
  ];
}

const BYPASSING = [
  '// Stores that pass the caches by. Other cores may not see them until they are finished.',
  `#if ${IS_CPU}`,
  '#define STORE_BYPASSING(cells, value) __builtin_nontemporal_store(value, cells)',
  '#define FINISH_BYPASSING() __sync_synchronize()',
  '#else',
  '#define STORE_BYPASSING(cells, value) *(cells) = (value)',
  '#define FINISH_BYPASSING()',
  '#endif',
  '',
];

function printWholeStore({ lanes, bypassesCache }: TilePlan, type: FieldType): string[] {
  const [cell, scalar] = [STORAGE_TYPES[type], C_TYPES[valueTypeOf(type)]];
  const value = cell === scalar ? 'value' : `convert_${cell}${lanes}(value)`;
  if (!bypassesCache) return [`((global loose_${cell} *)cells)->vector = ${value};`];
  // Such a store must be aligned, and a row is sure to start only at a multiple of four cells.
  return range(lanes / 4).map((part) => {
    const cells = range(4).map((lane) => 4 * part + lane);
    return `STORE_BYPASSING((global ${cell}4 *)cells + ${part}, ${value}.s${cells.join('')});`;
  });
}

function printStores(plan: TilePlan, type: FieldType): string[] {
  const { lanes } = plan;
  const [cell, scalar] = [STORAGE_TYPES[type], C_TYPES[valueTypeOf(type)]];
  const parameters = `global ${cell} *cells, ${scalar}${lanes} value`;
  return [
    `void store_${cell}(${parameters}) {`,
    ...indent(printWholeStore(plan, type)),
    '}',
    '',
    '__attribute__((noinline))',
    `void store_lanes_${cell}(${parameters}, int first, int end) {`,
    ...range(lanes).map(
      (lane) => `  if (first <= ${lane} && end > ${lane}) cells[${lane}] = value.s${lane};`,
    ),
    '}',
    '',
    `void scatter_${cell}(${parameters}, int first, int end) {`,
    `  if (__builtin_expect(first <= 0 && end >= ${lanes}, 1)) store_${cell}(cells, value);`,
    `  else store_lanes_${cell}(cells, value, first, end);`,
    '}',
    '',
  ];
}

export function printAccess(plan: TilePlan): string[] {
  const types = [...new Set(plan.model.fields.map(({ type }) => type))];
  const cells = new Set(types.flatMap((type) => [STORAGE_TYPES[type], C_TYPES[valueTypeOf(type)]]));
  return [
    '// A vector at any address. Unlike vloadn, it compiles to one instruction on PoCL.',
    ...[...cells].map(
      (cell) =>
        `typedef struct __attribute__((packed)) { ${cell}${plan.lanes} vector; } loose_${cell};`,
    ),
    '',
    ...(plan.bypassesCache ? BYPASSING : []),
    ...types.flatMap((type) => [...printLoads(plan, type), ...printStores(plan, type)]),
  ];
}
