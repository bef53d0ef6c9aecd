import type { Model } from '../../ir/model.js';
import { wraps } from '../../ir/reach.js';
import { AXES, AXIS_NAMES, type Vector } from '../../ir/space.js';
import { wrapped } from '../plain/fold.js';

export const POINT_GROUP: Vector = [64, 1, 1];

/**
 * Declares a cell from a table, and tells whether it lies in the region. That may overhang a wrapped
 * axis, so there the cell is its first image that is not below the region.
 */
export function printListedCell(
  model: Model,
  prefix: string,
  listed: (axis: number) => string,
): { lines: string[]; isInside: string } {
  const lines = AXES.map((axis) => {
    const name = AXIS_NAMES[axis];
    const place = wraps(model, axis)
      ? `low_${name} + ${wrapped(`(${listed(axis)} - low_${name})`, axis)}`
      : listed(axis);
    return `const int ${prefix}${name} = ${place};`;
  });
  const tests = AXIS_NAMES.map(
    (name) => `${prefix}${name} >= low_${name} && ${prefix}${name} < high_${name}`,
  );
  return { lines, isInside: tests.join(' && ') };
}
