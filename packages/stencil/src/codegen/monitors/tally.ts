/** A monitor over some cells, in a form that merges with others in any order to the same bits. */
import { lengthOf, shiftToNearestEven } from '../../ir/graph/digits.js';
import type { ValueType } from '../../ir/graph/node.js';
import type { Monitor } from '../../ir/model.js';

export interface Tally {
  /**
   * Of a sum: the finite terms exactly, in units of the type's smallest step. Of a minimum or a
   * maximum: a key that is greatest for the winner, and for NaN greatest of all.
   */
  readonly total: bigint;
  /** The {@link SPECIAL} terms that a sum met. */
  readonly specials: number;
}

export const EMPTY_TALLY: Tally = { total: 0n, specials: 0 };

export const SPECIAL = { nan: 1, above: 2, below: 4 } as const;

export const FLOAT_FORMATS = {
  f32: { fractionBits: 23, exponentBits: 8, smallestExponent: -149 },
  f64: { fractionBits: 52, exponentBits: 11, smallestExponent: -1074 },
} as const;

/** How many bit patterns of one sign are NaN. */
export const nanCount = (type: 'f32' | 'f64'): bigint =>
  2n ** BigInt(FLOAT_FORMATS[type].fractionBits) - 1n;

/** Room above the largest term, for the carries of 2⁶⁴ of them. */
const CARRY_LIMBS = 2;

/** The 32-bit words that hold a sum of one sign. */
export function limbCount(type: ValueType): number {
  if (type !== 'f32' && type !== 'f64') return 1 + CARRY_LIMBS;
  const { fractionBits, exponentBits } = FLOAT_FORMATS[type];
  return Math.ceil((2 ** exponentBits + fractionBits) / 32) + CARRY_LIMBS;
}

/**
 * The words that hold a monitor over some cells. Of a sum: the positive terms' limbs, the
 * negative terms' limbs, and the specials. Of an extreme: its key. Low words come first.
 */
export function wordCount({ reduction, value }: Monitor): number {
  if (reduction === 'sum') return 2 * limbCount(value.type) + 1;
  return value.type === 'f64' ? 2 : 1;
}

export function mergeTallies({ reduction }: Monitor, a: Tally, b: Tally): Tally {
  if (reduction !== 'sum') return a.total > b.total ? a : b;
  return { total: a.total + b.total, specials: a.specials | b.specials };
}

/** Where a monitor's words lie among those of a launch. With no stride, all work-groups share them. */
interface Place {
  readonly first: number;
  readonly stride: number;
}

/** The sums come first. Then each group has its own extremes, as no atomic spans the key of a double. */
export function findingsLayoutOf(monitors: readonly Monitor[]): {
  places: Place[];
  wordsFor(groups: number): number;
} {
  const wordsOf = (some: readonly Monitor[], isSum: boolean): number =>
    some
      .filter(({ reduction }) => (reduction === 'sum') === isSum)
      .reduce((words, monitor) => words + wordCount(monitor), 0);
  const [shared, stride] = [wordsOf(monitors, true), wordsOf(monitors, false)];
  const places = monitors.map(({ reduction }, index) => {
    const before = wordsOf(monitors.slice(0, index), reduction === 'sum');
    return reduction === 'sum' ? { first: before, stride: 0 } : { first: shared + before, stride };
  });
  return { places, wordsFor: (groups) => shared + groups * stride };
}

const scratch = new DataView(new ArrayBuffer(8));

/**
 * Each monitor over the cells of the launch that wrote these words, member after member. A short run
 * of a large batch does this before the engine has compiled it, so the loops are plain ones.
 */
export function readTallies(
  monitors: readonly Monitor[],
  words: Uint32Array,
  members = 1,
): Tally[] {
  const share = words.length / members;
  const tallies = new Array<Tally>(members * monitors.length);
  findingsLayoutOf(monitors).places.forEach(({ first, stride }, index) => {
    const { reduction, value } = monitors[index]!;
    const limbs = limbCount(value.type);
    for (let member = 0; member < members; member++) {
      const start = member * share;
      tallies[member * monitors.length + index] =
        reduction === 'sum'
          ? readSum(words, start + first, limbs)
          : readExtreme(words, start + first, start + share, stride, value.type === 'f64');
    }
  });
  return tallies;
}

function readSum(words: Uint32Array, first: number, limbs: number): Tally {
  let total = 0n;
  for (let limb = first + limbs - 1; limb >= first; limb--) {
    total = (total << 32n) + BigInt(words[limb]! - words[limb + limbs]!);
  }
  return { total, specials: words[first + 2 * limbs]! };
}

function readExtreme(
  words: Uint32Array,
  first: number,
  end: number,
  stride: number,
  isWide: boolean,
): Tally {
  let bestLow = 0;
  let bestHigh = 0;
  for (let start = first; start < end; start += stride) {
    const low = words[start]!;
    const high = isWide ? words[start + 1]! : 0;
    if (high < bestHigh || (high === bestHigh && low <= bestLow)) continue;
    bestLow = low;
    bestHigh = high;
  }
  const low = BigInt(bestLow);
  return { total: isWide ? (BigInt(bestHigh) << 32n) | low : low, specials: 0 };
}

/** The monitor's value. A sum is rounded once, to a double. */
export function valueOfTally(monitor: Monitor, tally: Tally): number {
  return monitor.reduction === 'sum' ? sumOf(monitor.value.type, tally) : extremeOf(monitor, tally);
}

function sumOf(type: ValueType, { total, specials }: Tally): number {
  if (specials === SPECIAL.above) return Infinity;
  if (specials === SPECIAL.below) return -Infinity;
  if (specials !== 0) return NaN;
  if (type !== 'f32' && type !== 'f64') return Number(total);

  const { smallestExponent } = FLOAT_FORMATS[type];
  const magnitude = total < 0n ? -total : total;
  const surplus = Math.max(0, lengthOf(magnitude) - FLOAT_FORMATS.f64.fractionBits - 1);
  const digits = Number(shiftToNearestEven(magnitude, BigInt(surplus)));
  return (total < 0n ? -digits : digits) * 2 ** (surplus + smallestExponent);
}

const NANS = { f32: Number(nanCount('f32')), f64: nanCount('f64') };

function extremeOf({ reduction, value: { type } }: Monitor, { total }: Tally): number {
  if (type === 'f64') {
    const key = total + NANS.f64;
    const rising = BigInt.asIntN(64, reduction === 'max' ? key : ~key);
    scratch.setBigInt64(0, rising < 0n ? rising + 2n ** 63n : ~rising);
  } else {
    const key = Number(total) + (type === 'f32' ? NANS.f32 : 0);
    const rising = reduction === 'max' ? key | 0 : ~key;
    if (type === 'u32') return rising >>> 0;
    if (type === 'i32') return rising ^ (1 << 31);
    scratch.setInt32(0, rising < 0 ? rising + 2 ** 31 : ~rising);
  }
  const value = type === 'f64' ? scratch.getFloat64(0) : scratch.getFloat32(0);
  return Number.isNaN(value) ? NaN : value;
}
