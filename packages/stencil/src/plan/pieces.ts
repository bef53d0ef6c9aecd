/** The pieces of a region that a relay takes one after another, and the memory for their terms. */
import { bytesOfFields } from '../ir/reach.js';
import { GRAIN, translate, volumeOf, wholeRegion } from '../ir/region.js';
import {
  AXES,
  perAxis,
  roundDown,
  roundUp,
  sizeOf,
  withComponent,
  type Reach,
  type Region,
  type Vector,
} from '../ir/space.js';
import { cutBySize, partsOf, quotientOf } from './cuts.js';
import { layoutOf, MAX_BLOCK_CELLS, memberPitchOf, type Layout } from './layout.js';
import type { Relay } from './stored-terms.js';

/** A piece with an apron, and then in whole sectors along x. It may reach beyond the grid. */
export function withApron({ low, high }: Region, apron: Reach): Region {
  return {
    low: perAxis((axis) => roundDown(low[axis] - apron.low[axis], GRAIN[axis])),
    high: perAxis((axis) => roundUp(high[axis] + apron.high[axis], GRAIN[axis])),
  };
}

/** How a piece's terms lie in their buffers. */
export const termLayoutOf = ({ apron }: Relay, piece: Region): Layout =>
  layoutOf(withApron(piece, apron));

/** Any term's buffer starts at a multiple of this many cells, which suits every device. */
const CELLS_APART = 1024;

/** A row's padding depends on where it starts, so a piece's is taken to be this much wider. */
const SPARE_COLUMNS = 32;

/** In each term's buffer, wherever the piece lies. */
function cellsFor(relay: Relay, size: Vector): number {
  const widened = wholeRegion(withComponent(size, 0, size[0] + SPARE_COLUMNS));
  return roundUp(relay.model.members * memberPitchOf(termLayoutOf(relay, widened)), CELLS_APART);
}

const bytesPerCell = ({ model, terms }: Relay): number => bytesOfFields(model, terms);

/** Below this, a piece would be nearly all apron. */
const LEAST_PIECE: Vector = [16, 4, 4];

/** The bytes of the terms of the smallest piece, and of a whole region as one piece. */
export function termBytesOf(relay: Relay, size: Vector): { least: number; whole: number } {
  const least = perAxis((axis) => Math.min(relay.model.shape[axis], LEAST_PIECE[axis]));
  return {
    least: cellsFor(relay, least) * bytesPerCell(relay),
    whole: cellsFor(relay, size) * bytesPerCell(relay),
  };
}

/** The cells that each term has in so many bytes. */
export const termCellsIn = (relay: Relay, bytes: number): number =>
  roundDown(Math.min(Math.floor(bytes / bytesPerCell(relay)), MAX_BLOCK_CELLS), CELLS_APART);

/** Rows are kept this many times as long as a piece is high or deep, since tiles are that shape. */
const ELONGATION: Vector = [8, 1, 1];

/** Of like pieces, as few as fit the bytes, or else of the smallest. */
export function pieceSizeOf(relay: Relay, whole: Vector, bytes: number): Vector {
  const cells = termCellsIn(relay, bytes);
  let size = whole;
  while (cellsFor(relay, size) > cells) {
    const [axis] = AXES.filter((each) => size[each] > LEAST_PIECE[each]).sort(
      (a, b) => size[b] / ELONGATION[b] - size[a] / ELONGATION[a] || b - a,
    );
    if (axis === undefined) break;
    const count = Math.ceil(whole[axis] / (size[axis] - GRAIN[axis]));
    const even = roundUp(whole[axis] / count, GRAIN[axis]);
    size = withComponent(size, axis, Math.min(even, roundDown(size[axis] - 1, GRAIN[axis])));
  }
  return size;
}

export const pieceCountOf = (whole: Vector, piece: Vector): number =>
  volumeOf(quotientOf(whole, piece));

export function piecesOf(relay: Relay, region: Region, bytes: number): Region[] {
  const whole = sizeOf(region);
  return partsOf(cutBySize(whole, pieceSizeOf(relay, whole, bytes))).map((part) =>
    translate(part.region, region.low),
  );
}
