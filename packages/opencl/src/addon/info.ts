/** Decodes what the clGet*Info calls return. The addon is built only for 64-bit systems. */

export function asText(bytes: Buffer): string {
  const end = bytes.indexOf(0);
  return bytes.toString('utf8', 0, end < 0 ? bytes.length : end).trim();
}

/** An unsigned integer or a set of flags, of either width. */
export function asNumber(bytes: Buffer): number {
  return bytes.length >= 8 ? Number(bytes.readBigUInt64LE()) : bytes.readUInt32LE();
}

export function asAddresses(bytes: Buffer): bigint[] {
  return Array.from({ length: bytes.length / 8 }, (_, index) => bytes.readBigUInt64LE(8 * index));
}

export function asSizes(bytes: Buffer): [number, number, number] {
  const [x = 1, y = 1, z = 1] = asAddresses(bytes).map(Number);
  return [x, y, z];
}
