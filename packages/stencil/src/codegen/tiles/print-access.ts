/** The functions through which a tiles kernel moves vectors of cells to and from global memory. */
import { IS_CPU } from '../cpu-functions.js';
import { C_TYPES } from '../../ir/graph/literals.js';
import { indent } from '../expression.js';
import { ROUND_HALF } from '../../ir/passes/storage.js';
import { elementOf, printNarrowed, printPackedIndex, printWidened } from '../storage.js';
import { valueTypeOf, type Field } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { range } from '../../ir/space.js';
import { printHeld, printHeldPlace } from '../places.js';
import type { TilePlan } from './plan.js';

/** What the functions for a field's buffers are named after. */
export const accessOf = (field: Field): string => (field.isHalf ? 'half' : elementOf(field));

const UNPACK_ROW =
  '  const int origin_x = launch->origin_x, held_low_x = launch->held_low_x, held_high_x = launch->held_high_x, grid_size_x = launch->grid_size_x;';

/** The vector at `x` of a row that may hold just one turn of a wrapped axis. There must be room. */
function printWrappedLoad({ model, lanes }: TilePlan, field: Field, value: string): string[] {
  const [cell, kind] = [elementOf(field), accessOf(field)];
  const places = `(${field.type === 'f64' ? 'long' : 'int'}${lanes})(${range(lanes).join(', ')})`;
  const body =
    model.shape[0] < lanes
      ? [`  return load_lanes_${kind}(launch, row, x);`]
      : [
          UNPACK_ROW,
          '  const int first = unrolled(x, held_low_x, held_high_x, NX);',
          `  const ${value} before = load_${kind}(row + (first - origin_x));`,
          `  if (first + ${lanes} <= NX || held_low_x != 0 || held_high_x != NX) return before;`,
          `  return ${places} < NX - first ? before : load_${kind}(row + (first - NX - origin_x));`,
        ];
  return [
    `${value} load_wrapped_${kind}(const Launch *launch, global const ${cell} *row, int x) {`,
    ...body,
    '}',
    '',
  ];
}

function printLoads(plan: TilePlan, field: Field): string[] {
  const { model, lanes } = plan;
  const [cell, kind, scalar] = [
    elementOf(field),
    accessOf(field),
    C_TYPES[valueTypeOf(field.type)],
  ];
  const value = `${scalar}${lanes}`;
  const loose = `((global const loose_${cell} *)cells)->vector`;
  const parameters = `const Launch *launch, global const ${cell} *row, int x`;
  // Unless x wraps, any values will do beyond a row's ends, as long as they are in the buffer.
  const quickly = wraps(model, 0)
    ? [
        '  if (__builtin_expect(can_stray(launch, row - buffer, row - buffer), 1))',
        `    return load_wrapped_${kind}(launch, row, x);`,
      ]
    : [
        '  const long index = row - buffer + (x - launch->origin_x);',
        `  if (__builtin_expect(index >= 0 && index + ${lanes} <= launch->length, 1))`,
        `    return load_${kind}(buffer + index);`,
      ];
  return [
    `${value} load_${kind}(global const ${cell} *cells) {`,
    `  return ${field.isHalf ? `vload_half${lanes}(0, (global const half *)cells)` : cell === scalar ? loose : `convert_${value}(${loose})`};`,
    '}',
    '',
    '__attribute__((noinline))',
    `${value} load_lanes_${kind}(${parameters}) {`,
    UNPACK_ROW,
    `  if (x >= held_low_x && x + ${lanes} <= held_high_x) return load_${kind}(row + (x - origin_x));`,
    `  ${scalar} cells[${lanes}];`,
    `  for (int lane = 0; lane < ${lanes}; lane++) cells[lane] = ${printWidened(field, `row[${printHeld(model, 0, 'x + lane')}]`)};`,
    `  return vload${lanes}(0, cells);`,
    '}',
    '',
    ...(wraps(model, 0) ? printWrappedLoad(plan, field, value) : []),
    `${value} gather_${kind}(const Launch *launch, global const ${cell} *buffer, global const ${cell} *row, int x) {`,
    ...quickly,
    `  return load_lanes_${kind}(launch, row, x);`,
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

function printWholeStore({ lanes, bypassesCache }: TilePlan, field: Field): string[] {
  if (field.isHalf) return [`vstore_half${lanes}_rte(value, 0, (global half *)cells);`];
  const [cell, scalar] = [elementOf(field), C_TYPES[valueTypeOf(field.type)]];
  const value = cell === scalar ? 'value' : `convert_${cell}${lanes}(value)`;
  if (!bypassesCache) return [`((global loose_${cell} *)cells)->vector = ${value};`];
  // Such a store must be aligned, and a row is sure to start only at a multiple of four cells.
  return range(lanes / 4).map((part) => {
    const cells = range(4).map((lane) => 4 * part + lane);
    return `STORE_BYPASSING((global ${cell}4 *)cells + ${part}, ${value}.s${cells.join('')});`;
  });
}

function printStores(plan: TilePlan, field: Field): string[] {
  const { lanes } = plan;
  const [cell, kind, scalar] = [
    elementOf(field),
    accessOf(field),
    C_TYPES[valueTypeOf(field.type)],
  ];
  const parameters = `global ${cell} *cells, ${scalar}${lanes} value`;
  return [
    `void store_${kind}(${parameters}) {`,
    ...indent(printWholeStore(plan, field)),
    '}',
    '',
    '__attribute__((noinline))',
    `void store_lanes_${kind}(${parameters}, int first, int end) {`,
    ...range(lanes).map(
      (lane) =>
        `  if (first <= ${lane} && end > ${lane}) cells[${lane}] = ${printNarrowed(field, `value.s${lane}`)};`,
    ),
    '}',
    '',
    `void scatter_${kind}(${parameters}, int first, int end) {`,
    `  if (__builtin_expect(first <= 0 && end >= ${lanes}, 1)) store_${kind}(cells, value);`,
    `  else store_lanes_${kind}(cells, value, first, end);`,
    '}',
    '',
  ];
}

/** A vector lies in one box, in none, or, seldom, across an edge. */
function printPackedAccess(plan: TilePlan, index: number): string[] {
  const { model, lanes } = plan;
  const field = model.fields[index]!;
  const [cell, kind, scalar] = [
    elementOf(field),
    accessOf(field),
    C_TYPES[valueTypeOf(field.type)],
  ];
  const at = (x: string): string => printPackedIndex(model, field.packing!, [x, 'y', 'z']);
  return [
    `${scalar}${lanes} load_packed${index}(const Launch *launch, global const ${cell} *buffer, int x, int y, int z) {`,
    UNPACK_ROW,
    `  const int first = ${at('x')}, last = ${at(`x + ${lanes - 1}`)};`,
    `  if (x >= 0 && x + ${lanes} <= NX && (first < 0) == (last < 0) && (first < 0 || last == first + ${lanes - 1}))`,
    `    return first < 0 ? (${scalar}${lanes})(0) : load_${kind}(buffer + first);`,
    `  ${scalar} cells[${lanes}];`,
    '  #pragma nounroll',
    `  for (int lane = 0; lane < ${lanes}; lane++) {`,
    `    const int index = ${at(printHeldPlace(model, 0, 'x + lane'))};`,
    `    cells[lane] = index < 0 ? 0 : ${printWidened(field, 'buffer[index]')};`,
    '  }',
    `  return vload${lanes}(0, cells);`,
    '}',
    '',
    `void store_packed${index}(global ${cell} *buffer, int x, int y, int z, ${scalar}${lanes} value, int first, int end) {`,
    `  const int index = ${at('x')};`,
    `  if (index >= 0) scatter_${kind}(buffer + index, value, first, end);`,
    '}',
    '',
  ];
}

/** The first field that is stored as this one is, whose functions it shares. */
export function packedLike({ fields }: TilePlan['model'], { packing, ...field }: Field): number {
  return fields.findIndex(
    (other) => other.packing === packing && accessOf(other) === accessOf(field),
  );
}

function printRounding({ lanes }: TilePlan): string[] {
  return [
    `float${lanes} ${ROUND_HALF}${lanes}(float${lanes} value) {`,
    `  ushort${lanes} bits;`,
    `  vstore_half${lanes}_rte(value, 0, (half *)&bits);`,
    `  return vload_half${lanes}(0, (const half *)&bits);`,
    '}',
    '',
  ];
}

export function printAccess(plan: TilePlan): string[] {
  const { model } = plan;
  const kinds = [...new Map(model.fields.map((field) => [accessOf(field), field])).values()];
  const cells = new Set(
    kinds.flatMap((field) => [elementOf(field), C_TYPES[valueTypeOf(field.type)]]),
  );
  const packed = new Set(
    model.fields.filter(({ packing }) => packing).map((field) => packedLike(model, field)),
  );
  return [
    '// A vector at any address. Unlike vloadn, it compiles to one instruction on PoCL.',
    ...[...cells].map(
      (cell) =>
        `typedef struct __attribute__((packed)) { ${cell}${plan.lanes} vector; } loose_${cell};`,
    ),
    '',
    ...(plan.bypassesCache ? BYPASSING : []),
    ...(kinds.some(({ isHalf }) => isHalf) ? printRounding(plan) : []),
    ...kinds.flatMap((field) => [...printLoads(plan, field), ...printStores(plan, field)]),
    ...[...packed].flatMap((index) => printPackedAccess(plan, index)),
  ];
}
