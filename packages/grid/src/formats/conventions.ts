import { type ElementType, integerRangeOf } from '../model/element-type.js';
import type { StoredType } from '../storage/encoding.js';
import type { Scaling } from './rescale.js';

// The CF conventions, which NetCDF files follow, and Zarr and HDF5 files that xarray wrote.

const batchDimensions: readonly (readonly [RegExp, string])[] = [
  [/^(t|(valid_)?times?|frames?)$/i, 't'],
  [/^(c|channels?|bands?|colou?r|rgba?)$/i, 'c'],
];

/** Letters for named dimensions, fastest first. Time and colour are a batch; the rest is space. */
export function axesNamed(dimensions: readonly string[]): string | undefined {
  const unused = [...'xyzuvws'];
  const letters = dimensions.map(
    (dimension) => batchDimensions.find(([name]) => name.test(dimension))?.[1] ?? unused.shift(),
  );
  const usable = letters.includes('x') && new Set(letters).size === letters.length;
  return usable ? letters.join('') : undefined;
}

/** The numbers in an attribute, which may be one number or an array. */
export function numbersIn(attribute: unknown): number[] {
  const isList = Array.isArray(attribute) || ArrayBuffer.isView(attribute);
  const items = isList ? Array.from(attribute as ArrayLike<unknown>) : [attribute];
  return items.filter((item) => typeof item === 'number' || typeof item === 'bigint').map(Number);
}

/** A variable's attributes, by name. */
export type Attributes = (name: string) => unknown;

/** Classic NetCDF has no unsigned types, so an attribute says when signed ones stand for them. */
function isUnsigned(attribute: Attributes): boolean {
  return /^true/i.test(String(attribute('_Unsigned')));
}

export function meantType(attribute: Attributes, stored: StoredType): StoredType {
  return isUnsigned(attribute) ? (stored.replace(/^i/, 'u') as StoredType) : stored;
}

/** An attribute's number as a cell of this type holds it. */
function asCell(attribute: Attributes, value: number, type: ElementType): number {
  if (type === 'f32') return Math.fround(value);
  const range = integerRangeOf(type);
  return range && value < 0 && isUnsigned(attribute) ? value + range.max + 1 : value;
}

/** How a variable's attributes say that its numbers are packed, and which mean "no value". */
export function unpackingOf(attribute: Attributes, type: ElementType): Scaling {
  const missing = ['_FillValue', 'missing_value']
    .flatMap((name) => numbersIn(attribute(name)))
    .filter((value) => !Number.isNaN(value));
  return {
    slope: numbersIn(attribute('scale_factor'))[0] ?? 1,
    intercept: numbersIn(attribute('add_offset'))[0] ?? 0,
    missing: missing.map((value) => asCell(attribute, value, type)),
  };
}

/** The step of a coordinate variable, if it is evenly spaced. */
export function evenStep(coordinates: ArrayLike<number>): number | undefined {
  const last = coordinates.length - 1;
  const step = (coordinates[last]! - coordinates[0]!) / last;
  const isEven = Array.from(coordinates).every(
    (value, index) => Math.abs(value - coordinates[0]! - index * step) <= Math.abs(step) / 100,
  );
  return isEven && step !== 0 ? Math.abs(step) : undefined;
}
