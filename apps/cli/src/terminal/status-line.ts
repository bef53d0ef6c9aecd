const ERASE_TO_END = '\x1b[K';

let isShown = false;

/** How many characters a status can have, or undefined if standard error is not a terminal. */
export function statusWidth(): number | undefined {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return undefined;
  // Writing in the last column would wrap the line.
  return (process.stderr.columns || 80) - 1;
}

/** Shows a line that the next one replaces. In a pipe or a file, it shows nothing. */
export function showStatus(text: string): void {
  const width = statusWidth();
  if (width === undefined) return;
  process.stderr.write(`\r${text.slice(0, width)}${ERASE_TO_END}`);
  isShown = true;
}

export function clearStatus(): void {
  if (isShown) process.stderr.write(`\r${ERASE_TO_END}`);
  isShown = false;
}
