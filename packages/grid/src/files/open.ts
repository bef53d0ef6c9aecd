import { existsSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { formatOf, readerFor } from '../formats/catalogue.js';
import type { ReadRequest, StoredArray } from '../formats/format.js';
import { isZarrFolder } from '../formats/zarr/layout.js';
import { cellCount, formatShape } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import { formatBytes, GridInputError } from '../model/errors.js';
import { renameAxes, withoutUnknown } from '../model/geometry.js';
import type { GridFile } from '../model/grid.js';
import type { OpenOptions } from '../model/options.js';
import { axesOf, furtherAxes, reorderAxes, spaceFirst } from '../model/views.js';
import { closingOnFailure } from '../storage/bytes.js';
import { restoreDisplaced } from '../storage/staging.js';
import { onFile } from '../storage/system-errors.js';

/** Formats that leave out empty chunks can claim any size. From here on, it is not believed. */
const MAX_GRID_BYTES = 2 ** 49;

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

function isPattern(path: string): boolean {
  return /[*?]|\{z(:\d+)?\}/.test(basename(path)) && !existsSync(path);
}

function isFolder(path: string): boolean {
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

/** Puts a stored array's axes in the order x, y, z, and then the rest. */
function present(path: string, array: StoredArray, options: OpenOptions): GridFile {
  const { grid, format, numberType, close } = array;
  const bytes = cellCount(grid.shape) * bytesPerCell(grid.type);
  if (bytes >= MAX_GRID_BYTES) {
    throw new GridInputError(
      `${path} claims to be ${formatShape(grid.shape)} cells, or ${formatBytes(bytes)}. ` +
        `The limit is ${formatBytes(MAX_GRID_BYTES)}; its header is probably damaged.`,
    );
  }
  const storedAxes =
    options.axes === undefined ? axesOf(grid) : namedAxes(path, array, options.axes);
  const axes = spaceFirst(storedAxes);
  const view = reorderAxes(
    { ...grid, metadata: renameAxes(grid.metadata, storedAxes) },
    storedAxes,
    axes,
  );
  const metadata = withoutUnknown({
    ...view.metadata,
    axes,
    ...(storedAxes !== axes && { storedAxes }),
  });
  const { shape, type, tile, read } = view;
  return {
    name: path,
    shape,
    type,
    metadata,
    ...(tile && { tile }),
    read,
    format,
    numberType,
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** The user's letters for a file's axes, fastest first. */
function namedAxes(path: string, { grid, listsFastestFirst }: StoredArray, text: string): string {
  const inFileOrder = <Item>(items: readonly Item[]): readonly Item[] =>
    listsFastestFirst ? items : items.toReversed();
  const given = [...text.toLowerCase().replace(/[\s,]/g, '')];
  // One input may serve every member of another's batch, and so lack those axes.
  const ofSpace = given.filter((letter) => 'xyz'.includes(letter));
  const letters = ofSpace.length === grid.shape.length ? ofSpace : given;
  const axes = inFileOrder(letters).join('');
  const spatial = spaceFirst(axes).slice(0, axes.length - furtherAxes(axes).length);
  const valid = /^[a-z]+$/.test(axes) && new Set(letters).size === letters.length;
  if (valid && letters.length === grid.shape.length && ['x', 'xy', 'xyz'].includes(spatial)) {
    return axes;
  }
  throw new GridInputError(
    `The axes "${text}" do not fit ${path}, whose shape is (${inFileOrder(grid.shape).join(', ')}). ` +
      `Give each axis its own letter: x, y and z for space, as far as there are any, and others ` +
      `such as t or c for the rest. The default here is ${inFileOrder([...axesOf(grid)]).join('')}.`,
  );
}
