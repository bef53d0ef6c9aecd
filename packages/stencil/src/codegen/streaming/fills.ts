/**
 * What a ring holds beyond the grid. Where that is just what a field's rule says, a read needs no select.
 * A shared term gains most, since it is computed beyond the faces too, and takes a select for each depth there.
 */
import { valueOf } from '../../ir/graph/build.js';
import { bytesOf, cellTypeOf, type FaceRule, type Field, type Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, type Axis } from '../../ir/space.js';
import type { Pass } from '../../plan/pass.js';
import { overhangOf } from '../../plan/shared-terms.js';
import { sizeName } from '../expression.js';

export type Fill = 'zero' | 'nearest' | 'reflect' | 'mirror';

/** For the two faces of each axis. Undefined where a ring may hold anything. */
export type Fills = readonly (readonly [low: Fill, high: Fill] | undefined)[];

export const MOST_COPIED_BYTES = 16;
const LEAST_COPIED_BYTES = 4;
/** A block's rows start at a multiple of this many cells. */
const ALIGNED_CELLS = 4;

/** The cells in one copy. */
export const granuleOf = (field: Field): number =>
  Math.min(ALIGNED_CELLS, MOST_COPIED_BYTES / bytesOf(cellTypeOf(field)));

function fillOf(face: FaceRule): Fill | undefined {
  if (face.rule === 'value') return Object.is(Number(valueOf(face.value)), 0) ? 'zero' : undefined;
  if (face.rule === 'reflect') return face.rise ? undefined : face.rule;
  return face.rule === 'nearest' || face.rule === 'mirror' ? face.rule : undefined;
}

export function fillsOf(model: Model, pass: Pass, field: Field): Fills {
  // Along x, all but whole granules of zeros take copies of single cells, which only shared terms repay.
  const copiesCells =
    pass.stages.some(overhangOf) && bytesOf(cellTypeOf(field)) >= LEAST_COPIED_BYTES;
  return AXES.slice(0, model.rank).map((axis) => {
    const [size, [low, high]] = [model.shape[axis], field.boundary[axis].map(fillOf)];
    if (!low || !high || wraps(model, axis)) return undefined;
    const isZero = low === 'zero' && high === 'zero';
    const foldsOnce = size > Math.max(pass.reach.low[axis], pass.reach.high[axis]);
    const canCopy = axis > 0 || copiesCells || (isZero && size % granuleOf(field) === 0);
    return canCopy && (isZero || foldsOnce) ? [low, high] : undefined;
  });
}

/** Without a ring, a load clamps its row and its plane. Only a shared term's tiles reach beyond the faces. */
export const fillsOfLoads = (model: Model, { packing }: Field): Fills =>
  AXES.map((axis) =>
    axis === 0 || packing || wraps(model, axis) ? undefined : ['nearest', 'nearest'],
  );

/** The axes along which a ring already holds what the rules of `reader` say. */
export function settledAxes(fills: Fills, { boundary }: Field): Axis[] {
  // Rules apply along x, then y, then z. A ring knows nothing of what the others would make of a corner.
  const isPlain = (faces: readonly FaceRule[]): boolean =>
    faces.every((face) => fillOf(face) || face.rule === 'wrap' || face.rule === 'fixed');
  return AXES.filter(
    (axis) =>
      boundary.slice(0, axis).every(isPlain) &&
      fills[axis]?.every((fill, side) => fill === fillOf(boundary[axis][side]!)),
  );
}

/** The place whose cell a ring holds for another, and the tests of which any makes it hold zero instead. */
export function printImage(
  fills: Fills,
  axis: Axis,
  place: string,
): { image: string; zeros: string[] } {
  const [[low, high] = [], size] = [fills[axis], sizeName(axis)];
  const [below, above] = [`${place} < 0`, `${place} >= ${size}`];
  // Whoever indexes with it clamps, which serves for `nearest`.
  const folds = [
    ...(low === 'reflect' || low === 'mirror'
      ? [`${below} ? ${-Number(low === 'reflect')} - (${place}) : `]
      : []),
    ...(high === 'reflect' || high === 'mirror'
      ? [`${above} ? 2 * ${size} - ${high === 'reflect' ? 1 : 2} - (${place}) : `]
      : []),
  ];
  return {
    image: folds.length > 0 ? `(${folds.join('')}${place})` : place,
    zeros: [...(low === 'zero' ? [below] : []), ...(high === 'zero' ? [above] : [])],
  };
}
