import { basename } from 'node:path';
import { formatOf, readerFor } from '../formats/catalogue.js';
import type { ReadRequest, StoredArray } from '../formats/format.js';
import { coloursOf } from '../formats/image/colours.js';
import { tiledGrid } from '../formats/tiled-grid.js';
import { readAll } from '../memory/transfer.js';
import { disagreement } from '../model/agreement.js';
import { denseLayout, formatShape } from '../model/box.js';
import { GridInputError } from '../model/errors.js';
import { type Geometry, selectAxes, withoutUnknown } from '../model/geometry.js';
import type { ReadableGrid } from '../model/grid.js';
import { axesOf } from '../model/views.js';
import { nothing } from './pending.js';
import { hasPlaceholder } from './placeholder.js';
import { skeletonOf } from './slice-order.js';
import { stackFilesOf } from './stack-files.js';

function signatureOf(grid: ReadableGrid): string {
  const axes = axesOf(grid);
  return `${formatShape(grid.shape)} ${grid.type}${axes === 'xy' ? '' : ` (${axes})`}`;
}

/** Slices lie at different places, so only this must agree. */
function spacingOf({ metadata: { axes, spacing, units } }: ReadableGrid): Geometry {
  return withoutUnknown({ axes, spacing, units });
}

/** What speaks against images being the slices of a volume. A spacing speaks for it. */
function unlikeSlicesOf(grid: ReadableGrid, files: readonly string[]): string | undefined {
  const { metadata } = grid;
  const axes = axesOf(grid);
  if (!metadata.pixelType || metadata.spacing || axes.includes('z') || files.length < 2) return;
  if (axes.includes('c') && coloursOf(metadata) !== 'channels') return 'they are in colour';
  if (files.every((path) => /\.jpe?g$/i.test(path))) return 'they are JPEG, as photographs are';
  const skeletons = new Set(files.map((path) => skeletonOf(basename(path))));
  return skeletons.size > 1 ? 'their names are not one numbered series' : undefined;
}

/** Many files of one shape as one grid: slices along z, or else along time. */
export async function openStack(request: ReadRequest, isPattern: boolean): Promise<StoredArray> {
  const { files, areDicom } = await stackFilesOf(request.path, isPattern);
  if (areDicom) return (await import('../formats/dicom/read.js')).openSeries(request, files);

  async function open(path: string): Promise<StoredArray> {
    const array = await (await readerFor(path))({ ...request, path });
    if (request.member === undefined || formatOf(path)?.hasMembers) return array;
    await array.close();
    throw new GridInputError(
      `${request.path} has no array named ${request.member}: it is one stack.`,
    );
  }
  async function withFile<Result>(
    path: string,
    use: (grid: ReadableGrid) => Result | Promise<Result>,
  ): Promise<Result> {
    const array = await open(path);
    try {
      return await use(requireAlike(array));
    } finally {
      await array.close();
    }
  }
  function requireAlike({ grid, files: parts = [] }: StoredArray): ReadableGrid {
    const refusal = (reason: string): Error =>
      new GridInputError(`${request.path} is not a stack: ${reason}.`);
    if (parts.length > 1) {
      throw refusal(
        `${grid.name} is part of an image in ${parts.length} files. Name it alone to read that image`,
      );
    }
    if (signatureOf(grid) !== signatureOf(first.grid)) {
      throw refusal(
        `${files[0]} is ${signatureOf(first.grid)}, but ${grid.name} is ${signatureOf(grid)}. ` +
          'For separate pictures, use `runEach`',
      );
    }
    if (disagreement(spacingOf(grid), spacingOf(first.grid))) {
      throw refusal(`${files[0]} and ${grid.name} differ in their spacing`);
    }
    return grid;
  }

  const first = await open(files[0]!);
  // An image that names its own files knows their order best.
  const named = new Set(first.files);
  if (named.size > 1 && named.size === files.length && files.every((path) => named.has(path)))
    return first;
  await first.close();
  for (const path of files) await withFile(path, nothing);

  const { shape, type, metadata } = first.grid;
  const fileAxes = axesOf(first.grid);
  const axes = fileAxes + ([...'yztuvw'].find((letter) => !fileAxes.includes(letter)) ?? 's');
  const stack = {
    name: request.path,
    type,
    shape: [...shape, files.length],
    metadata: withoutUnknown({
      ...metadata,
      axes,
      ...selectAxes(metadata, [...shape.keys(), undefined]),
    }),
  };
  const tile = [...shape, 1];
  const grid = tiledGrid(stack, tile, async (index) => ({
    cells: await withFile(files[index.at(-1)!]!, (slice) => readAll(slice)),
    layout: denseLayout(tile),
  }));
  const unlikeSlices = hasPlaceholder(request.path, 'z')
    ? undefined
    : unlikeSlicesOf(first.grid, files);
  return { ...first, grid, files, unlikeSlices, format: `${first.format} stack`, close: nothing };
}
