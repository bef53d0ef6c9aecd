/** Reads the chain of directories (IFDs) in a TIFF or BigTIFF file. */
import { cutOff } from '../../model/errors.js';
import { type ByteStore, readUpTo } from '../../storage/bytes.js';
import { decode, encodedSize, type StoredType } from '../../storage/encoding.js';
import { tagCodes, type TagName, type Tags } from './tags.js';

export interface Directory {
  /** The path and size of its file. */
  readonly file: Pick<ByteStore, 'name' | 'size'>;
  readonly position: number;
  readonly bigEndian: boolean;
  readonly tags: Tags;
}

/** By their codes. A rational is two of its type. */
const fieldTypes: Readonly<Record<number, StoredType>> = {
  ...{ 1: 'u8', 2: 'u8', 3: 'u16', 4: 'u32', 5: 'u32', 6: 'i8', 7: 'u8', 8: 'i16', 9: 'i32' },
  ...{ 10: 'i32', 11: 'f32', 12: 'f64', 13: 'u32', 16: 'u64', 17: 'i64', 18: 'u64' },
};
const RATIONALS = [5, 10];
const [CLASSIC, BIG] = [42, 43];
/** Well below the longest array that V8 makes. */
const MAX_VALUES = 2 ** 26;

export async function* directoriesOf(
  store: ByteStore,
  wanted = Object.keys(tagCodes) as readonly TagName[],
): AsyncGenerator<Directory, undefined> {
  function bytesAt(position: number, length: number): Promise<Buffer> {
    if (position + length > store.size) throw cutOff(store.name, position + length, store.size);
    return readUpTo(store, position, length);
  }
  const header = await bytesAt(0, 8);
  const order = header.toString('latin1', 0, 2);
  const bigEndian = order === 'MM';
  const integerAt = (bytes: Buffer, offset: number, size: number): number => {
    if (size < 8) return bytes[bigEndian ? 'readUIntBE' : 'readUIntLE'](offset, size);
    return Number(bytes[bigEndian ? 'readBigUInt64BE' : 'readBigUInt64LE'](offset));
  };
  const version = integerAt(header, 2, 2);
  if (!['II', 'MM'].includes(order) || ![CLASSIC, BIG].includes(version)) {
    throw new Error('it does not start like one');
  }
  const [word, countSize] = version === BIG ? [8, 8] : [4, 2];
  const entrySize = 4 + 2 * word;

  async function valuesOf(entry: Buffer): Promise<number[] | undefined> {
    const type = integerAt(entry, 2, 2);
    const stored = fieldTypes[type];
    if (!stored) return undefined;
    const count = integerAt(entry, 4, word) * (RATIONALS.includes(type) ? 2 : 1);
    if (count > MAX_VALUES) throw new Error(`a tag claims ${count} values`);
    const [size, field] = [count * encodedSize({ stored }), entry.subarray(4 + word)];
    const bytes =
      size > word ? await bytesAt(integerAt(field, 0, word), size) : field.subarray(0, size);
    const values = Array.from(decode({ stored, bigEndian }, new Uint8Array(bytes)));
    if (!RATIONALS.includes(type)) return values;
    return values.flatMap((value, index) => (index % 2 ? [] : [value / values[index + 1]!]));
  }

  const names = new Map<number, TagName>(wanted.map((name) => [tagCodes[name], name]));
  const visited = new Set<number>();
  for (let position = integerAt(await bytesAt(word, word), 0, word); position !== 0;) {
    if (visited.has(position)) throw new Error('its pages form a loop');
    visited.add(position);
    const size = integerAt(await bytesAt(position, countSize), 0, countSize) * entrySize;
    const entries = await bytesAt(position + countSize, size + word);
    const tags: { [Name in TagName]?: number[] } = {};
    for (let start = 0; start < size; start += entrySize) {
      const name = names.get(integerAt(entries, start, 2));
      if (name) tags[name] ??= await valuesOf(entries.subarray(start, start + entrySize));
    }
    yield { file: store, position, bigEndian, tags };
    // Microscopes repeat these, which are long, on each of many thousand pages.
    for (const code of [tagCodes.Software, tagCodes.MM_Header]) names.delete(code);
    position = integerAt(entries, size, word);
  }
}

/** All directories of a file. */
export async function readDirectories(store: ByteStore): Promise<Directory[]> {
  const directories: Directory[] = [];
  for await (const directory of directoriesOf(store)) directories.push(directory);
  if (directories.length === 0) throw new Error('it has no pages');
  return directories;
}
