/** A mistake in a file, path or option that the user gave. The message names it and the fix. */
export class GridInputError extends Error {
  override readonly name = 'GridInputError';
  readonly inputError = true;
}

/** The machine could not hold or store a grid: a full disk, say, or a failing one. */
export class GridStorageError extends Error {
  override readonly name = 'GridStorageError';
}

/** A number of bytes for people to read: `1.5 GiB`. */
export function formatBytes(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${power === 0 ? amount : Number(amount.toPrecision(amount < 1000 ? 3 : 4))} ${units[power]}`;
}
