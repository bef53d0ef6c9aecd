/** Numbers as programs and spreadsheets spell them. */

export type DecimalMark = '.' | ',';

/** Fortran writes the exponent of a double with a D. */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i;
/** The spellings of pandas, R, spreadsheets, databases and C libraries. */
const MISSING = /^(|[+-]?nan(\(\w*\))?|#?n\/?a|<na>|null|none|-?1\.#(ind|qnan)0*)$/i;
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?$/,
};
/** Either a fraction or thousands. */
const TWO_READINGS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** The number that a program wrote: with a point, and no groups of digits. */
export function plainNumberIn(entry: string): number | undefined {
  if (DECIMAL.test(entry)) {
    const value = Number(entry);
    return Number.isNaN(value) ? Number(entry.replace(/d/i, 'e')) : value;
  }
  if (MISSING.test(entry)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(entry)) return entry.startsWith('-') ? -Infinity : Infinity;
  return /^(true|false)$/i.test(entry) ? Number(/^t/i.test(entry)) : undefined;
}

/** An entry's value. Where the decimal mark is not known, one with two readings has none. */
export function numberIn(entry: string, mark: DecimalMark | undefined): number | undefined {
  if (mark === undefined) return hasTwoReadings(entry) ? undefined : numberIn(entry, '.');
  const plain = mark === ',' && entry.includes('.') ? undefined : plainNumberIn(entry);
  if (plain !== undefined) return plain;
  const isGrouped = GROUPED[mark].test(entry);
  if (!isGrouped && (mark === '.' || entry.includes('.'))) return undefined;
  const digits = isGrouped ? entry.replace(mark === '.' ? /[^\d.+-]/g : /[^\d,+-]/g, '') : entry;
  return plainNumberIn(digits.replace(',', '.'));
}

export function hasTwoReadings(entry: string): boolean {
  return TWO_READINGS.test(entry);
}

/** Whether an entry is a number, or stands for a missing one, with either decimal mark. */
export function isValue(entry: string): boolean {
  return (numberIn(entry, '.') ?? numberIn(entry, ',')) !== undefined;
}

/** The decimal mark that a table's entries prove, if they prove one. */
export function decimalMarkOf(
  entries: readonly string[],
  delimiter: string,
): DecimalMark | undefined {
  const proves = (mark: DecimalMark, other: DecimalMark): boolean =>
    entries.some(
      (entry) =>
        /[.,]/.test(entry) &&
        numberIn(entry, mark) !== undefined &&
        numberIn(entry, other) === undefined,
    );
  if (proves('.', ',')) return '.';
  if (proves(',', '.')) return ',';
  // Semicolons come from countries where 950 and 1.050 can be neighbours.
  const mayBeThousands = delimiter === ';' && entries.some((entry) => /^[+-]?\d+$/.test(entry));
  const isOpen = (entry: string): boolean =>
    hasTwoReadings(entry) && (mayBeThousands || entry.includes(','));
  return entries.some(isOpen) ? undefined : '.';
}
