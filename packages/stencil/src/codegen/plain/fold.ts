/** Where a read past a face lands: index arithmetic along one axis, done at run time. */
import type { FaceRule, Faces } from '../../ir/model.js';
import type { Axis } from '../../ir/space.js';
import { sizeName } from '../expression.js';
import { plus } from '../places.js';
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
  /** The place that is read, which may lie outside the grid. */
  readonly target: string;
  /** How far beyond the low face it may lie, and beyond the high one. */
  readonly excess: readonly [low: number, high: number];
  /** For the values that are declared. */
  readonly name: string;
}

export function shifted(place: string, distance: number): string {
  return distance === 0 ? place : `(${plus(place, distance)})`;
}

export function wrapped(place: string, axis: Axis): string {
  return `(${place} % ${sizeName(axis)} + ${sizeName(axis)}) % ${sizeName(axis)}`;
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
  const { axis, size, faces, name } = read;
  const excess = [...read.excess];
  const crossings: Crossing[] = [];
  let place = read.target;
  if (!excess.some(Boolean)) return { place, crossings };
  if (faces[0].rule === 'wrap') return { place: `(${wrapped(place, axis)})`, crossings };

  const end = sizeName(axis);
  for (let side = 0; excess.some((cells) => cells > 0); side = 1 - side) {
    if (excess[side]! <= 0) continue;
    const face = faces[side]!;
    const gap = mirrorGap(face, size);
    const edge = side === 0 ? '0' : `${end} - 1`;
    const pivot = side === 0 ? -(gap ?? 0) : plus(`2 * ${end}`, (gap ?? 0) - 2);
    const image = gap === undefined ? edge : `${pivot} - ${place}`;
    const test = `${place} ${side === 0 ? '<' : '>'} ${edge}`;
    const isOutside = statements.define('bool', test, `${name}_outside`);
    crossings.push({ face, isOutside, place });
    place = statements.define('i32', `${isOutside} ? ${image} : ${place}`, name);
    const bounce = gap === undefined ? 0 : excess[side]! - gap - (size - 1);
    [excess[side], excess[1 - side]] = [0, Math.max(excess[1 - side]!, bounce)];
  }
  return { place, crossings };
}
