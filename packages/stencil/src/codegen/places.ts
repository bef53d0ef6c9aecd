/** Source text for places in the grid and in a block, as the tiled schedules need it. */
import { sizeName } from './expression.js';
import { HELD_LOW, isStoredTerm } from './signature.js';
import type { Model } from '../ir/model.js';
import { wraps } from '../ir/reach.js';
import { AXES, AXIS_NAMES, type Axis } from '../ir/space.js';

/** An offset as part of a name: `m2` for −2. */
export const spellOffset = (offset: number): string => (offset < 0 ? `m${-offset}` : `${offset}`);

export const plus = (base: string, offset: number): string =>
  offset === 0 ? base : `${base} ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`;

/** The place in the grid of a place that may overhang it. */
export function printPlace(model: Model, axis: Axis, place: string): string {
  return wraps(model, axis) ? `wrapped(${place}, ${sizeName(axis)})` : place;
}

/** The place in the grid at which the block holds a place. Any will do where it holds none. */
export function printHeldPlace(
  model: Model,
  axis: Axis,
  place: string,
  low: string = HELD_LOW[axis],
): string {
  const high = `held_high_${AXIS_NAMES[axis]}`;
  return wraps(model, axis)
    ? `held_wrapped(${place}, ${low}, ${high}, ${sizeName(axis)})`
    : `clamp(${place}, ${low}, ${high} - 1)`;
}

/** Likewise its index along that axis of the block. */
export function printHeld(model: Model, axis: Axis, place: string, low?: string): string {
  return `(${printHeldPlace(model, axis, place, low)} - origin_${AXIS_NAMES[axis]})`;
}

/** Likewise in a field's own layout. */
export function printHeldOf(
  model: Model,
  field: number,
  axis: Axis,
  place: string,
  low?: string,
): string {
  if (!isStoredTerm(model, field)) return printHeld(model, axis, place, low);
  const [origin, high] = ['origin', 'held_high'].map((name) => `terms_${name}_${AXIS_NAMES[axis]}`);
  return `(clamp(${place}, ${origin}, ${high} - 1) - ${origin})`;
}

export function printWrapFunctions(model: Model): string[] {
  if (!AXES.some((axis) => wraps(model, axis))) return [];
  return [
    'int wrapped(int place, int size) {',
    '  const int remainder = place % size;',
    '  return remainder < 0 ? remainder + size : remainder;',
    '}',
    '',
    'int held_wrapped(int place, int low, int high, int size) {',
    '  return place >= low && place < high ? place : clamp(wrapped(place, size), low, high - 1);',
    '}',
    '',
  ];
}
