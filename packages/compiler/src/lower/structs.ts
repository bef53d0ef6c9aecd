import { isNumeric, type Type } from '../types/types.js';

/** Drivers keep a WGSL struct in registers, which suits a small one only. */
const LARGEST_PLAIN_STRUCT = 512;

/**
 * Whether a type is a struct of whole words, with no array, union or pointer in it. Such a value
 * is a WGSL struct with the same members. Any other aggregate is an array of words.
 */
export function isPlainStruct(type: Type): boolean {
  if (type.kind !== 'record' || type.isUnion || type.size > LARGEST_PLAIN_STRUCT) return false;
  const { members } = type;
  const isOfWords = members.every((member) => (member.offset | member.type.size) % 4 === 0);
  return isOfWords && members.length > 0 && members.every((member) => isPlain(member.type));
}

function isPlain(type: Type): boolean {
  if (!isNumeric(type)) return isPlainStruct(type);
  const { name } = type.kind === 'vector' ? type.element : type;
  return name !== 'double' && name !== 'half';
}
