/** The binary digits of whole numbers that are not negative. */

export function lengthOf(digits: bigint): number {
  const hex = digits.toString(16);
  return 4 * hex.length + 28 - Math.clz32(Number.parseInt(hex[0]!, 16));
}

export function shiftToNearestEven(value: bigint, bits: bigint): bigint {
  if (bits === 0n) return value;
  const isOdd = (value >> bits) & 1n;
  return (value + (1n << (bits - 1n)) - 1n + isOdd) >> bits;
}
