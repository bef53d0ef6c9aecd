/** A monitor over some cells, in a form that merges with others in any order to the same bits. */
import type { ValueType } from '../../graph/node.js';
import type { Monitor } from '../../model/model.js';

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

const FLOAT_FORMATS = {
  f32: { fractionBits: 23, exponentBits: 8, smallestExponent: -149 },
  f64: { fractionBits: 52, exponentBits: 11, smallestExponent: -1074 },
} as const;

/** Room above the largest term, for the carries of 2⁶⁴ of them. */
const CARRY_LIMBS = 2;

/** The 32-bit words that hold a sum of one sign. */
export function limbCount(type: ValueType): number {
  if (type !== 'f32' && type !== 'f64') return 1 + CARRY_LIMBS;
  const { fractionBits, exponentBits } = FLOAT_FORMATS[type];
  return Math.ceil((2 ** exponentBits + fractionBits) / 32) + CARRY_LIMBS;
}

/**
 * The words that a work-group writes for a monitor. Of a sum: the positive terms' limbs, the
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

/** Where each work-group's words for one monitor lie. */
interface Partials {
  readonly words: Uint32Array;
  readonly first: number;
  readonly stride: number;
}

/** Each monitor over all the work-groups that wrote these words. */
export function readTallies(monitors: readonly Monitor[], words: Uint32Array): Tally[] {
  const stride = monitors.reduce((sum, monitor) => sum + wordCount(monitor), 0);
  let next = 0;
  return monitors.map((monitor) => {
    const partials = { words, first: next, stride };
    next += wordCount(monitor);
    return (monitor.reduction === 'sum' ? readSum : readExtreme)(monitor, partials);
  });
}

function readSum({ value }: Monitor, { words, first, stride }: Partials): Tally {
  const limbs = limbCount(value.type);
  // A double holds these sums exactly, for up to 2²¹ work-groups.
  const columns = new Float64Array(limbs);
  let specials = 0;
  for (let start = first; start < words.length; start += stride) {
    for (let limb = 0; limb < limbs; limb++) {
      columns[limb]! += words[start + limb]! - words[start + limbs + limb]!;
    }
    specials |= words[start + 2 * limbs]!;
  }
  return {
    total: columns.reduceRight((sum, column) => (sum << 32n) + BigInt(column), 0n),
    specials,
  };
}

function readExtreme(monitor: Monitor, { words, first, stride }: Partials): Tally {
  const isWide = wordCount(monitor) === 2;
  let [bestLow, bestHigh] = [0, 0];
  for (let start = first; start < words.length; start += stride) {
    const low = words[start]!;
    const high = isWide ? words[start + 1]! : 0;
    if (high > bestHigh || (high === bestHigh && low > bestLow)) [bestLow, bestHigh] = [low, high];
  }
  return { total: (BigInt(bestHigh) << 32n) | BigInt(bestLow), specials: 0 };
}

/** The monitor's value. A sum is rounded once, to the monitor's type; one of integers is exact. */
export function valueOfTally(monitor: Monitor, tally: Tally): number {
  return monitor.reduction === 'sum' ? sumOf(monitor.value.type, tally) : extremeOf(monitor, tally);
}

function sumOf(type: ValueType, { total, specials }: Tally): number {
  if (specials === SPECIAL.above) return Infinity;
  if (specials === SPECIAL.below) return -Infinity;
  if (specials !== 0) return NaN;
  if (type !== 'f32' && type !== 'f64') return Number(total);

  const { fractionBits, smallestExponent } = FLOAT_FORMATS[type];
  const magnitude = total < 0n ? -total : total;
  const surplus = Math.max(0, magnitude.toString(2).length - fractionBits - 1);
  const digits = Number(shiftToNearestEven(magnitude, BigInt(surplus)));
  const rounded = (total < 0n ? -digits : digits) * 2 ** (surplus + smallestExponent);
  return type === 'f32' ? Math.fround(rounded) : rounded;
}

function shiftToNearestEven(value: bigint, bits: bigint): bigint {
  if (bits === 0n) return value;
  const isOdd = (value >> bits) & 1n;
  return (value + (1n << (bits - 1n)) - 1n + isOdd) >> bits;
}

function extremeOf({ reduction, value: { type } }: Monitor, { total }: Tally): number {
  const bits = type === 'f64' ? 64 : 32;
  const sign = 1n << BigInt(bits - 1);
  const rising = reduction === 'max' ? total : BigInt.asUintN(bits, ~total);
  if (type === 'u32') return Number(rising);
  if (type === 'i32') return Number(rising - sign);

  const pattern = BigInt.asUintN(bits, rising & sign ? rising ^ sign : ~rising);
  return type === 'f64'
    ? new Float64Array(BigUint64Array.of(pattern).buffer)[0]!
    : new Float32Array(Uint32Array.of(Number(pattern)).buffer)[0]!;
}
