/** Numbers in rows and columns, as `numpy.savetxt` and spreadsheets write them. */
import { writeFile } from 'node:fs/promises';
import { arrayGrid } from '../memory/memory-grid.js';
import { cellCount, formatShape } from '../model/box.js';
import { allocateCells, type CellArray } from '../model/element-type.js';
import { formatBytes, GridInputError } from '../model/errors.js';
import { openBytes, readUpTo } from '../storage/bytes.js';
import { onFile } from '../storage/system-errors.js';
import { likeInput, type Reader, type ReadRequest, type Writer } from './format.js';

// Text is held whole, and is many times slower than any other format.
const MAX_BYTES = 2 ** 27;
const MAX_CELLS = 2 ** 22;

/** Fortran writes the exponent of a double with a D. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i;
/** A spreadsheet's `#N/A` or `#DIV/0!` is a bad value, and no comment. */
const COMMENT = /^\s*(%|#(?!N\/A|[A-Z/0]+[!?]))/;

interface Line {
  /** From 1. */
  readonly number: number;
  readonly text: string;
}

async function linesOf(path: string): Promise<Line[]> {
  const store = await openBytes(path);
  try {
    if (store.size > MAX_BYTES) {
      throw new GridInputError(
        `${path} is larger than ${formatBytes(MAX_BYTES)}, the limit for text. Save it as .npy.`,
      );
    }
    const bytes = await readUpTo(store, 0, store.size);
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    return new TextDecoder(encoding)
      .decode(bytes)
      .replaceAll('\u2212', '-')
      .split(/\r\n?|\n/)
      .map((text, index) => ({ number: index + 1, text }))
      .filter(({ text }) => /[^\s,;"]/.test(text) && !COMMENT.test(text));
  } finally {
    await store.close();
  }
}

function splitterFor(sample: string): (line: Line) => string[] {
  const separator = [';', '\t', ','].find((sign) => sample.includes(sign));
  return ({ text }) => {
    const entries = separator ? text.split(separator) : text.trim().split(/\s+/);
    const bare = entries.map((entry) => entry.trim().replace(/^"(.*)"$/, '$1'));
    return bare.slice(0, bare.findLastIndex(Boolean) + 1);
  };
}

function numberIn(entry: string): number | undefined {
  if (DECIMAL.test(entry)) return Number(entry.replace(/d/i, 'e'));
  if (/^[+-]?nan$/i.test(entry)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(entry)) return entry.startsWith('-') ? -Infinity : Infinity;
  return undefined;
}

function columnNamed({ path, member }: ReadRequest, heading: readonly string[]): number {
  const column = heading.findIndex((name) => name === member);
  if (column >= 0) return column;
  const names = heading.length > 0 ? `It has: ${heading.join(', ')}.` : 'It has no heading.';
  throw new GridInputError(`${path} has no column named ${member}. ${names}`);
}

/** Lines of words above the numbers are skipped. A member, as in `a.csv:depth`, picks a column. */
export const read: Reader = async (request) => {
  const { path, member } = request;
  const lines = await linesOf(path);
  const split = splitterFor(lines.at(-1)?.text ?? '');
  const looksNumeric = (entry: string): boolean => numberIn(entry.replace(',', '.')) !== undefined;
  const start = lines.findIndex((line) => split(line).some(looksNumeric));
  if (start < 0) throw new GridInputError(`${path} holds no numbers.`);

  const rows = lines.slice(start);
  const width = split(rows[0]!).length;
  const columns =
    member === undefined
      ? [...Array(width).keys()]
      : [columnNamed(request, start > 0 ? split(lines[start - 1]!) : [])];
  const values: number[] = [];
  for (const row of rows) {
    const entries = split(row);
    if (entries.length !== width) {
      throw new GridInputError(
        `${path}:${row.number}: this row is ${entries.length} wide, but the first is ${width}. ` +
          'Write nan for a missing value.',
      );
    }
    for (const column of columns) {
      const entry = entries[column] ?? '';
      const value = numberIn(entry);
      if (value === undefined) {
        throw new GridInputError(
          `${path}:${row.number}: ${JSON.stringify(entry.slice(0, 40))} in column ${column + 1} ` +
            'is not a number. Write numbers as in -1234.5 or 1e-3, and nan for a missing value.',
        );
      }
      values.push(value);
    }
  }
  const isList = columns.length === 1 || rows.length === 1;
  const shape = isList ? [values.length] : [columns.length, rows.length];
  const grid = { ...arrayGrid(Float64Array.from(values), shape), name: path };
  return { grid, format: 'text', numberType: 'f64', close: async () => {} };
};

/** A number that reads back as the same cell, without the digits that `f32` does not have. */
function spelled(value: number, cells: CellArray): string {
  if (!(cells instanceof Float32Array)) return String(value);
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}

export function writerWith(separator: string): Writer {
  return {
    joinable: false,
    arrange: likeInput,
    async create({ name, path, shape, type }) {
      const lengths = shape.filter((length) => length > 1);
      if (lengths.length > 2 || cellCount(shape) > MAX_CELLS) {
        throw new GridInputError(
          `Cannot write ${name}: text holds up to two axes and ${MAX_CELLS} cells, and the grid ` +
            `is ${formatShape(shape)}. Write .npy instead.`,
        );
      }
      const width = lengths.length === 2 ? lengths[0]! : 1;
      const cells = allocateCells(type, cellCount(shape));
      const finish = (): Promise<void> => {
        const entries = Array.from<number, string>(
          cells,
          (value, index) => spelled(value, cells) + ((index + 1) % width === 0 ? '\n' : separator),
        );
        return onFile('write', name, () => writeFile(path, entries.join('')));
      };
      return { grid: arrayGrid(cells, shape), finish, close: async () => {} };
    },
  };
}
