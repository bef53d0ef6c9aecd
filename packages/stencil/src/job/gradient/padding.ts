/** Between a user's array and a model's padded grid, on the way back. */
import type { CellArray } from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import { volumeOf } from '../../ir/region.js';
import { AXIS_NAMES, perAxis, range } from '../../ir/space.js';

type Grid = Pick<Model, 'shape' | 'padding' | 'reversed'>;

/** Visits each row of the padded grid, with the user's row that is nearest to it. */
function forEachRow(
  model: Grid,
  visit: (padded: number, own: number, columns: readonly number[], isInside: boolean) => void,
): void {
  const { shape, padding, reversed } = model;
  const inner = perAxis((axis) => shape[axis] - padding.low[axis] - padding.high[axis]);
  const nearest = perAxis((axis) =>
    range(shape[axis]).map((at) => {
      const cell = Math.max(0, Math.min(at - padding.low[axis], inner[axis] - 1));
      return reversed.includes(AXIS_NAMES[axis]) ? inner[axis] - 1 - cell : cell;
    }),
  );
  const isWithin = (axis: 1 | 2, at: number): boolean =>
    at >= padding.low[axis] && at < shape[axis] - padding.high[axis];
  nearest[2].forEach((plane, z) =>
    nearest[1].forEach((row, y) =>
      visit(
        (z * shape[1] + y) * shape[0],
        (plane * inner[1] + row) * inner[0],
        nearest[0],
        isWithin(1, y) && isWithin(2, z),
      ),
    ),
  );
}

/** The transpose of leaving the padding out of an output: it gets zeros. */
export function withZeroPadding(model: Model, cells: ArrayLike<number>, scale: number): CellArray {
  const { shape, padding, real } = model;
  const padded = new (real === 'f64' ? Float64Array : Float32Array)(volumeOf(shape));
  forEachRow(model, (to, from, columns, isInside) => {
    for (let x = padding.low[0]; isInside && x < shape[0] - padding.high[0]; x++)
      padded[to + x] = scale * cells[from + columns[x]!]!;
  });
  return padded;
}

/** The transpose of filling the padding from the nearest cell: that cell takes its share. */
export function addFolded(model: Grid, padded: CellArray, scale: number, sums: Float64Array): void {
  if (padded.length === sums.length && !model.reversed) {
    for (let cell = 0; cell < sums.length; cell++) sums[cell]! += scale * padded[cell]!;
    return;
  }
  forEachRow(model, (from, to, columns) => {
    for (let x = 0; x < columns.length; x++) sums[to + columns[x]!]! += scale * padded[from + x]!;
  });
}
