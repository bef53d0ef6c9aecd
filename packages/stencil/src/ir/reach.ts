import type { Node, NodeOf } from './graph/node.js';
import { cellsIn } from './graph/walk.js';
import { volumeOf } from './region.js';
import { bytesOf, cellTypeOf, type FaceRule, type Field, type Model, type Probe } from './model.js';
import { chained, NO_REACH, perAxis, widest, type Axis, type Reach } from './space.js';

export function fieldAt(model: Model, index: number): Field {
  const field = model.fields[index];
  if (!field) throw new RangeError(`There is no field ${index}.`);
  return field;
}

/** For one cell, on average. */
export function bytesOfFields(model: Model, fields: readonly number[]): number {
  return fields.reduce((sum, index) => {
    const field = fieldAt(model, index);
    const share = field.packing ? field.packing.length / volumeOf(model.shape) : 1;
    return sum + share * bytesOf(cellTypeOf(field));
  }, 0);
}

/** Whether any field wraps along the axis, so that its two ends are neighbours. */
export function wraps(model: Model, axis: Axis): boolean {
  return model.fields.some((field) => field.boundary[axis][0].rule === 'wrap');
}

/** How far on the cell's other side a read lands at most, if a face at this distance folds it back. */
function foldedDistance({ rule }: FaceRule, distance: number): number {
  if (rule === 'mirror' || rule === 'odd-mirror') return distance;
  return rule === 'reflect' || rule === 'odd' ? distance - 1 : 0;
}

/** Of a read that stays inside the grid. */
export function reachOfOffset({ offset }: NodeOf<'read' | 'current'>): Reach {
  return {
    low: perAxis((axis) => Math.max(0, -offset[axis])),
    high: perAxis((axis) => Math.max(0, offset[axis])),
  };
}

export function reachOfRead(model: Model, read: NodeOf<'read' | 'current'>): Reach {
  const { boundary } = fieldAt(model, read.field);
  const { low, high } = reachOfOffset(read);
  return {
    low: perAxis((axis) => Math.max(low[axis], foldedDistance(boundary[axis][1], high[axis]))),
    high: perAxis((axis) => Math.max(high[axis], foldedDistance(boundary[axis][0], low[axis]))),
  };
}

/** From a point's anchor. */
export function reachOfProbe(model: Model, { points, value }: Probe): Reach {
  return chained(points.window, reachOf(model, [value]));
}

export function reachOf(model: Model, roots: Iterable<Node>): Reach {
  return cellsIn(roots)
    .map((read) => reachOfRead(model, read))
    .reduce(widest, NO_REACH);
}

/** The axis along which tiles march. A grid of one axis is a single row. */
export const marchAxis = (model: Model): 1 | 2 => (model.rank === 3 ? 2 : 1);
