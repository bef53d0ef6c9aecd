import {
  type Box,
  cellCount,
  denseLayout,
  type Layout,
  type Shape,
  shiftLayout,
} from '../model/box.js';
import type { Grid, WritableGrid } from '../model/grid.js';
import type { PictureOptions, RecordOptions } from '../model/options.js';
import { copyRegion } from '../model/copy.js';
import { checkedRegion } from '../model/region.js';
import { axesOf, spatialShape } from '../model/views.js';
import { type Coordinates, coordinatesOf, placeOf, recordCoordinates } from './coordinates.js';

/** One direction of a slice. */
export interface SliceAxis extends Coordinates {
  /** How many of the cells, evenly spaced, are kept. */
  readonly samples: number;
}

/** A plane through a grid, or the whole of a grid with one axis. */
export interface Slice {
  readonly caption: string;
  readonly across: SliceAxis;
  readonly up?: SliceAxis | undefined;
  /** Whether the second axis runs down the page. */
  readonly downwards: boolean;
  readonly values: Float64Array;
}

/** Every `steps[axis]`-th cell from `origin`, `counts[axis]` times along each axis. */
interface Lattice {
  readonly origin: readonly number[];
  readonly steps: readonly number[];
  readonly counts: Shape;
}

/** A picture has fewer pixels than this, so more samples along an axis would add little. */
const MAX_PLANE_SAMPLES = 2048;
const MAX_LINE_SAMPLES = 2 ** 20;

/** The axes that each slice shows. Axes of one cell are left out. */
function shownAxesOf(shape: Shape, slices: PictureOptions['slices']): number[][] {
  const long = [...shape.keys()].filter((axis) => shape[axis]! > 1);
  if (long.length < 3) return [long.length > 0 ? long : [0]];
  return slices === 'three'
    ? [
        [0, 1],
        [0, 2],
        [1, 2],
      ]
    : [[0, 1]];
}

/** The lattice through the middle of the grid, and the first member of any batch. */
function latticeOf(grid: Grid, shown: readonly number[]): Lattice {
  const rank = spatialShape(grid).length;
  const limit = shown.length > 1 ? MAX_PLANE_SAMPLES : MAX_LINE_SAMPLES;
  const steps = grid.shape.map((length) => Math.ceil(length / limit));
  return {
    steps,
    origin: grid.shape.map((length, axis) =>
      shown.includes(axis) || axis >= rank ? 0 : Math.floor(length / 2),
    ),
    counts: grid.shape.map((length, axis) =>
      shown.includes(axis) ? Math.ceil(length / steps[axis]!) : 1,
    ),
  };
}

function sliceOf(
  grid: Grid,
  shown: readonly number[],
  lattice: Lattice,
  values: Float64Array,
  record: RecordOptions | undefined,
): Slice {
  const letters = [...axesOf(grid)];
  const [across, up] = shown.map((axis) => ({
    ...(record && axis < 2 ? recordCoordinates(grid, axis, record) : coordinatesOf(grid, axis)),
    samples: lattice.counts[axis]!,
  }));
  const caption = letters
    .flatMap((_, axis) =>
      shown.includes(axis) || grid.shape[axis] === 1
        ? []
        : placeOf(grid, axis, lattice.origin[axis]!),
    )
    .join(', ');
  const { yDown, descending = '' } = grid.metadata;
  const downwards = !!record || !!yDown || descending.includes(letters[shown[1] ?? 0]!);
  return { caption, across: across!, up, downwards, values };
}

/** The lattice's points inside a box: how many, and where they lie in the box and in the lattice. */
function pointsIn(
  box: Box,
  layout: Layout,
  { origin, steps, counts }: Lattice,
): [Shape, Layout, Layout] {
  const pointsBefore = (cell: number, axis: number): number =>
    Math.min(counts[axis]!, Math.max(0, Math.ceil((cell - origin[axis]!) / steps[axis]!)));
  const first = box.origin.map(pointsBefore);
  const size = box.origin.map(
    (start, axis) => pointsBefore(start + box.size[axis]!, axis) - first[axis]!,
  );
  const firstCell = first.map(
    (point, axis) => origin[axis]! + point * steps[axis]! - box.origin[axis]!,
  );
  const strides = layout.strides.map((stride, axis) => stride * steps[axis]!);
  return [
    size,
    { offset: shiftLayout(layout, firstCell).offset, strides },
    denseLayout(counts, first),
  ];
}

/** A grid that keeps only what a picture shows. `values` holds all the slices, one after another. */
export function sampleSlices(
  { name, shape, type, metadata }: Grid,
  options: PictureOptions,
  record?: RecordOptions,
): { grid: WritableGrid; slices: Slice[]; values: Float64Array } {
  const grid = { name, shape, type, metadata };
  const shownAxes = shownAxesOf(spatialShape(grid), options.slices);
  const lattices = shownAxes.map((shown) => latticeOf(grid, shown));
  const startOf = (slice: number): number =>
    lattices.slice(0, slice).reduce((sum, { counts }) => sum + cellCount(counts), 0);
  const values = new Float64Array(startOf(lattices.length));
  const slices = lattices.map((lattice, slice) =>
    sliceOf(
      grid,
      shownAxes[slice]!,
      lattice,
      values.subarray(startOf(slice), startOf(slice + 1)),
      record,
    ),
  );
  const write: WritableGrid['write'] = async (box, cells, layout) => {
    const source = checkedRegion(grid, box, cells, layout);
    lattices.forEach((lattice, slice) => {
      const [size, from, to] = pointsIn(box, source.layout, lattice);
      copyRegion(size, { cells, layout: from }, { cells: slices[slice]!.values, layout: to });
    });
  };
  return { grid: { ...grid, write }, slices, values };
}
