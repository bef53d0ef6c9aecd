import { type Box, cellCount, denseLayout, type Layout, slabsOf } from './box.js';
import { copyRegion, type Region } from './copy.js';
import { allocateCells, type CellArray, elementTypeOf } from './element-type.js';
import type { Grid, ReadableGrid, WritableGrid } from './grid.js';
import { checkedRegion, regionWithin } from './region.js';
import { axesOf, type ViewOf } from './views.js';

const SLAB_CELLS = 2 ** 20;

interface MirroredPart {
  /** Where the part lies in the grid behind the view. */
  readonly place: Box;
  /** Room for its cells in that grid's order, laid out in the view's. */
  readonly stored: Region;
  readonly given: Region;
}

/** A view whose cells run backwards along the axes with these letters. Its metadata is unchanged. */
export function reverseAxes<Source extends Grid>(grid: Source, letters = ''): ViewOf<Source> {
  const isReversed = [...axesOf(grid)].map((letter) => letters.includes(letter));
  if (!isReversed.includes(true)) return grid as unknown as ViewOf<Source>;

  function* mirroredParts(box: Box, cells: CellArray, layout?: Layout): Generator<MirroredPart> {
    const whole = checkedRegion(grid, box, cells, layout);
    const room = allocateCells(elementTypeOf(cells), Math.min(SLAB_CELLS, cellCount(box.size)));
    for (const part of slabsOf(box, SLAB_CELLS)) {
      const { size } = part;
      const origin = part.origin.map((start, axis) =>
        isReversed[axis] ? grid.shape[axis]! - start - size[axis]! : start,
      );
      const last = size.map((length, axis) => (isReversed[axis] ? length - 1 : 0));
      const { offset, strides } = denseLayout(size, last);
      const backwards = strides.map((stride, axis) => (isReversed[axis] ? -stride : stride));
      const stored = { cells: room, layout: { offset, strides: backwards } };
      yield { place: { origin, size }, stored, given: regionWithin(whole, box, part) };
    }
  }

  const source = grid as Partial<ReadableGrid & WritableGrid>;
  const read: ReadableGrid['read'] = async (...region) => {
    for (const { place, stored, given } of mirroredParts(...region)) {
      await source.read!(place, stored.cells);
      copyRegion(place.size, stored, given);
    }
  };
  const write: WritableGrid['write'] = async (...region) => {
    for (const { place, stored, given } of mirroredParts(...region)) {
      copyRegion(place.size, given, stored);
      await source.write!(place, stored.cells);
    }
  };
  const { name, shape, type, metadata, tile } = grid;
  const access = { ...(source.read && { read }), ...(source.write && { write }) };
  return { name, shape, type, metadata, ...(tile && { tile }), ...access } as ViewOf<Source>;
}
