/** What a variable's attributes say its stored numbers mean. */
import { readSlabs } from '../../memory/transfer.js';
import { cellCount } from '../../model/box.js';
import { type ElementType, integerRangeOf } from '../../model/element-type.js';
import { unsupported } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import type { StoredType } from '../../storage/encoding.js';
import { holdsAny, missingTest, rescale, type Scaling } from '../rescale.js';
import { type Attributes, numbersIn, textIn } from './variable.js';

/** What NetCDF puts in cells that were never written. */
export const defaultFills: Partial<Record<StoredType, number>> = {
  i8: -127,
  u8: 255,
  i16: -32767,
  u16: 65535,
  i32: -2147483647,
  u32: 4294967295,
  i64: -(2 ** 63),
  u64: 2 ** 64,
  f32: 15 * 2 ** 119,
  f64: 15 * 2 ** 119,
};

/** Up to this many integers are looked through when opened, to see if any is missing. */
const SEARCHED_CELLS = 2 ** 24;

/** Classic NetCDF has no unsigned types, so attributes say when signed ones stand for them. */
export function meantType(attributes: Attributes, stored: StoredType): StoredType {
  const unsigned = textIn(attributes._Unsigned ?? '').toLowerCase() || attributes._Unsigned;
  if (unsigned === 'false') return stored.replace(/^u/, 'i') as StoredType;
  // Before _Unsigned, a valid range past 127 said so, which as bytes runs backwards.
  const [least = NaN, greatest = NaN] = statedRange(attributes);
  const isPastBytes = greatest > 127 && greatest <= 255 && !('scale_factor' in attributes);
  const byRange = stored === 'i8' && least >= 0 && (isPastBytes || greatest < 0);
  const isUnsigned = unsigned === 'true' || unsigned === true || byRange;
  return isUnsigned ? (stored.replace(/^i/, 'u') as StoredType) : stored;
}

function statedRange({ valid_range, valid_min, valid_max }: Attributes): [number, number] {
  const range = numbersIn(valid_range);
  if (range.length === 2) return range as [number, number];
  return [numbersIn(valid_min)[0] ?? -Infinity, numbersIn(valid_max)[0] ?? Infinity];
}

/** A variable as its file has it. */
export interface PackedVariable {
  /** Its numbers, of the type that {@link meantType} gave. */
  readonly grid: ReadableGrid;
  readonly attributes: Attributes;
  /** The type that the file declares. */
  readonly stored: StoredType;
  /** Whether cells that were never written hold NetCDF's default fill. */
  readonly prefilled: boolean;
}

/** An attribute's number as a cell holds it. */
function asCell({ grid, attributes, stored }: PackedVariable, value: number): number {
  if (grid.type === 'f32') return Math.fround(value);
  const range = meantType(attributes, stored) !== stored && integerRangeOf(grid.type);
  if (!range || !Number.isFinite(value)) return value;
  const count = range.max - range.min + 1;
  return value < range.min
    ? value + count
    : value > range.max && range.min < 0
      ? value - count
      : value;
}

function factorOf({ grid, attributes }: PackedVariable, key: string): number | undefined {
  if (attributes[key] === undefined || attributes[key] === null) return undefined;
  const numbers = new Set(numbersIn(attributes[key]));
  const [factor] = numbers;
  if (numbers.size === 1 && Number.isFinite(factor)) return factor;
  throw unsupported(grid.name, `a ${key} that is not one finite number`, 'Save it unpacked.');
}

function isFloating(attribute: unknown): boolean {
  if (attribute instanceof Float32Array || attribute instanceof Float64Array) return true;
  return !numbersIn(attribute).every(Number.isInteger);
}

/** The stored numbers that are valid, unless all are. */
function validOf(variable: PackedVariable, { slope, intercept }: Scaling): Scaling['valid'] {
  const { grid, attributes, stored } = variable;
  const isPacked = (slope !== 1 || intercept !== 0) && !stored.startsWith('f');
  // The range should have the packed type. Where it has the unpacked one, so have its numbers.
  const isUnpacked =
    isPacked &&
    ['valid_range', 'valid_min', 'valid_max'].some((key) => isFloating(attributes[key]));
  const bounds = statedRange(attributes).map((bound) =>
    isUnpacked ? Math.round((bound - intercept) / slope) : asCell(variable, bound),
  );
  const [least, greatest] = (isUnpacked && slope < 0 ? bounds.reverse() : bounds) as [
    number,
    number,
  ];
  if (least > greatest) {
    throw unsupported(grid.name, 'a valid_range that runs backwards', 'Correct it, or remove it.');
  }
  const { min, max } = integerRangeOf(grid.type) ?? { min: -Infinity, max: Infinity };
  return least > min || greatest < max ? [least, greatest] : undefined;
}

function defaultFillOf({ attributes, stored, prefilled }: PackedVariable): number[] {
  // The NetCDF guide exempts bytes, which have no value to spare.
  const applies = prefilled && !('_FillValue' in attributes) && !/^[iu]8$/.test(stored);
  return applies && meantType(attributes, stored) === stored ? numbersIn(defaultFills[stored]) : [];
}

function canHold(type: ElementType, value: number): boolean {
  const range = integerRangeOf(type);
  return range ? value >= range.min && value <= range.max : !Number.isNaN(value);
}

/** A variable's values: unpacked, and with NaN for those that are missing or not valid. */
export async function unpacked(variable: PackedVariable): Promise<ReadableGrid> {
  const { grid, attributes } = variable;
  const packing = {
    slope: factorOf(variable, 'scale_factor') ?? 1,
    intercept: factorOf(variable, 'add_offset') ?? 0,
  };
  const marked = [...numbersIn(attributes._FillValue), ...numbersIn(attributes.missing_value)]
    .map((value) => asCell(variable, value))
    .filter((value) => canHold(grid.type, value));
  const missing = [...new Set([...marked, ...defaultFillOf(variable)])];
  const scaling = { ...packing, missing, valid: validOf(variable, packing) };
  const values = rescale(grid, scaling);
  const isPlain = packing.slope === 1 && packing.intercept === 0 && marked.length === 0;
  if (values === grid || !isPlain || !integerRangeOf(grid.type)) return values;

  // Labels and counts stay integers, unless one of them is missing.
  if (cellCount(grid.shape) > SEARCHED_CELLS) return { ...values, type: grid.type };
  const isMissing = missingTest(scaling)!;
  for await (const [, cells] of readSlabs(grid, grid.tile)) {
    if (holdsAny(cells, isMissing)) return values;
  }
  return grid;
}
