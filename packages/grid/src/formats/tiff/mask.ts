/** The page in which GDAL marks a map's cells that have no value. */
import { cellCount, denseLayout, slabsOf } from '../../model/box.js';
import { copyRegion } from '../../model/copy.js';
import { bytesPerCell } from '../../model/element-type.js';
import type { ReadableGrid } from '../../model/grid.js';
import { readByPieces } from '../../model/region.js';
import { axesOf, axisView } from '../../model/views.js';
import type { ByteStore } from '../../storage/bytes.js';
import type { Directory } from './directory.js';
import { pageOf } from './page.js';
import { pagesGrid } from './pages-grid.js';
import { MASK } from './tags.js';

const SLAB_CELLS = 2 ** 20;

/** The mask of a page, which comes before the next image. */
export function maskOf(page: Directory, all: readonly Directory[]): Directory | undefined {
  const kindOf = ({ tags }: Directory): number => tags.NewSubfileType?.[0] ?? 0;
  const sizeOf = ({ tags }: Directory): string => `${tags.ImageWidth}x${tags.ImageLength}`;
  const next = all
    .slice(all.findIndex(({ position }) => position === page.position) + 1)
    .find((other) => [0, MASK].includes(kindOf(other)));
  return next && kindOf(next) === MASK && sizeOf(next) === sizeOf(page) ? next : undefined;
}

/** A view with NaN, in every band, where the mask is 0. */
export function masked(grid: ReadableGrid, store: ByteStore, directory: Directory): ReadableGrid {
  const mask = axisView(pagesGrid(store, [pageOf(directory)], []), [1, 2]);
  const axes = [...axesOf(grid)];
  const inPlane = (list: readonly number[]): number[] =>
    [...'xy'].map((axis) => list[axes.indexOf(axis)]!);
  const read = readByPieces(grid, async function* (whole) {
    for (const box of slabsOf(whole, SLAB_CELLS, grid.tile)) {
      const [size, layout] = [inPlane(box.size), denseLayout(box.size)];
      const plane = new Float32Array(cellCount(size));
      await mask.read({ origin: inPlane(box.origin), size }, plane);
      const strides = axes.map((axis) => (axis === 'x' ? 1 : axis === 'y' ? size[0]! : 0));
      const marks = new Float32Array(cellCount(box.size));
      copyRegion(
        box.size,
        { cells: plane, layout: { offset: 0, strides } },
        { cells: marks, layout },
      );
      const cells = new Float64Array(marks.length);
      await grid.read(box, cells);
      for (let at = 0; at < cells.length; at++) if (marks[at] === 0) cells[at] = NaN;
      yield { box, cells, layout };
    }
  });
  const fitsSingle = grid.type === 'f32' || bytesPerCell(grid.type) < 4;
  return { ...grid, type: fitsSingle ? 'f32' : 'f64', read };
}
