/** `printf` on the host: turns the records that a kernel wrote into text. */
import type { PrintfArgument, PrintfTable } from './contract.js';
import { formatFloat } from './printf-floats.js';

const CONVERSION = /%([-+ #0]*)(\d*)(?:\.(\d*))?(?:v\d+)?(hh|hl|h|ll|l|z)?([diouxXfFeEgGaAcsp%])/g;

const RADIXES: Readonly<Record<string, number>> = { o: 8, x: 16, X: 16 };
const LENGTH_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, l: 64, ll: 64, z: 64 };

interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly bits: number;
  readonly letter: string;
}

/** A float is a `number`, and all else a `bigint`. */
type Lane = number | bigint;

/**
 * The text that a launch printed, from the whole of its print buffer. What did not fit in the
 * buffer is left out.
 */
export function formatPrintfBuffer(table: PrintfTable, words: Uint32Array): string {
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  const end = Math.min(words.length, 1 + (words[0] ?? 0));
  let text = '';
  for (let at = 1; at < end;) {
    const call = table.calls[words[at++]!];
    const size = call?.arguments.reduce(
      (sum, { lanes, wordsPerLane }) => sum + lanes * wordsPerLane,
      0,
    );
    if (!call || at + size! > end) break;
    const values = call.arguments.map((argument) =>
      Array.from({ length: argument.lanes }, () => {
        const lane = readLane(view, 4 * at, argument);
        at += argument.wordsPerLane;
        return lane;
      }),
    );
    text += formatCall(call.format, values, table.strings);
  }
  return text;
}

function readLane(view: DataView, at: number, { kind, wordsPerLane }: PrintfArgument): Lane {
  if (kind === 'float') return view.getFloat32(at, true);
  if (wordsPerLane === 2) return view.getBigUint64(at, true);
  return BigInt(kind === 'signed' ? view.getInt32(at, true) : view.getUint32(at, true));
}

function formatCall(format: string, values: Lane[][], strings: PrintfTable['strings']): string {
  return format.replace(CONVERSION, (whole, flags, width, precision, length, letter) => {
    if (letter === '%') return '%';
    const conversion: Conversion = {
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      bits: LENGTH_BITS[length] ?? 32,
      letter,
    };
    const lanes = values.shift();
    return lanes?.map((lane) => formatLane(conversion, lane, strings)).join(',') ?? whole;
  });
}

function formatLane(conversion: Conversion, lane: Lane, strings: PrintfTable['strings']): string {
  const { flags, precision, letter } = conversion;
  if ('fFeEgGaA'.includes(letter)) {
    const value = Number(lane);
    const digits = formatFloat(
      Math.abs(value),
      letter.toLowerCase(),
      precision,
      flags.includes('#'),
    );
    const prefix = signOf(value < 0 || Object.is(value, -0), flags);
    const radix = 'aA'.includes(letter) && Number.isFinite(value) ? '0x' : '';
    const text = pad(conversion, prefix + radix, digits, Number.isFinite(value));
    return letter < 'a' ? text.toUpperCase() : text;
  }
  const integer = typeof lane === 'bigint' ? lane : BigInt(lane | 0);
  if (letter === 'c') {
    return pad(conversion, '', String.fromCharCode(Number(integer & 0xffn)), false);
  }
  if (letter === 'p') return pad(conversion, '0x', BigInt.asUintN(64, integer).toString(16), false);
  if (letter !== 's') return formatInteger(conversion, integer);
  const bytes = new TextEncoder().encode(strings[Number(integer >> 32n)] ?? '(null)');
  const shown = bytes.subarray(Number(integer & 0xffffffffn)).subarray(0, precision);
  return pad(conversion, '', new TextDecoder().decode(shown), false);
}

function formatInteger(conversion: Conversion, raw: bigint): string {
  const { flags, precision, bits, letter } = conversion;
  const isSigned = letter === 'd' || letter === 'i';
  const value = isSigned ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const magnitude =
    value === 0n ? '' : (value < 0n ? -value : value).toString(RADIXES[letter] ?? 10);
  let digits = magnitude.padStart(precision ?? 1, '0');
  let prefix = isSigned ? signOf(value < 0n, flags) : '';
  if (flags.includes('#') && letter === 'o' && !digits.startsWith('0')) digits = `0${digits}`;
  if (flags.includes('#') && 'xX'.includes(letter) && value !== 0n) prefix = '0x';
  const text = pad(conversion, prefix, digits, precision === undefined);
  return letter === 'X' ? text.toUpperCase() : text;
}

function signOf(isNegative: boolean, flags: string): string {
  if (isNegative) return '-';
  return ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
}

function pad(
  { flags, width }: Conversion,
  prefix: string,
  digits: string,
  takesZeros: boolean,
): string {
  if (flags.includes('-')) return (prefix + digits).padEnd(width);
  if (takesZeros && flags.includes('0')) {
    return prefix + digits.padStart(width - prefix.length, '0');
  }
  return (prefix + digits).padStart(width);
}
