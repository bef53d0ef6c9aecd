import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readerFor } from '../formats/catalogue.js';
import type { ReadRequest, StoredArray } from '../formats/format.js';
import { tiledGrid } from '../formats/tiled-grid.js';
import { copyGrid, readAll } from '../memory/transfer.js';
import { denseLayout, formatShape } from '../model/box.js';
import { GridInputError } from '../model/errors.js';
import { selectAxes } from '../model/geometry.js';
import type { GridOutput, ReadableGrid } from '../model/grid.js';
import type { CreateOptions } from '../model/options.js';
import { axesOf, axisView } from '../model/views.js';
import { scratchGrid } from '../storage/scratch-grid.js';
import { withdraw, type Staging } from '../storage/staging.js';
import { onFile } from '../storage/system-errors.js';
import { createStaged, outputOf } from './create.js';
import { earlierFiles } from './numbered.js';
import { nothing } from './pending.js';
import { fillPlaceholder, placeholder } from './placeholder.js';

const IMAGE_NAME = /\.(png|tiff?)$/i;

function matcherFor(pattern: string): RegExp {
  const source = pattern
    .replace(placeholder('z'), '*')
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`);
}

/** The files of a stack, with `slice2` before `slice10`. */
export async function filesOf(path: string, isPattern: boolean): Promise<string[]> {
  const [folder, matcher] = isPattern
    ? [dirname(path), matcherFor(basename(path))]
    : [path, IMAGE_NAME];
  const names = (await onFile('read', path, () => readdir(folder)))
    .filter((name) => matcher.test(name) && !name.startsWith('.'))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  if (names.length > 0) return names.map((name) => join(folder, name));
  throw new GridInputError(
    isPattern
      ? `Cannot read ${path}: no file matches.`
      : `Cannot read ${path}: it is a folder, but holds neither Zarr nor PNG or TIFF images.`,
  );
}

/** Many files of one shape as one grid: slices along z, or else along time. */
export async function openStack(request: ReadRequest, isPattern: boolean): Promise<StoredArray> {
  const files = await filesOf(request.path, isPattern);
  async function withFile<Result>(
    path: string,
    use: (array: StoredArray) => Result | Promise<Result>,
  ): Promise<Result> {
    const array = await (await readerFor(path))({ ...request, path });
    try {
      return await use(array);
    } finally {
      await array.close();
    }
  }

  const first = await withFile(files[0]!, (array) => array);
  const { shape, type, metadata } = first.grid;
  const signatureOf = (grid: ReadableGrid): string => `${formatShape(grid.shape)} ${grid.type}`;
  const requireAlike = ({ grid }: StoredArray): ReadableGrid => {
    if (signatureOf(grid) === signatureOf(first.grid)) return grid;
    throw new GridInputError(
      `${request.path} is not a stack: ${files[0]} is ${signatureOf(first.grid)}, but ${grid.name} is ${signatureOf(grid)}.`,
    );
  };
  for (const path of files.slice(1)) await withFile(path, requireAlike);

  const fileAxes = axesOf(first.grid);
  const axes = fileAxes + ([...'yztuvw'].find((letter) => !fileAxes.includes(letter)) ?? 's');
  const stack = {
    name: request.path,
    type,
    shape: [...shape, files.length],
    metadata: { ...metadata, axes },
  };
  const tile = [...shape, 1];
  const grid = tiledGrid(stack, tile, async (index) => ({
    cells: await withFile(files[index.at(-1)!]!, (array) => readAll(requireAlike(array))),
    layout: denseLayout(tile),
  }));
  return { ...first, grid, format: `${first.format} stack`, close: nothing };
}

/** One file for each slice along z. They are all written when the whole grid is known. */
export async function createStack(pattern: string, options: CreateOptions): Promise<GridOutput> {
  const axes = axesOf(options);
  const zAxis = axes.indexOf('z');
  const otherAxes = [...options.shape.keys()].filter((axis) => axis !== zAxis);
  const pick = (values: readonly number[]): number[] => otherAxes.map((axis) => values[axis] ?? 1);
  const { metadata = {} } = options;
  const { yDown, pixelType } = metadata;
  const isPlainImage = options.type === 'u8' || options.type === 'u16';
  const sliceOptions: CreateOptions = {
    ...options,
    shape: pick(options.shape),
    storedType: options.storedType ?? (isPlainImage ? options.type : undefined),
    metadata: { axes: axes.replace('z', ''), ...selectAxes(metadata, otherAxes), yDown, pixelType },
  };
  const depth = options.shape[zAxis] ?? 1;
  const { strays } = await earlierFiles(pattern, 'z', (z) => z < depth, options.overwrite);
  const staged: Staging[] = [];
  const createSlice = (z: number): Promise<GridOutput> =>
    createStaged(
      fillPlaceholder(pattern, 'z', z),
      sliceOptions,
      async (slice) => void staged.push(slice),
    );
  await (await createSlice(0)).abort();

  const volume = await scratchGrid(options, dirname(fillPlaceholder(pattern, 'z', 0)));
  async function finish(): Promise<void> {
    for (let z = 0; z < depth; z++) {
      await using slice = await createSlice(z);
      await copyGrid(
        axisView(
          volume,
          otherAxes,
          options.shape.map(() => z),
        ),
        slice,
      );
      await slice.commit();
    }
  }
  // No slice appears until all are written, so that a full disk leaves the earlier stack whole.
  async function publish(): Promise<void> {
    for (const path of strays) await withdraw(path);
    for (const slice of staged) await slice.publish();
  }
  async function discard(): Promise<void> {
    for (const slice of staged) await slice.discard();
  }
  return outputOf(
    { grid: { ...volume, name: pattern }, finish, close: volume.close },
    publish,
    discard,
  );
}
