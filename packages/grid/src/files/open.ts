import { existsSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { formatOf, readerFor } from '../formats/catalogue.js';
import type { ReadRequest, StoredArray } from '../formats/format.js';
import { isZarrFolder } from '../formats/zarr/layout.js';
import type { GridFile } from '../model/grid.js';
import type { OpenOptions } from '../model/options.js';
import { closingOnFailure } from '../storage/bytes.js';
import { restoreDisplaced } from '../storage/staging.js';
import { onFile } from '../storage/system-errors.js';
import { present } from './present.js';

/**
 * Opens a grid in a file, whose extension gives the format. A file that is cut off, or whose
 * header is absurd, is refused here.
 *
 * @param path A file; `file.h5:name` for one array of several; or a stack of images or a DICOM series, as a folder
 * or a pattern such as `slices/*.png`.
 */
export async function openGrid(path: string, options: OpenOptions = {}): Promise<GridFile> {
  const array = await openStored({ ...splitMember(path), options });
  return closingOnFailure(array, () => present(path, array, options));
}

export function isPattern(path: string): boolean {
  return /[*?]|\{z(:\d+)?\}/.test(basename(path)) && !existsSync(path);
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function splitMember(text: string): Pick<ReadRequest, 'path' | 'member'> {
  if (existsSync(text)) return { path: text };
  for (const { index } of text.matchAll(/:/g)) {
    const path = text.slice(0, index);
    const member = text.slice(index + 1) || undefined;
    // A stack may hold several series. A slash follows the colon of a Windows drive.
    const isStack = !/[\\/*?]/.test(member ?? '') && (isPattern(path) || isFolder(path));
    if (formatOf(path)?.hasMembers || isStack) return { path, member };
  }
  return { path: text };
}

/** The files, or the Zarr folder, that hold an input. */
export async function filesOfInput(text: string): Promise<readonly string[]> {
  const { path, member } = splitMember(text);
  try {
    if (isPattern(path) || (isFolder(path) && !isZarrFolder(path))) {
      return (await (await import('./stack-files.js')).stackFilesOf(path, isPattern(path))).files;
    }
    if (!formatOf(path)?.namesFiles) return [path];
    const { files = [], close } = await openStored({ path, member, options: {} });
    await close();
    return [path, ...files];
  } catch {
    // Its faults are reported when it is opened.
    return [path];
  }
}

async function openStored(request: ReadRequest): Promise<StoredArray> {
  const { path } = request;
  await onFile('read', path, () => restoreDisplaced(path));
  if (!isPattern(path)) {
    const stats = await onFile('read', path, () => stat(path));
    if (!stats.isDirectory()) return (await readerFor(path))(request);
    if (isZarrFolder(path) || formatOf(path)?.extensions.includes('.zarr')) {
      return (await import('../formats/zarr/read.js')).read(request);
    }
  }
  return (await import('./open-stack.js')).openStack(request, isPattern(path));
}
