import { stat } from 'node:fs/promises';
import { openBytes, readUpTo } from '../../storage/bytes.js';

/** Where a file's meta information starts, after its preamble and `DICM`. */
export const META_START = 132;

export function hasPreamble(start: Buffer): boolean {
  return start.toString('latin1', META_START - 4, META_START) === 'DICM';
}

/** Whether bytes start with one of the first attributes of a data set, as files with no preamble do. */
export function isBare(start: Buffer): boolean {
  const tag = start.toString('hex', 0, 4);
  const typeOrLength = start.toString('latin1', 4, 8);
  return (
    /^(0200|0800)(00|01|05|08|12|16)00$|^000800(00|01|05|08|12|16)$/.test(tag) &&
    /^(UL|OB|CS|DA|UI|[^\0]\0\0\0)/.test(typeOrLength)
  );
}

/** Whether a path is a file that starts as DICOM does. */
export async function isDicom(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  const store = await openBytes(path);
  const start = await readUpTo(store, 0, META_START).finally(store.close);
  return hasPreamble(start) || isBare(start);
}
