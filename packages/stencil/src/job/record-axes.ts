/** Where and when a record was taken, for the outputs that can say so. */
import { type Geometry, lengthUnitOf, type RecordOptions } from '@halocline/grid';
import { isSteady } from '../ir/clock.js';
import { evaluate } from '../ir/graph/evaluate.js';
import type { Model } from '../ir/model.js';
import { range } from '../ir/space.js';
import type { Member } from './batch/members.js';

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

/** A fixed `time.step`, or else the param `dt`. */
function timeStepOf({ model: { clock, paramDt }, params }: Member): number {
  const step = clock ? isSteady(clock) && clock.step : paramDt;
  const varied = new Map(Object.entries(params));
  return step
    ? Number(evaluate(step, (node) => (node.kind === 'param' ? varied.get(node.name) : undefined)))
    : NaN;
}

/** All that describes some members' record but its steps. */
export function recordAxes(
  members: readonly Member[],
  name: string,
  geometry: Geometry,
): Omit<RecordOptions, 'steps'> {
  const [dt = NaN, ...others] = new Set(members.map(timeStepOf));
  const timeStep = dt > 0 && others.length === 0 ? dt : undefined;
  const models = new Set(members.map(({ model }) => model));
  const placed = new Map([...models].map((model) => [model, pointsOf(model, name, geometry)]));
  const first = placed.get(members[0]!.model)!;
  if (!first.points || models.size === 1) return { ...first, timeStep };
  return { ...first, points: members.flatMap(({ model }) => placed.get(model)!.points!), timeStep };
}
