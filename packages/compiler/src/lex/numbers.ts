import { fail } from '../diagnostics/diagnostic.js';
import { roundFloat, toOddDouble } from '../fold/rounding.js';
import type { Span } from '../source/source.js';
import { scalarTypes, type ScalarType } from '../types/types.js';

/** The type and value of a numeric literal. */
export interface NumberValue {
  readonly type: ScalarType;
  /** A `bigint` for `long` and `ulong`. */
  readonly value: number | bigint;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL_FLOAT = /^(?=\.?\d)(?=\d*[.e])(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?([fhl]?)$/;
const HEXADECIMAL_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([fhl]?)$/;

/** Enough to write out any double exactly. */
const LONGEST_LITERAL = 1200;

/** Reads a number token. A floating literal is rounded once, straight to its own type. */
export function readNumber(spelling: string, span: Span, unsuffixed: ScalarType): NumberValue {
  if (spelling.length > LONGEST_LITERAL) {
    fail(span, `a number has at most ${LONGEST_LITERAL} characters`);
  }
  const text = spelling.toLowerCase();
  const integer = INTEGER.exec(text);
  if (integer) return readInteger(integer[1]!, integer[2]!, span);
  const isHexadecimal = text.startsWith('0x');
  const parts = (isHexadecimal ? HEXADECIMAL_FLOAT : DECIMAL_FLOAT).exec(text);
  if (!parts) return fail(span, `${spelling} is not a number`, hintFor(text));
  const [, whole, fraction = '', exponent = '0', suffix] = parts;
  const { float, half, double } = scalarTypes;
  const type =
    suffix === 'f' ? float : suffix === 'h' ? half : suffix === 'l' ? double : unsuffixed;
  const digits = whole + fraction;
  const value = isHexadecimal
    ? readHexadecimal(digits, Number(exponent) - 4 * fraction.length, type)
    : readDecimal(digits, Number(exponent) - fraction.length, type);
  return { type, value };
}

function hintFor(text: string): string | undefined {
  if (/^\d+f$/.test(text)) return `Write ${text.slice(0, -1)}.0f.`;
  if (/^0\d+$/.test(text)) return 'A leading 0 makes a number octal: leave it out.';
  const product = /^([\d.]+)([a-z_]\w*)$/.exec(text);
  return product ? 'To multiply, put * between the number and the name.' : undefined;
}

function readInteger(digits: string, suffix: string, span: Span): NumberValue {
  const { int, uint, long, ulong } = scalarTypes;
  const isDecimal = digits === '0' || !digits.startsWith('0');
  if (isDecimal && suffix === '' && digits.length < 10) return { type: int, value: Number(digits) };
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const candidates = suffix.includes('u')
    ? [uint, ulong]
    : isDecimal
      ? [int, long, ulong]
      : [int, uint, long, ulong];
  const type = candidates.find(({ size, category }) => {
    const bits = 8 * size - (category === 'signed' ? 1 : 0);
    return (size === 8 || !suffix.includes('l')) && value >> BigInt(bits) === 0n;
  });
  if (!type) return fail(span, 'this integer does not fit in 64 bits');
  return { type, value: type.size === 8 ? value : Number(value) };
}

function readHexadecimal(digits: string, exponent: number, type: ScalarType): number {
  const significant = BigInt(`0x${digits}`);
  if (significant === 0n) return 0;
  // Bits beyond the first 64 only break ties, so one sticky bit stands for them all.
  const excess = BigInt(Math.max(0, significant.toString(2).length - 64));
  const kept = (significant >> excess) | (significant % (1n << excess) === 0n ? 0n : 1n);
  const mantissa = type === scalarTypes.double ? Number(kept) : toOddDouble(kept);
  const scale = exponent + Number(excess);
  const halfScale = Math.trunc(scale / 2);
  return roundFloat(mantissa * 2 ** halfScale * 2 ** (scale - halfScale), type);
}

function readDecimal(digits: string, exponent: number, type: ScalarType): number {
  const nearest = Number(`${digits}e${Math.max(-9999, Math.min(9999, exponent))}`);
  if (type === scalarTypes.double) return nearest;
  const below = roundFloat(nearest * (1 - Number.EPSILON), type);
  const above = roundFloat(nearest * (1 + Number.EPSILON), type);
  if (below === above) return below;
  // The double lies on a tie of the narrower type, so only the exact decimal can decide.
  const SCALE = 256;
  const power = 10n ** BigInt(Math.abs(exponent));
  const exact = (BigInt(digits) << BigInt(SCALE)) * (exponent > 0 ? power : 1n);
  const tie = above === Infinity ? nearest : (below + above) / 2;
  const scaledTie = BigInt(tie * 2 ** SCALE) * (exponent < 0 ? power : 1n);
  return exact < scaledTie ? below : exact > scaledTie ? above : roundFloat(tie, type);
}
