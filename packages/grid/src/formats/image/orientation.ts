import type { ReadableGrid } from '../../model/grid.js';
import { reverseAxes } from '../../model/reversal.js';
import { axesOf, reorderAxes } from '../../model/views.js';
import { memoryBytes } from '../../storage/memory-bytes.js';
import { directoriesOf } from '../tiff/directory.js';

/** For TIFF's and EXIF's orientations 1 to 8: the stored axes that run backwards. */
const reversedAxes = ['', 'x', 'xy', 'y', '', 'y', 'xy', 'x'];

/** An image as viewers show it. From 5 on, its stored rows are the columns. */
export function upright(grid: ReadableGrid, orientation = 1): ReadableGrid {
  const reversed = reversedAxes[orientation - 1];
  if (reversed === undefined) return grid;
  const mirrored = reverseAxes(grid, reversed);
  if (orientation < 5) return mirrored;
  const axes = axesOf(grid);
  const swapped = axes.replace(/[xy]/g, (letter) => (letter === 'x' ? 'y' : 'x'));
  const view = reorderAxes(mirrored, swapped, axes);
  return { ...view, metadata: { ...view.metadata, axes } };
}

/** The orientation in an EXIF block. Like viewers, we do without a block that is malformed. */
export async function exifOrientation(exif: Uint8Array | undefined): Promise<number | undefined> {
  if (!exif) return undefined;
  const first = await directoriesOf(memoryBytes('EXIF', exif), ['Orientation'])
    .next()
    .catch(() => undefined);
  return first?.value?.tags.Orientation?.[0];
}
