/** What a work-group of the patches schedule holds and computes, and how groups cover a region. */
import type { Node } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Pass } from '../../plan/pass.js';
import { bytesOf, valueTypeOf, type Model, type Stage } from '../../ir/model.js';
import { fieldAt, reachOf, wraps } from '../../ir/reach.js';
import { AXES, perAxis, type Axis, type Reach, type Vector } from '../../ir/space.js';
import { resolveBoundaries } from '../boundaries.js';
import type { PatchesSchedule } from '../../plan/schedule.js';

/** What does not depend on the patch's size. */
export interface PatchWork {
  readonly model: Model;
  /** Each stage's new values, with their boundaries resolved. */
  readonly stages: readonly (readonly { readonly field: number; readonly value: Node }[])[];
  /** The fields that are read off their own cell, and so are kept in local memory. */
  readonly shared: readonly number[];
  /** Of a single read. Local memory has this much room around the patch. */
  readonly border: Reach;
}

export interface Patch extends PatchWork {
  readonly size: Vector;
  /** The axis along which a work-item has several cells. */
  readonly last: Axis;
  /** Cells at the patch's ends that only serve their neighbours. None where it spans the grid. */
  readonly margins: Reach;
  /** From one patch to the next. Not positive where the margins leave nothing. */
  readonly stride: Vector;
  readonly bordered: Vector;
  readonly localBytes: number;
}

export function patchWorkOf(model: Model, pass: Pass): PatchWork {
  // An update that no output depends on may need fields and tables that the kernel is not given.
  const needed = new Set(pass.versions.map(({ made }) => made?.value));
  const updatesOf = (stage: Stage): PatchWork['stages'][number] =>
    stage.updates
      .filter(
        ({ value }) => needed.has(value) || (value.kind === 'read' && !value.offset.some(Boolean)),
      )
      .map(({ field, value }) => ({ field, value: resolveBoundaries(model, { stage, value }) }));
  const stages = pass.stages.map(updatesOf);
  const values = stages.flat().map(({ value }) => value);
  const offCentre = nodesOf('read', values).filter(({ offset }) => offset.some(Boolean));
  return {
    model,
    stages,
    shared: [...new Set(offCentre.map(({ field }) => field))],
    border: reachOf(model, offCentre),
  };
}

export function patchOf(work: PatchWork, reach: Reach, { group, cells }: PatchesSchedule): Patch {
  const { model, border, shared } = work;
  const last = AXES[model.rank - 1]!;
  const size = perAxis((axis) => group[axis] * (axis === last ? cells : 1));
  const marginsOf = (side: 'low' | 'high'): Vector =>
    perAxis((axis) => (spansGrid({ size, model }, axis) ? 0 : reach[side][axis]));
  const margins = { low: marginsOf('low'), high: marginsOf('high') };
  const bordered = perAxis((axis) => border.low[axis] + size[axis] + border.high[axis]);
  const bytesPerCell = shared.reduce(
    (sum, field) => sum + bytesOf(valueTypeOf(fieldAt(model, field).type)),
    0,
  );
  return {
    ...work,
    size,
    last,
    margins,
    stride: perAxis((axis) => size[axis] - margins.low[axis] - margins.high[axis]),
    bordered,
    localBytes: bytesPerCell * bordered[0] * bordered[1] * bordered[2],
  };
}

export const spansGrid = ({ size, model }: Pick<Patch, 'size' | 'model'>, axis: Axis): boolean =>
  size[axis] >= model.shape[axis] && !wraps(model, axis);

export function patchCounts({ stride }: Patch, extent: Vector): Vector {
  return perAxis((axis) => Math.ceil(extent[axis] / stride[axis]));
}
