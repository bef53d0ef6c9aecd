import { operation, place } from '../../../ir/graph/build.js';
import { isOperation, operand } from '../../../ir/graph/node.js';
import type { Field, Probe } from '../../../ir/model.js';
import { boundsOf, type PointSet } from '../../../ir/points.js';
import { AXES, type Vector } from '../../../ir/space.js';
import type { ProbeDefinition } from '../../file/definition.js';
import { int } from '../../lower/cells.js';
import { both } from '../../lower/operators.js';
import type { Extent } from '../audit.js';
import type { Context } from '../context.js';
import type { Places } from './places.js';
import { pointSetOf } from './weights.js';

/** The box around some points' cells. */
export function extentOf(points: PointSet, shape: Vector): Extent {
  const { first, last } = boundsOf(points);
  const tests = AXES.flatMap((axis) => {
    const [low, high] = [
      first[axis] - points.window.low[axis],
      last[axis] + points.window.high[axis],
    ];
    if (low < 0 || high >= shape[axis]) return [];
    return [
      operation('lessEqual', int(low), place(axis)),
      operation('lessEqual', place(axis), int(high)),
    ];
  });
  const where = tests.length > 0 ? tests.reduce(both) : undefined;
  return { ...(where && { where }), isLoose: points.count > 1 || tests.length < 2 * AXES.length };
}

export function probeOf(
  context: Context,
  places: Places,
  fields: readonly Field[],
  name: string,
  stated: ProbeDefinition,
): Probe {
  const { shape, padding } = context;
  const site = context.site.at('probes', name);
  if (name === 'monitors') {
    throw site.keyError('an output called monitors holds the monitors', 'Rename the probe.');
  }
  const scope = context.withFields(context.cellScope('a probe', 'at times'));
  const value = context.realValue(scope, stated.value, site.at('value'));
  // Only a field itself goes on beyond the faces as its rules say.
  const cell = isOperation(value, 'convert') ? operand(value, 0) : value;
  const boundary =
    cell.kind === 'read' && !cell.offset.some(Boolean) ? fields[cell.field]!.boundary : undefined;
  const points = pointSetOf(places.all(stated, site), places.radiusOf(stated), {
    shape,
    padding: padding.low,
    boundary,
  });
  scope.piece.extents = [extentOf(points, shape)];
  return {
    name,
    value,
    guard: scope.piece.guard,
    points,
    every: context.constants.wholeNumber(stated.every ?? 1, site.at('every'), 1),
  };
}
