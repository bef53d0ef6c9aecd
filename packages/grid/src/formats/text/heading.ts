/** Where a table's numbers start, and what its columns are called. */
import { GridInputError } from '../../model/errors.js';
import type { ReadRequest } from '../format.js';
import { isValue } from './numbers.js';
import type { Row } from './rows.js';

export interface Heading {
  /** The last line above the numbers. */
  readonly line: number;
  /** Empty if there is no heading. */
  readonly names: readonly string[];
  /** The columns that were asked for, in that order. */
  readonly picked?: readonly number[];
  /** Whether the first column labels the rows, as pandas' index and R's row names do. */
  readonly hasIndex: boolean;
}

/** `5%`, `$3` or `#DIV/0!` is a faulty number, and must not pass for a heading. */
const LIKE_A_NUMBER = /^[^\p{L}\d]{0,3}\d[^_]*$|^#[A-Z/0]+[!?]$|^[^\p{L}\d]$/u;

const valuesIn = ({ entries }: Row): number => entries.filter((e) => e && isValue(e)).length;
const isWord = (entry: string): boolean => !isValue(entry) && !LIKE_A_NUMBER.test(entry);
const isWords = (row: Row): boolean => valuesIn(row) === 0 && row.entries.some(isWord);
const widthOf = ({ entries }: Row): number => entries.findLastIndex(Boolean) + 1;
const counts = (entries: readonly string[], from = 0): boolean =>
  entries.every((entry, index) => entry === String(from + index));

export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** How many rows of titles and names lie above the numbers. */
function preambleOf(rows: readonly Row[]): number {
  const { length } = rows.findLast(valuesIn)!.entries;
  const isTitle = (row: Row): boolean => isWord(row.entries[0]!) && row.entries.length !== length;
  const others = rows.filter((row) => !isTitle(row));
  const most = others.reduce((count, row) => Math.max(count, valuesIn(row)), 0);
  const full = rows.indexOf(others.find((row) => valuesIn(row) === most)!);
  return rows.slice(0, full).findLastIndex((row) => isWords(row) || isTitle(row)) + 1;
}

/** Whether the first row is `0,1,2`, as pandas names columns, and the next do not go on from it. */
export function mayNumberColumns(rows: readonly (readonly string[])[]): boolean {
  const [first = [], ...rest] = rows;
  if (rest.length === 0 || !counts(first)) return false;
  if (first.length === 1) {
    // Many a list starts at 0, but then it does not spell other whole numbers as 1.0.
    const others = rest.flat();
    return others.some((e) => e.endsWith('.0')) && !others.some((e) => /^-?\d+$/.test(e));
  }
  const rise = Number(rest[0]![0]);
  const goesOn = (entries: readonly string[], row: number): boolean =>
    entries.every((e, column) => Math.abs(Number(e) - column - (row + 1) * rise) < 1e-5);
  return !rest.slice(0, 2).every(goesOn);
}

function namedColumn(path: string, member: string, rows: readonly Row[], start: number): Heading {
  // Case counts only where it is needed: t and T may both be columns.
  const isExact = rows.some(({ entries }) =>
    entries.some((e) => e.normalize() === member.normalize()),
  );
  const keyOf = (text: string): string => (isExact ? text : text.toLowerCase()).normalize();
  const name = keyOf(member);
  const holdsName = ({ entries }: Row): boolean => entries.some((e) => keyOf(e) === name);
  // Names may be numbers, such as years, and so look like the first row of the table.
  const heading =
    rows.slice(0, start).findLast(holdsName) ??
    rows
      .slice(start)
      .find(
        (row, index) => holdsName(row) && (isWord(name) ? index < 100 : index === 0 && start === 0),
      );
  if (!heading) {
    const names = rows[start - 1]?.entries.filter(Boolean).join(', ');
    const known = names ? `It has: ${names}.` : 'It has no heading.';
    throw new GridInputError(`${path} has no column named ${member}. ${known}`);
  }
  const names = heading.entries.map(keyOf);
  const column = names.indexOf(name);
  const below = rows[Math.max(start, rows.indexOf(heading) + 1)];
  if (names.lastIndexOf(name) !== column) {
    throw new GridInputError(
      `${path}:${heading.line}: two columns are named ${member}. Rename one of them.`,
    );
  }
  if (below && (widthOf(below) > names.length || below.entries.length < widthOf(heading))) {
    throw new GridInputError(
      `${path}:${below.line}: this row is ${widthOf(below)} wide, but the heading is ` +
        `${widthOf(heading)}, so ${member} could be any column. Give each column one name, ` +
        'and write numbers with a decimal point.',
    );
  }
  return {
    line: Math.max(heading.line, rows[start - 1]?.line ?? 0),
    names,
    picked: [column],
    hasIndex: false,
  };
}

/** Commas part several names, unless one column's name has them. */
function namedColumns(path: string, member: string, rows: readonly Row[], start: number): Heading {
  const isOne = rows.some(({ entries }) =>
    entries.some((e) => e.toLowerCase() === member.toLowerCase()),
  );
  const each = (isOne ? [member] : member.split(',')).map((name) =>
    namedColumn(path, name.trim(), rows, start),
  );
  return { ...each[0]!, picked: each.flatMap(({ picked }) => picked!) };
}

/** Refuses a first row that could be names as well as numbers. */
function checkFirstRow(path: string, table: readonly Row[], delimiter: string): void {
  const { line, entries } = table[0]!;
  const doubt = (meaning: string, fix: string): GridInputError =>
    new GridInputError(
      `${path}:${line}: ${quoted(entries.join(delimiter))} may be numbers, or ${meaning}. ${fix}`,
    );
  if (delimiter !== ' ' && mayNumberColumns(table.map((row) => row.entries))) {
    throw doubt(
      'the heading that pandas gives to unnamed columns',
      'If it is a heading, put # before it, or save with header=False. If not, write its 0 as 0.0.',
    );
  }
  const isSplit = (row: Row): boolean => /^[+-]?\d+(,\d+)?$/.test(row.entries.join());
  const padded = table.find((row) => /^0\d/.test(row.entries[1] ?? ''));
  if (delimiter === ',' && padded && table.every(isSplit)) {
    throw new GridInputError(
      `${path}:${padded.line}: ${quoted(padded.entries.join())} may be two numbers, or one with a ` +
        'decimal comma. Write numbers as in 1234.5, or add a heading that names both columns.',
    );
  }
  const blanks = table.flatMap((row) => row.entries.slice(0, entries.length)).filter((e) => !e);
  if (entries[0] === '' && blanks.length === 1 && entries.length > 1 && table.length > 1) {
    throw doubt(
      'a heading above a column of row labels',
      'Remove the labels, as index=False and header=False do in pandas, or write nan in the corner.',
    );
  }
}

/** Refuses rows that are wider than their heading, where that has a likely cause. */
function checkWidth(path: string, heading: Row, table: readonly Row[], delimiter: string): void {
  const wider = table.find((row) => widthOf(row) > heading.entries.length);
  if (!wider) return;
  const start = `${path}:${wider.line}: ${quoted(wider.entries.join(delimiter))} is wider than the heading ${quoted(heading.entries.join(delimiter))}`;
  const isCut = ({ entries }: Row): boolean =>
    entries.length <= 2 * heading.entries.length &&
    entries.every((entry) => /^[+-]?\d+$/.test(entry));
  if (delimiter === ',' && table.every(isCut)) {
    throw new GridInputError(
      `${start}, so a comma may be a decimal comma or mark thousands. ` +
        'Write numbers as in 1234.5, or give each column a name.',
    );
  }
  const labels = table.map(({ entries }) => entries[0]!);
  const lacksOne = widthOf(wider) === heading.entries.length + 1 && heading.entries.length > 1;
  if (lacksOne && table.length > 1 && (counts(labels) || counts(labels, 1))) {
    throw new GridInputError(
      `${start}, so its first column may number the rows. Remove that column, or give it a name.`,
    );
  }
}

/** @param rows The first rows of the file. */
export function headingOf(request: ReadRequest, rows: readonly Row[], delimiter: string): Heading {
  const { path, member } = request;
  if (!rows.some((row) => row.entries.some((entry) => /\d/.test(entry)) || valuesIn(row) > 0)) {
    throw new GridInputError(`${path} holds no numbers.`);
  }
  const start = rows.some(valuesIn) ? preambleOf(rows) : rows.findIndex((row) => !isWords(row));
  if (member !== undefined) return namedColumns(path, member, rows, Math.max(0, start));
  if (start < 0) throw new GridInputError(`${path} holds no numbers.`);

  const table = rows.slice(start).filter(widthOf);
  const [corner, ...numbered] = table[0]!.entries;
  if (corner === '' && numbered.length > 0 && counts(numbered) && table[1]?.entries[0] === '0') {
    return { line: table[0]!.line, names: table[0]!.entries, hasIndex: true };
  }
  const above = rows[start - 1];
  const isHeading = above && widthOf(above) >= Math.max(1, widthOf(table[0]!) - 1);
  if (above) checkWidth(path, above, table, delimiter);
  if (!isHeading || widthOf(above) < widthOf(table[0]!)) checkFirstRow(path, table, delimiter);
  const names = isHeading ? above.entries : [];
  const hasIndex = names.length > 1 && /^(Unnamed: 0)?$/.test(names[0]!);
  return { line: above?.line ?? 0, names, hasIndex };
}
