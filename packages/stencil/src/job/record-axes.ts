/** Where and when a record was taken, for the outputs that can say so. */
import { type Geometry, lengthUnitOf, type RecordOptions } from '@halocline/grid';
import { isSteady, type Clock } from '../ir/clock.js';
import { evaluate } from '../ir/graph/evaluate.js';
import { nodesOf } from '../ir/graph/walk.js';
import type { Model } from '../ir/model.js';
import { range } from '../ir/space.js';
import type { Batch } from './batch/members.js';

/** A probe's points in the grid's coordinates, or in cells if it has no spacing. */
function pointsOf(model: Model, name: string, geometry: Geometry): Partial<RecordOptions> {
  const probe = model.probes.find((candidate) => candidate.name === name);
  if (!probe) return {};
  const axes = ([0, 1, 2] as const).slice(0, model.rank);
  const { spacing = [], origin, direction = [1, 0, 0, 0, 1, 0, 0, 0, 1] } = geometry;
  const { count, places } = probe.points;
  const cells = range(count).map((point) => axes.map((axis) => places[3 * point + axis]!));
  if (!axes.every((axis) => spacing[axis])) return { points: cells, unit: 'cells' };
  const { shape, padding, reversed } = model;
  const points = cells.map((at) => {
    const distances = axes.map((axis) => {
      const last = shape[axis] - padding.low[axis] - padding.high[axis] - 1;
      return (reversed.includes('xyz'[axis]!) ? last - at[axis]! : at[axis]!) * spacing[axis]!;
    });
    return axes.map((row) =>
      distances.reduce(
        (sum, far, axis) => sum + far * direction[3 * row + axis]!,
        origin?.[row] ?? 0,
      ),
    );
  });
  return { points, unit: lengthUnitOf(geometry) };
}

function steadyStepOf(clock: Clock, varied: readonly string[]): number {
  const isVaried = nodesOf('param', clock.step ? [clock.step] : []).some(({ name }) =>
    varied.includes(name),
  );
  return isSteady(clock) && !isVaried ? Number(evaluate(clock.step!)) : NaN;
}

/** All that describes a record but its steps. The time of a step is a fixed `time.step`, or else the param `dt`. */
export function recordAxes(
  { model, varied }: Batch,
  name: string,
  geometry: Geometry,
): Omit<RecordOptions, 'steps'> {
  const stated = varied.includes('dt') ? NaN : Number(model.identity['params.dt']);
  const dt = model.clock ? steadyStepOf(model.clock, varied) : stated;
  return { ...pointsOf(model, name, geometry), timeStep: dt > 0 ? dt : undefined };
}
