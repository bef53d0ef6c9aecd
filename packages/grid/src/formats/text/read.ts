/** Numbers in rows and columns, as NumPy, pandas and spreadsheets write them. */
import { arrayGrid } from '../../memory/memory-grid.js';
import { GridInputError } from '../../model/errors.js';
import { openBytes } from '../../storage/bytes.js';
import { readText } from '../../storage/text.js';
import type { Reader } from '../format.js';
import { type Heading, headingOf, quoted } from './heading.js';
import { type DecimalMark, decimalMarkOf, hasTwoReadings, isValue, numberIn } from './numbers.js';
import { cleaned, forEachRow, type Row, sampleOf } from './rows.js';

/** Gathers a table's numbers row by row, without the empty rows and columns around them. */
class Table {
  private values = new Float64Array(1024);
  private length = 0;
  private first: Row | undefined;
  /** For each column, how many entries are not empty. */
  private filled: number[] = [];
  /** The rows of delimiters alone since the last row with an entry. */
  private waiting: Row[] = [];
  private emptyLine: number | undefined;
  /** The first row of delimiters alone that was left out. */
  private margin: Row | undefined;

  constructor(
    private readonly path: string,
    private readonly heading: Heading,
    private readonly mark: DecimalMark | undefined,
  ) {}

  add(row: Row): void {
    const { line, entries } = row;
    if (entries.length === 0) {
      if (this.first) this.emptyLine ??= line;
      return;
    }
    if (entries.length > 1 && !entries.some(Boolean)) return void this.waiting.push(row);
    if (this.emptyLine !== undefined && this.first!.entries.length === 1) {
      throw this.fault(
        this.emptyLine,
        'this line is empty, which in a single column may be a missing value. Write nan there, or delete it.',
      );
    }
    const waited = this.waiting.splice(0);
    if (!this.first && this.heading.names.length === 0) this.margin = waited.splice(0)[0];
    this.first ??= row;
    for (const { line } of waited) this.append({ line, entries: this.first.entries.map(() => '') });
    this.append(row);
  }

  private fault(line: number, text: string): GridInputError {
    return new GridInputError(`${this.path}:${line}: ${text}`);
  }

  private append({ line, entries }: Row): void {
    const { picked, hasIndex } = this.heading;
    const { entries: model } = this.first!;
    // A delimiter at the end of some rows and not of others means nothing.
    if (entries.length !== model.length) {
      const [width, wanted] = [entries, model].map((row) => row.findLastIndex(Boolean) + 1);
      if (entries.length < wanted! || width! > model.length) {
        throw this.fault(
          line,
          `this row is ${width} wide, but the first is ${wanted}. Write nan for a missing value.`,
        );
      }
    }
    if (this.length + model.length > this.values.length) {
      const larger = new Float64Array(2 * (this.length + model.length));
      larger.set(this.values);
      this.values = larger;
    }
    const count = picked?.length ?? model.length - Number(hasIndex);
    for (let place = 0; place < count; place++) {
      const column = picked?.[place] ?? place + Number(hasIndex);
      const entry = entries[column] ?? '';
      const value = numberIn(entry, this.mark);
      if (value === undefined) throw this.fault(line, this.complaint(entry, column));
      this.values[this.length++] = value;
      this.filled[place] = (this.filled[place] ?? 0) + (entry ? 1 : 0);
    }
  }

  private complaint(entry: string, column: number): string {
    const { names, picked } = this.heading;
    const subject = `${quoted(entry)} in column ${column + 1}`;
    if (this.mark === undefined && hasTwoReadings(entry)) {
      const [fraction, whole] = [entry.replace(',', '.'), entry.replace(/[.,]/, '')];
      return `${subject} may be ${fraction} or ${whole}. Write it as ${fraction}0 or as ${whole}.`;
    }
    if (isValue(entry)) {
      return `${subject} does not fit the decimal ${this.mark === ',' ? 'comma' : 'point'} of other numbers. Write them all as in 1234.5.`;
    }
    const others = names.filter(
      (name, at) => name && isValue(this.first!.entries[at] ?? 'none of'),
    );
    const choice = !picked && names.length > 1 && others.slice(0, 3).join();
    return (
      `${subject} is not a number. Write numbers as in -1234.5 or 1e-3, and nan for a missing value` +
      (choice ? `, or pick columns, as in ${this.path}:${choice}.` : '.')
    );
  }

  /** The cells, how many are in a row, and the names of those, if they have any. */
  finish(delimiter: string): { cells: Float64Array; width: number; columns: string[] } {
    const { filled, heading } = this;
    if (!this.first) throw new GridInputError(`${this.path} holds no numbers.`);
    const height = this.length / filled.length;
    const names =
      heading.picked?.map((column) => heading.names[column]!) ??
      heading.names.slice(Number(heading.hasIndex));
    const isUsed = filled.map((count, at) => count > 0 || !!names[at] || filled.length === 1);
    const [start, end] = [isUsed.indexOf(true), isUsed.lastIndexOf(true) + 1];
    if (delimiter === '\t' && height > 1 && isUsed.slice(start, end).includes(false)) {
      throw this.fault(
        this.first.line,
        'two tabs in a row may line up columns, or leave one empty. Use one tab, or write nan.',
      );
    }
    // Spreadsheets leave such margins. But where gaps are missing values, they may be so too.
    const margin = this.margin ?? this.waiting[0];
    if (
      (margin || end - start < filled.length) &&
      filled.slice(start, end).some((n) => n < height)
    ) {
      throw this.fault(
        (margin ?? this.first).line,
        `an empty ${margin ? 'row' : 'column'} at the edge of the table may be missing values, ` +
          'as its other gaps are. Write nan in it, or delete it.',
      );
    }
    const cells = this.values
      .subarray(0, this.length)
      .filter((_, index) => index % filled.length >= start && index % filled.length < end);
    return { cells, width: end - start, columns: names.slice(start, end) };
  }
}

/** Lines of words above the numbers are skipped. A member, as in `a.csv:x,y`, picks columns. */
export const read: Reader = async (request) => {
  const { path } = request;
  const store = await openBytes(path);
  const text = cleaned(await readText(store).finally(store.close));
  if (text.includes('\0')) {
    throw new GridInputError(
      `${path} is not text, or is UTF-16 without a byte order mark. Save it as CSV in UTF-8.`,
    );
  }
  const { delimiter, rows } = sampleOf(text);
  const heading = headingOf(request, rows, delimiter);
  const entries = rows.flatMap((row) =>
    row.line > heading.line
      ? row.entries.filter((_, at) => heading.picked?.includes(at) ?? true)
      : [],
  );
  const table = new Table(path, heading, decimalMarkOf(entries, delimiter));
  forEachRow(path, text, delimiter, (row) => row.line > heading.line && table.add(row));
  const { cells, width, columns } = table.finish(delimiter);
  const isList = width === 1 || width === cells.length;
  const shape = isList ? [cells.length] : [width, cells.length / width];
  const grid = { ...arrayGrid(cells, shape), name: path };
  return { grid, format: 'text', numberType: 'f64', columns, close: async () => {} };
};
