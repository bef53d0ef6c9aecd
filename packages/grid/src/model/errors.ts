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

/** The error for a file that holds fewer bytes than its header promises. */
export function cutOff(name: string, promised: number, present: number): GridInputError {
  return new GridInputError(
    `${name} is cut off, or its header is wrong: ${formatBytes(promised)} are promised, and ` +
      `${formatBytes(promised - present)} of them are missing. Copy or save the file again.`,
  );
}

/** The error for a file that does not follow its format. */
export function damaged(name: string, format: string, reason: unknown): GridInputError {
  const text = (reason instanceof Error ? reason.message : String(reason)).replace(/\.$/, '');
  return new GridInputError(
    `${name} cannot be read as ${format}: ${text}. It may be cut off, damaged or of another format.`,
    { cause: reason },
  );
}

/** The error for a sound file that uses something we cannot read, such as `the filter LZF`. */
export function unsupported(name: string, feature: string, advice: string): GridInputError {
  return new GridInputError(`${name} uses ${feature}, which is not supported. ${advice}`);
}

/** Runs a decoder, and reports whatever it trips over as a fault of the file. */
export async function decoding<Result>(
  name: string,
  format: string,
  decode: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await decode();
  } catch (error) {
    if (error instanceof GridInputError || error instanceof GridStorageError) throw error;
    throw damaged(name, format, error);
  }
}
