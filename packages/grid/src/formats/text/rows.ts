/** Delimited text as rows of entries. */
import { CsvError, parse } from 'csv-parse/sync';
import { GridInputError } from '../../model/errors.js';
import { isValue } from './numbers.js';

export interface Row {
  /** From 1. */
  readonly line: number;
  /** None for an empty line. */
  readonly entries: readonly string[];
}

/** A tie goes to the earlier one. A space stands for any run of spaces and tabs. */
const DELIMITERS = [';', '\t', ',', '|', ' '];
/** For a single column: text never holds it. */
const NO_DELIMITER = '\0';
/** A spreadsheet's `#N/A` or `#DIV/0!` is a value, and no comment. */
const COMMENT = /^[ \t]*(%|#(?!N\/?A\b|[A-Z/0]+[!?])).*/gm;
/** Enough text to show a table's layout: this much, and a few lines more in case they are long. */
const SAMPLE = /^[^]{0,32768}(.*\n?){0,3}/;

/** Evens out line ends and signs, and leaves of each comment a lone `#`, which holds its line. */
export function cleaned(text: string): string {
  return text
    .replace(/\r\r\n|\r\n?/g, '\n')
    .replace(/[\uFEFF\u200B]|\cZ\s*$/g, '')
    .replaceAll('\u2212', '-')
    .replace(COMMENT, '#');
}

function split(text: string, delimiter: string, isWhole: boolean, visit: (row: Row) => void): void {
  const isSpace = delimiter === ' ';
  parse(text, {
    delimiter: isSpace ? [' ', '\t'] : delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_error: !isWhole,
    ltrim: !isSpace,
    raw: true,
    on_record(found, { lines }) {
      const { record, raw } = found as unknown as { record: string[]; raw: string };
      const isEmpty = record.length === 1 && raw.trim() === '';
      const entries = record.map((entry) => entry.trim());
      if (entries.length === 1 && entries[0] === '#') return null;
      const kept = isSpace && raw.trim() !== '""' ? entries.filter(Boolean) : entries;
      visit({ line: lines, entries: isEmpty ? [] : kept });
      return null;
    },
  });
}

export function forEachRow(
  path: string,
  text: string,
  delimiter: string,
  visit: (row: Row) => void,
): void {
  let line = 0;
  try {
    split(text, delimiter, true, (row) => {
      line = row.line;
      visit(row);
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new GridInputError(
      `${path}:${line + 1}: a quotation mark is not closed where it should be. Close or remove it.`,
      { cause: error },
    );
  }
}

/** The first rows that are not empty lines, split at the delimiter that suits the numbers best. */
export function sampleOf(text: string): { delimiter: string; rows: Row[] } {
  const [sample] = SAMPLE.exec(text)!;
  const numbered = sample.split('\n').filter((line) => /\d/.test(line));
  const present = DELIMITERS.filter((sign) => numbered.some((line) => line.includes(sign)));
  const trials = (present.length > 0 ? present : [NO_DELIMITER]).map((delimiter) => {
    const rows: Row[] = [];
    split(sample, delimiter, false, (row) => row.entries.length > 0 && rows.push(row));
    const withDigits = rows.flatMap(({ entries }) => entries.filter((entry) => /\d/.test(entry)));
    const numbers = withDigits.filter(isValue).length;
    return { delimiter, rows, numbers, others: withDigits.length - numbers };
  });
  return trials.sort((a, b) => a.others - b.others || b.numbers - a.numbers)[0]!;
}
