/** Where a read past a face lands: index arithmetic along one axis, done at run time. */
import type { FaceRule, Faces } from '../../ir/model.js';
import { AXIS_NAMES, type Axis } from '../../ir/space.js';
import { plus, spellOffset } from '../places.js';
import type { Statements } from './statements.js';

/** A face that a read may pass. */
export interface Crossing {
  readonly face: FaceRule;
  /** A `bool`: whether it does. */
  readonly isOutside: string;
  /** The outside cell's place along the axis. */
  readonly place: string;
}

export interface Fold {
  /** The place in the grid that is loaded. */
  readonly place: string;
  /** In the order met. A reach past the grid's size bounces from face to face. */
  readonly crossings: readonly Crossing[];
}

export interface AxisRead {
  readonly axis: Axis;
  readonly size: number;
  readonly faces: Faces;
  /** The reading cell's place in the grid. */
  readonly from: string;
  readonly distance: number;
}

export function shifted(place: string, distance: number): string {
  return distance === 0 ? place : `(${plus(place, distance)})`;
}

export function wrapped(place: string, size: number): string {
  return `(${place} % ${size} + ${size}) % ${size}`;
}

/**
 * How much nearer a cell's image lies to the face than the cell itself, or undefined where every
 * outside cell lands on the edge. An axis of one cell has nothing else to mirror.
 */
function mirrorGap({ rule }: FaceRule, size: number): number | undefined {
  if (rule === 'reflect' || rule === 'odd') return 1;
  return (rule === 'mirror' || rule === 'odd-mirror') && size > 1 ? 0 : undefined;
}

export function printFold(statements: Statements, read: AxisRead): Fold {
  const { axis, size, faces, from, distance } = read;
  const name = `${AXIS_NAMES[axis]}_${spellOffset(distance)}`;
  let place = shifted(from, distance);
  if (distance === 0) return { place, crossings: [] };
  if (faces[0].rule === 'wrap') return { place: `(${wrapped(place, size)})`, crossings: [] };

  const crossings: Crossing[] = [];
  let isLow = distance < 0;
  // The furthest that any cell's read can lie beyond the face that it is heading for.
  for (let excess = Math.abs(distance); excess > 0; isLow = !isLow) {
    const face = faces[isLow ? 0 : 1];
    const gap = mirrorGap(face, size);
    const edge = isLow ? 0 : size - 1;
    const image = gap === undefined ? edge : `${2 * edge + (isLow ? -gap : gap)} - ${place}`;
    const test = `${place} ${isLow ? '<' : '>'} ${edge}`;
    const isOutside = statements.define('bool', test, `${name}_outside`);
    crossings.push({ face, isOutside, place });
    place = statements.define('i32', `${isOutside} ? ${image} : ${place}`, name);
    excess = gap === undefined ? 0 : excess - gap - (size - 1);
  }
  return { place, crossings };
}
