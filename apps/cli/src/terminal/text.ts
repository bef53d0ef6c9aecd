/** A number to a few significant digits, with an exponent only where it needs one. */
export function formatNumber(value: number, digits = 6): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size < 1e-3 || size >= 1e10 ? rounded.toExponential() : String(rounded);
}

export function formatRate(cellsPerSecond: number): string {
  return `${formatNumber(cellsPerSecond / 1e9, 3)} Gcell/s`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 0.9995) return `${formatNumber(seconds * 1000, 3)} ms`;
  if (seconds < 59.95) return `${formatNumber(seconds, 3)} s`;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  return minutes < 60
    ? `${minutes} min ${whole % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `1 step`, `2 steps`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Rows of text in aligned columns. A row that is `false` is left out. */
export function table(rows: readonly (readonly string[] | false)[]): string[] {
  const shown = rows.filter((row) => row !== false);
  const widthOf = (column: number): number =>
    Math.max(...shown.map((row) => row[column]?.length ?? 0));
  return shown.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}
