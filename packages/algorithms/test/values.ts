import { deepStrictEqual, fail } from 'node:assert';
import { createCipheriv } from 'node:crypto';

/** Seeded values with any bits: for floats, NaNs of both signs and every magnitude. */
export function anyBits(type, length, seed = 1) {
  const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16));
  return new type(
    Uint8Array.from(cipher.update(Buffer.alloc(length * type.BYTES_PER_ELEMENT))).buffer,
  );
}

export const isBig = (type) => type.name.startsWith('Big');

/** Seeded whole numbers from `low` up to `high`, which is left out. */
export function wholeNumbers(type, length, low, high, seed = 1) {
  const words = anyBits(Uint32Array, length, seed);
  const values = new type(length);
  const element = isBig(type) ? BigInt : Number;
  for (let index = 0; index < length; index++)
    values[index] = element(low + (words[index] % (high - low)));
  return values;
}

export const indices = (length) => new Uint32Array(length).map((_, index) => index);

/** The first few lengths, and those beside each power of two up to `2 ** most`, which every block size is. */
export function lengthsUpTo(most) {
  const powers = Array.from({ length: most - 2 }, (_, index) => 8 << index);
  return [
    0,
    1,
    2,
    3,
    4,
    5,
    ...powers.flatMap((power) => [power - 1, power, power + 1]),
    3 * 2 ** (most - 1) + 6,
  ];
}

/** Quick on long arrays, and names the first difference. */
export function assertSame(actual, expected, what = '') {
  deepStrictEqual(
    [actual.constructor.name, actual.length],
    [expected.constructor.name, expected.length],
  );
  for (let index = 0; index < actual.length; index++) {
    if (Object.is(actual[index], expected[index])) continue;
    fail(
      `${what} element ${index} of ${actual.length} is ${actual[index]}, not ${expected[index]}`,
    );
  }
}
