import type { TypedArray } from '@halocline/core';
import { floatFormats, halfFromBits, reinterpret } from './numbers.js';
import type { Contents } from './test-argument.js';

/**
 * `cl-program-tester` accepts any value where a NaN or an infinity is expected, and some files
 * expect one against C's rules. A value that passes only for that reason is `loose`.
 */
export interface Mismatch {
  readonly severity: 'loose' | 'wrong';
  readonly detail: string;
}

/** The worst difference between what a test expects and what it got, if there is one. */
export function compare(expected: Contents, result: TypedArray): Mismatch | undefined {
  const actual = reinterpret(result, expected.scalar);
  const decode = (value: number | bigint): number | bigint =>
    expected.scalar === 'half' ? halfFromBits(Number(value)) : value;
  let worst: Mismatch | undefined;
  for (let index = 0; index < expected.values.length; index++) {
    if (expected.lanes === 3 && index % 4 === 3) continue;
    const wanted = decode(expected.values[index]!);
    const got = decode(actual[index]!);
    const severity = judge(wanted, got, expected);
    if (!severity) continue;
    const mismatch = { severity, detail: `[${index}] is ${got}, not ${wanted}` };
    if (severity === 'wrong') return mismatch;
    worst ??= mismatch;
  }
  return worst;
}

function judge(
  wanted: number | bigint,
  got: number | bigint,
  { scalar, tolerance }: Contents,
): Mismatch['severity'] | undefined {
  if (wanted === got || Object.is(wanted, got)) return undefined;
  const format = floatFormats[scalar];
  if (!format) {
    return Math.abs(Number(BigInt(got) - BigInt(wanted))) <= tolerance.amount ? undefined : 'wrong';
  }
  if (!Number.isFinite(wanted)) return 'loose';
  const difference = Math.abs(Number(got) - Number(wanted));
  if (!Number.isFinite(difference)) return 'wrong';
  const exponent = Math.max(format.minExponent, Math.floor(Math.log2(Math.abs(Number(wanted)))));
  const unit = tolerance.inUlps ? 2 ** (exponent - format.precision) : 1;
  return difference <= tolerance.amount * unit ? undefined : 'wrong';
}
