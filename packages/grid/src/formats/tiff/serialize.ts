/** The bytes of a little-endian TIFF's header and directories. */
import { tagCodes, type TagName } from './tags.js';

/** Each type's code, and the size of one of its numbers. */
const fieldTypes = {
  text: [2, 1],
  short: [3, 2],
  long: [4, 4],
  ratio: [5, 4],
  double: [12, 8],
  long8: [16, 8],
} as const;

type Field = readonly [type: keyof typeof fieldTypes, values: readonly number[] | undefined];

/** A directory's tags. Those with no values are left out. */
export type Entries = { readonly [Name in TagName]?: Field };

export const HEADER_BYTES = 16;
const MAX_TERM = 2 ** 31 - 1;

export function textField(text: string | undefined): Field {
  return ['text', text === undefined ? undefined : [...Buffer.from(`${text}\0`)]];
}

/** The nearest fraction whose terms fit 31 bits: the last such convergent of a continued fraction. */
export function fractionOf(value: number): [number, number] {
  let [before, best]: [number, number][] = [
    [0, 1],
    [1, 0],
  ];
  for (let rest = value; best![0] / best![1] !== value; rest = 1 / (rest % 1)) {
    const termAt = (place: 0 | 1): number => Math.floor(rest) * best![place] + before![place];
    if (!(Math.max(termAt(0), termAt(1)) <= MAX_TERM)) break;
    [before, best] = [best, [termAt(0), termAt(1)]];
  }
  return best!;
}

function integers(size: number, values: readonly number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * size, Math.min(size, 6)));
  return bytes;
}

function bytesOfField([type, values = []]: Field): Buffer {
  if (type === 'double') return Buffer.from(Float64Array.from(values).buffer);
  return integers(fieldTypes[type][1], type === 'ratio' ? values.flatMap(fractionOf) : values);
}

export function headerBytes(firstDirectory: number, isBig: boolean): Buffer {
  const start = isBig
    ? [integers(2, [43, 8, 0]), integers(8, [firstDirectory])]
    : [integers(2, [42]), integers(4, [firstDirectory])];
  return Buffer.concat([Buffer.from('II'), ...start], HEADER_BYTES);
}

/**
 * A directory that starts at `position`, followed by its longer values.
 *
 * @param next Where the next directory starts, given where this one ends; 0 if there is none.
 */
export function directoryBytes(
  entries: Entries,
  position: number,
  isBig = false,
  next: (end: number) => number = () => 0,
): Buffer {
  const fields = Object.entries(entries)
    .filter(([, [, values]]) => values?.length)
    .map(([name, field]) => ({ code: tagCodes[name as TagName], field }))
    .sort((a, b) => a.code - b.code);
  const word = isBig ? 8 : 4;
  const parts = [integers(isBig ? 8 : 2, [fields.length])];
  const longValues: Buffer[] = [];
  let end = position + parts[0]!.length + fields.length * (4 + 2 * word) + word;
  for (const { code, field } of fields) {
    const bytes = bytesOfField(field);
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / word) * word);
    parts.push(integers(2, [code, fieldTypes[field[0]][0]]), integers(word, [field[1]!.length]));
    parts.push(padded.length > word ? integers(word, [end]) : padded);
    if (padded.length > word) {
      longValues.push(padded);
      end += padded.length;
    }
  }
  return Buffer.concat([...parts, integers(word, [next(end)]), ...longValues]);
}
