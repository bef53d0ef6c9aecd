/** The header of classic NetCDF: CDF-1, CDF-2 with 64-bit offsets, and CDF-5 with 64-bit sizes. */
import { decode, encodedSize, type StoredType } from '../../storage/encoding.js';
import type { Attributes } from '../cf/variable.js';

export interface ClassicVariable {
  readonly name: string;
  /** Slowest first. */
  readonly dimensions: readonly string[];
  /** Slowest first. That of the record dimension is 0. */
  readonly lengths: readonly number[];
  readonly attributes: Attributes;
  /** Undefined for text. */
  readonly stored: StoredType | undefined;
  readonly start: number;
}

export interface ClassicHeader {
  /** Undefined in a file that was streamed, whose size tells. */
  readonly records: number | undefined;
  readonly variables: readonly ClassicVariable[];
}

/** The bytes given end before the header does. */
export class ShortHeader extends Error {
  constructor(readonly needed: number) {
    super('its header is cut off');
  }
}

const TEXT = 2;
const typesByCode: Readonly<Record<number, StoredType>> = {
  1: 'i8',
  3: 'i16',
  4: 'i32',
  5: 'f32',
  6: 'f64',
  7: 'u8',
  8: 'u16',
  9: 'u32',
  10: 'i64',
  11: 'u64',
};
const [DIMENSIONS, VARIABLES, ATTRIBUTES] = [10, 11, 12];

export function parseClassicHeader(bytes: Buffer): ClassicHeader {
  const version = bytes[3];
  let position = 4;

  /** Everything is padded to whole words. */
  function take(length: number): Buffer {
    if (position + length > bytes.length) throw new ShortHeader(position + length);
    const taken = bytes.subarray(position, position + length);
    position += Math.ceil(length / 4) * 4;
    return taken;
  }
  const word = (): number => take(4).readUInt32BE();
  const long = (): number => Number(take(8).readBigUInt64BE());
  const count = version === 5 ? long : word;
  const text = (): string => take(count()).toString().replace(/\0+$/, '');

  function repeated<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = count(); left > 0; left--) items.push(item());
    return items;
  }

  function list<Item>(tag: number, item: () => Item): Item[] {
    if (![0, tag].includes(word())) throw new Error('its header has a list of an unknown kind');
    return repeated(item);
  }

  function type(): StoredType | undefined {
    const code = word();
    if (code === TEXT || code in typesByCode) return typesByCode[code];
    throw new Error(`its header has the unknown type ${code}`);
  }

  function attribute(): [string, unknown] {
    const [name, stored] = [text(), type()];
    if (!stored) return [name, text()];
    const encoding = { stored, bigEndian: true };
    const numbers = decode(encoding, new Uint8Array(take(count() * encodedSize(encoding))));
    return [name, stored.endsWith('64') && stored !== 'f64' ? [...numbers] : numbers];
  }

  const records = count();
  const dimensions = list(DIMENSIONS, () => ({ name: text(), length: count() }));
  list(ATTRIBUTES, attribute);
  const variables = list(VARIABLES, (): ClassicVariable => {
    const name = text();
    const own = repeated(() => dimensions[count()]);
    if (own.includes(undefined)) throw new Error(`${name} has a dimension that the file lacks`);
    const attributes = Object.fromEntries(list(ATTRIBUTES, attribute));
    const stored = type();
    // Its size, which is wrong past 4 GiB.
    count();
    return {
      name,
      dimensions: own.map((dimension) => dimension!.name),
      lengths: own.map((dimension) => dimension!.length),
      attributes,
      stored,
      start: version === 1 ? word() : long(),
    };
  });
  const isStreamed = records === (version === 5 ? 2 ** 64 : 2 ** 32 - 1);
  return { records: isStreamed ? undefined : records, variables };
}
