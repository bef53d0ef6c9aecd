/** How a cell's value becomes an element of its field's buffer, and back. */
import { C_TYPES } from '../ir/graph/literals.js';
import {
  bytesOf,
  cellTypeOf,
  valueTypeOf,
  type Field,
  type FieldType,
  type Model,
  type Packing,
} from '../ir/model.js';
import { ROUND_HALF } from '../ir/passes/storage.js';
import { AXES, AXIS_NAMES, sizeOf } from '../ir/space.js';

export const STORAGE_TYPES: Readonly<Record<FieldType, string>> = {
  f32: 'float',
  f64: 'double',
  i32: 'int',
  u32: 'uint',
  i16: 'short',
  u16: 'ushort',
  i8: 'char',
  u8: 'uchar',
};

export const elementOf = (field: Field): string => STORAGE_TYPES[cellTypeOf(field)];

export function printWidened(field: Field, element: string): string {
  if (field.isHalf) return `from_half(${element})`;
  return bytesOf(field.type) < 4 ? `(${C_TYPES[valueTypeOf(field.type)]})${element}` : element;
}

export function printNarrowed(field: Field, value: string): string {
  if (field.isHalf) return `to_half(${value})`;
  return bytesOf(field.type) < 4 ? `(${elementOf(field)})${value}` : value;
}

const HALF_FUNCTIONS = [
  'float from_half(ushort bits) { return vload_half(0, (const half *)&bits); }',
  'ushort to_half(float value) { ushort bits; vstore_half_rte(value, 0, (half *)&bits); return bits; }',
  `float ${ROUND_HALF}(float value) { return from_half(to_half(value)); }`,
];

const indexerOf = (model: Model, packing: Packing): string =>
  `packed_index${model.fields.findIndex((field) => field.packing === packing)}`;

/** Where a packed field has the cell at a place in the grid: -1 if nowhere. */
export const printPackedIndex = (
  model: Model,
  packing: Packing,
  place: readonly string[],
): string => `${indexerOf(model, packing)}(${place.join(', ')})`;

/** Each box lies beyond one face of the core, and earlier ones take the corners. */
function printIndexer(model: Model, packing: Packing): string[] {
  const { parts, core } = packing;
  const cases = parts.map(({ region, offset }) => {
    const axis = AXES.findLast(
      (each) => region.high[each] <= core.low[each] || region.low[each] >= core.high[each],
    )!;
    const name = AXIS_NAMES[axis];
    const test =
      region.high[axis] <= core.low[axis]
        ? `${name} < ${region.high[axis]}`
        : `${name} >= ${region.low[axis]}`;
    const [[x, y, z], [width, height]] = [region.low, sizeOf(region)];
    return `    ${test} ? ${offset} + (x - ${x}) + (y - ${y}) * ${width} + (z - ${z}) * ${width * height} :`;
  });
  return [
    `int ${indexerOf(model, packing)}(int x, int y, int z) {`,
    '  return',
    ...cases,
    '    -1;',
    '}',
  ];
}

export function printStorageFunctions(model: Model): string[] {
  const packings = new Set(model.fields.flatMap(({ packing }) => packing ?? []));
  return [
    ...(model.fields.some(({ isHalf }) => isHalf) ? HALF_FUNCTIONS : []),
    ...[...packings].flatMap((packing) => printIndexer(model, packing)),
  ];
}
