import { bitsOf, type Element } from '../arguments/elements.js';

/**
 * An unsigned integer that rises with the element whose bits are in `bits`. For a float, -0 comes
 * before 0, and all NaNs are equal and last, as in the `sort` of a typed array.
 */
export function orderOf(type: Element, bits: string): string {
  const { name } = bitsOf(type);
  const [top, suffix] = [BigInt(8 * type.bytes - 1), type.bytes === 8 ? 'ul' : 'u'];
  const sign = `0x${(1n << top).toString(16)}${suffix}`;
  if (type.kind !== 'float') return type.kind === 'signed' ? `(${bits} ^ ${sign})` : bits;
  const infinity = type.bytes === 8 ? '0x7ff0000000000000ul' : '0x7f800000u';
  const flipped = `${bits} ^ (as_${name}(as_${name.slice(1)}(${bits}) >> ${top}) | ${sign})`;
  return `((${bits} & ~${sign}) > ${infinity} ? ~0${suffix} : ${flipped})`;
}
