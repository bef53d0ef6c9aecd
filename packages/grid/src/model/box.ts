/** A grid's size along each axis, x first. x varies fastest in memory. */
export type Shape = readonly number[];

/** A rectangular region of a grid. Both lists are x first. */
export interface Box {
  readonly origin: readonly number[];
  readonly size: Shape;
}

/**
 * Where a box's cells lie in a typed array: cell (i, j, k) of the box is at
 * `offset + i * strides[0] + j * strides[1] + k * strides[2]`.
 */
export interface Layout {
  readonly offset: number;
  readonly strides: readonly number[];
}

/** The number of cells in a shape. */
export function cellCount(shape: Shape): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** The box that covers a whole grid. */
export function wholeBox(shape: Shape): Box {
  return { origin: shape.map(() => 0), size: shape };
}

/**
 * The layout of a box that starts at `origin` (default: the first cell) in an array that holds
 * all cells of `shape` with no gaps.
 */
export function denseLayout(shape: Shape, origin: readonly number[] = []): Layout {
  const strides = shape.map((_, axis) => cellCount(shape.slice(0, axis)));
  return shiftLayout({ offset: 0, strides }, origin);
}

/** The layout of a box that starts `distance` cells further on. */
export function shiftLayout({ offset, strides }: Layout, distance: readonly number[]): Layout {
  const shift = distance.reduce((sum, cells, axis) => sum + cells * (strides[axis] ?? 0), 0);
  return { offset: offset + shift, strides };
}

/** Where `inner` starts, counted from the start of `outer`. */
export function originWithin(outer: Box, inner: Box): number[] {
  return inner.origin.map((start, axis) => start - outer.origin[axis]!);
}

/** Whether a layout holds a box's cells in order, with no gaps. */
export function isDense(size: Shape, { strides }: Layout): boolean {
  return denseLayout(size).strides.every(
    (stride, axis) => size[axis] === 1 || strides[axis] === stride,
  );
}

/** A shape as users write it: `256x256x128`. */
export function formatShape(shape: Shape): string {
  return shape.join('x');
}

/** One tile of a regular tiling, and the part of a box that falls in it. */
export interface Tile {
  readonly index: readonly number[];
  /** The whole tile, which may reach past the grid. */
  readonly bounds: Box;
  readonly part: Box;
}

/** The tiles of size `tile`, anchored at the grid's first cell, that a box touches; x first. */
export function* tilesOf(box: Box, tile: Shape): Generator<Tile> {
  if (cellCount(box.size) === 0) return;
  const end = box.origin.map((start, axis) => start + box.size[axis]!);
  const first = box.origin.map((start, axis) => Math.floor(start / tile[axis]!));
  const counts = end.map((stop, axis) => Math.ceil(stop / tile[axis]!) - first[axis]!);
  for (let ordinal = 0; ordinal < cellCount(counts); ordinal++) {
    const index = positionOf(ordinal, counts).map((step, axis) => first[axis]! + step);
    const start = index.map((place, axis) => place * tile[axis]!);
    const origin = start.map((from, axis) => Math.max(from, box.origin[axis]!));
    const size = start.map(
      (from, axis) => Math.min(from + tile[axis]!, end[axis]!) - origin[axis]!,
    );
    yield { index, bounds: { origin: start, size: tile }, part: { origin, size } };
  }
}

/** The largest shape of at most `maxCells` cells that takes whole rows, then whole planes. */
export function slabShape(shape: Shape, maxCells: number): number[] {
  let room = maxCells;
  return shape.map((length) => {
    const taken = Math.max(1, Math.min(length, room));
    room = Math.floor(room / taken);
    return taken;
  });
}

/** Cuts a box into parts of at most `size`, starting at its own first cell. */
export function* partsOf(box: Box, size: Shape): Generator<Box> {
  for (const { part } of tilesOf(wholeBox(box.size), size)) {
    yield { origin: part.origin.map((start, axis) => start + box.origin[axis]!), size: part.size };
  }
}

/**
 * Cuts a box, in memory order, into slabs of at most `maxCells` cells.
 *
 * @param tile A grid's `tile`. The slabs then finish with each tile before they go on to the next.
 */
export function* slabsOf(box: Box, maxCells: number, tile?: Shape): Generator<Box> {
  if (!tile) return yield* partsOf(box, slabShape(box.size, maxCells));
  const counts = tile.map((size, axis) => Math.ceil((box.origin[axis]! + box.size[axis]!) / size));
  const together = slabShape(counts, Math.floor(maxCells / cellCount(tile)));
  const group = tile.map((size, axis) => size * together[axis]!);
  for (const { part } of tilesOf(box, group)) yield* slabsOf(part, maxCells);
}

/** The coordinates of the cell that is `ordinal`-th in memory order. */
export function positionOf(ordinal: number, shape: Shape): number[] {
  let rest = ordinal;
  return shape.map((length) => {
    const place = rest % length;
    rest = Math.floor(rest / length);
    return place;
  });
}
