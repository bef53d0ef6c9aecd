import { tmpdir } from 'node:os';
import { cellCount } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import type { GridDescription, ReadableGrid, WritableGrid } from '../model/grid.js';
import { scratchBytes } from './bytes.js';
import { flatGrid } from './flat-grid.js';

/** A grid on disk that has no path. Its space returns when it is closed or the process ends. */
export interface ScratchGrid extends ReadableGrid, WritableGrid, AsyncDisposable {
  close(): Promise<void>;
}

/** A grid of zeros on the disk that holds `folder`, for what does not fit in host memory. */
export async function scratchGrid(
  { shape, type, metadata = {} }: GridDescription,
  folder: string = tmpdir(),
): Promise<ScratchGrid> {
  const bytes = cellCount(shape) * bytesPerCell(type);
  const store = await scratchBytes(folder, `a temporary grid in ${folder}`, bytes);
  const grid = flatGrid(store, { start: 0, shape, encoding: { stored: type } });
  return { ...grid, metadata, close: store.close, [Symbol.asyncDispose]: store.close };
}
