import type { Node, NodeOf } from '../graph/node.js';
import { nodesOf } from '../graph/walk.js';
import { bytesOf, type FaceRule, type Field, type Model } from './model.js';
import { NO_REACH, perAxis, widest, type Axis, type Reach } from './space.js';

export function fieldAt(model: Model, index: number): Field {
  const field = model.fields[index];
  if (!field) throw new RangeError(`There is no field ${index}.`);
  return field;
}

/** For one cell. */
export function bytesOfFields(model: Model, fields: readonly number[]): number {
  return fields.reduce((sum, field) => sum + bytesOf(fieldAt(model, field).type), 0);
}

/** Whether any field wraps along the axis, so that its two ends are neighbours. */
export function wraps(model: Model, axis: Axis): boolean {
  return model.fields.some((field) => field.boundary[axis][0].rule === 'wrap');
}

const foldsBack = ({ rule }: FaceRule): boolean =>
  rule === 'reflect' || rule === 'mirror' || rule === 'odd' || rule === 'odd-mirror';

/** At a face that folds back, a read towards it lands on the cell's other side. */
export function reachOfRead(model: Model, { field, offset }: NodeOf<'read'>): Reach {
  const { boundary } = fieldAt(model, field);
  const towards = (axis: Axis, direction: number): number => {
    const distance = offset[axis] * direction;
    if (distance >= 0) return Math.abs(distance);
    return foldsBack(boundary[axis][offset[axis] < 0 ? 0 : 1]) ? -distance : 0;
  };
  return { low: perAxis((axis) => towards(axis, -1)), high: perAxis((axis) => towards(axis, 1)) };
}

export function reachOf(model: Model, roots: Iterable<Node>): Reach {
  return nodesOf('read', roots)
    .map((read) => reachOfRead(model, read))
    .reduce(widest, NO_REACH);
}
