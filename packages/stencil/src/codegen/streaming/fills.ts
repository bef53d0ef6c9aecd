/**
 * What a ring holds beyond the grid, or a load finds there. Where that is a rule's image, a read needs one select at most.
 * A shared term gains most, since it is computed beyond the faces too, and takes a select for each depth there.
 */
import { valueOf } from '../../ir/graph/build.js';
import { nodesOf } from '../../ir/graph/walk.js';
import {
  bytesOf,
  cellTypeOf,
  expressionOf,
  type FaceRule,
  type Faces,
  type Field,
  type Model,
} from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, chained, type Axis } from '../../ir/space.js';
import type { Pass } from '../../plan/pass.js';
import { isTerm, overhangOf, overhangOfResults } from '../../plan/shared-terms.js';
import { sizeName } from '../expression.js';

export type Fill = 'zero' | 'nearest' | 'reflect' | 'mirror';

/** For the two faces of each axis. Undefined where anything may lie there. */
export type Fills = readonly (readonly [low: Fill, high: Fill] | undefined)[];

export const MOST_COPIED_BYTES = 16;
const LEAST_COPIED_BYTES = 4;
/** A block's rows start at a multiple of this many cells. */
const ALIGNED_CELLS = 4;

/** The cells in one copy. */
export const granuleOf = (field: Field): number =>
  Math.min(ALIGNED_CELLS, MOST_COPIED_BYTES / bytesOf(cellTypeOf(field)));

/** What a rule starts from. `odd`, say, then negates it. */
function fillOf({ rule }: FaceRule): Fill {
  if (rule === 'value') return 'zero';
  if (rule === 'reflect' || rule === 'odd') return 'reflect';
  return rule === 'mirror' || rule === 'odd-mirror' ? 'mirror' : 'nearest';
}

/** Whether its fill is all that it asks for. */
function isPlain(face: FaceRule): boolean {
  if (face.rule === 'value') return Object.is(Number(valueOf(face.value)), 0);
  return face.rule === 'reflect' ? !face.rise : !face.rule.startsWith('odd');
}

function fillsWhere(
  model: Model,
  pass: Pass,
  field: Field,
  can: (axis: Axis, faces: Faces) => boolean,
): Fills {
  if (isTerm(field)) return [];
  const { low, high } = chained(pass.reach, overhangOfResults(pass));
  return AXES.slice(0, model.rank).map((axis) => {
    const faces = field.boundary[axis];
    const foldsOnce = model.shape[axis] > Math.max(low[axis], high[axis]);
    const fits = foldsOnce || faces.every(({ rule }) => rule === 'value');
    return fits && !wraps(model, axis) && can(axis, faces)
      ? [fillOf(faces[0]), fillOf(faces[1])]
      : undefined;
  });
}

/** Without shared terms, selects cost little, and only those that vanish for nothing are spared. */
export function fillsOfRing(model: Model, pass: Pass, field: Field): Fills {
  const hasTerms = pass.stages.some(overhangOf);
  const copiesCells = hasTerms && bytesOf(cellTypeOf(field)) >= LEAST_COPIED_BYTES;
  return fillsWhere(model, pass, field, (axis, faces) => {
    // Along x, all but whole granules of zeros take copies of single cells.
    const isWhole =
      model.shape[0] % granuleOf(field) === 0 && faces.every(({ rule }) => rule === 'value');
    const isFree = faces.every((face) => isPlain(face) && face.rule !== 'fixed');
    return (hasTerms || isFree) && (axis > 0 || copiesCells || isWhole);
  });
}

/**
 * With no ring, a load can take another row or plane, or another column if it is of one cell. It gives no zeros.
 * Only with shared terms do tiles reach beyond the faces.
 */
export function fillsOfLoads(model: Model, pass: Pass, field: Field, width: number): Fills {
  if (field.packing || !pass.stages.some(overhangOf)) return [];
  const loaded = (fill: Fill): Fill => (fill === 'zero' ? 'nearest' : fill);
  return fillsWhere(model, pass, field, (axis) => axis > 0 || width === 1).map(
    (faces) => faces && [loaded(faces[0]), loaded(faces[1])],
  );
}

/** By axis and side: where the fills are what the rules of `reader` start from. */
export function heldFacesOf(fills: Fills, reader: Field): boolean[][] {
  return AXES.map((axis) => {
    // Rules apply along x, then y, then z, so at a corner this one overrides those, or moves their place.
    const earlier = reader.boundary.slice(0, axis).flat();
    const goesByPlace = nodesOf('place', earlier.flatMap(expressionOf)).length > 0;
    return reader.boundary[axis].map(
      (face, side) =>
        fills[axis]?.[side] === fillOf(face) &&
        (face.rule === 'value' ? [face, ...earlier].every(isPlain) : !goesByPlace),
    );
  });
}

/** The place whose cell stands for another, and the tests of which any makes that zero instead. */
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
