/** Sources and probes: points that may lie between cells, spread over the cells around them. */
import type { Point, ProbeDefinition, SourceDefinition } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { counted, suggest } from '../file/wording.js';
import { constant, convert, operation, place, select } from '../../ir/graph/build.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { int } from '../lower/cells.js';
import { both, roundToEven } from '../lower/operators.js';
import type { Probe, ProbePoint } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, range, withComponent, ZERO } from '../../ir/space.js';
import type { Axis, Vector } from '../../ir/space.js';
import type { Extent } from './audit.js';
import { refuseNeighbours, type Context } from './context.js';

const MAX_PROBE_POINTS = 100_000;

/** Nearer than this to a cell, a point is on it: the rest is the rounding of its place. */
const ON_CELL = 1e-9;

function pointOf(context: Context, point: Point, site: Site): Vector {
  const { rank, size, readRank, takesAnyRank } = context.domain;
  if (point.length !== rank) {
    if (!readRank || takesAnyRank) context.domain.refusedRank = point.length;
    throw site.error(
      `this point has ${counted(point.length, 'coordinate')}, but the grid has ` +
        counted(rank, 'axis', 'axes'),
    );
  }
  return perAxis((axis) => {
    // A place such as nx / 2 is meant to be a whole cell.
    const value = context.constants.number(point[axis] ?? 0, site.at(axis), 'place');
    const least = -context.padding.low[axis];
    const most = size[axis] - 1 + context.padding.high[axis];
    if (value < least - ON_CELL || value > most + ON_CELL) {
      throw site
        .at(axis)
        .error(
          `${AXIS_NAMES[axis]} = ${value} is outside the grid`,
          `Its cells are at ${least} to ${most}. Places count cells, not lengths.`,
        );
    }
    return value;
  });
}

/** The cell at or below a point along an axis, in the padded grid, and the next cell's weight. */
function straddle(context: Context, point: Vector, axis: Axis): { low: number; fraction: number } {
  const position = point[axis] + context.padding.low[axis];
  const low = Math.floor(position + ON_CELL);
  return { low, fraction: position - low > ON_CELL ? position - low : 0 };
}

export interface Source {
  /** The model's index. */
  readonly field: number;
  /** What is added, before it is spread. It may read fields at offset 0. */
  readonly amount: Node;
  /** Of the amount, and 0 away from the source. */
  readonly guard: Node | undefined;
  /** The field's value once an amount is added. */
  add(value: Node, amount: Node): Node;
}

export function sourceOf(context: Context, stated: SourceDefinition, site: Site): Source {
  const { real, fields } = context;
  const field = fields.find(({ name }) => name === stated.field);
  if (!field) {
    const names = fields.map(({ name }) => name);
    const hint = suggest(stated.field, names, 'fields');
    throw site.at('field').error(`there is no field ${stated.field}`, hint);
  }
  const index = field.indices[stated.component ?? (field.components ? -1 : 0)];
  if (index === undefined) {
    throw site
      .at('component')
      .error(
        `${field.name} has ${counted(field.components ?? 0, 'component')}`,
        field.components ? `Give a component from 0 to ${field.components - 1}.` : 'Leave it out.',
      );
  }
  const point = pointOf(context, stated.at, site.at('at'));
  let isNear = constant('bool', 1);
  let weight = constant(real, 1);
  for (const axis of AXES.slice(0, context.domain.rank)) {
    const { low, fraction } = straddle(context, point, axis);
    const isLow = operation('equal', place(axis), int(low));
    if (fraction === 0) {
      isNear = both(isNear, isLow);
    } else {
      isNear = both(isNear, operation('lessEqual', int(low), place(axis)));
      isNear = both(isNear, operation('lessEqual', place(axis), int(low + 1)));
      const share = select(isLow, constant(real, 1 - fraction), constant(real, fraction));
      weight = operation('multiply', weight, share);
    }
  }
  const scope = context.withFields(context.cellScope('a source', 'in each step'), {
    onRead: refuseNeighbours('a source'),
  });
  const amount = context.realValue(scope, stated.add, site.at('add'));
  const { piece } = scope;
  piece.extents = [{ where: isNear }];
  return {
    field: index,
    amount,
    guard: piece.guard && select(isNear, piece.guard, int(0)),
    add(value, amount) {
      if (isFloat(value.type)) {
        const sum = operation('fma', weight, amount, convert(real, value));
        return select(isNear, context.store(field, sum), value);
      }
      // A real could not hold every value of a 32-bit field, so the share is rounded first.
      const share = convert('i32', roundToEven(operation('multiply', weight, amount)));
      const sum = operation('add', value, convert(value.type, share));
      return select(isNear, context.store(field, sum), value);
    },
  };
}

function interpolation(context: Context, at: Vector): ProbePoint {
  let cells = [{ cell: ZERO, weight: 1 }];
  for (const axis of AXES) {
    const { low, fraction } = straddle(context, at, axis);
    const shares = fraction === 0 ? [1] : [1 - fraction, fraction];
    cells = shares.flatMap((share, step) =>
      cells.map(({ cell, weight }) => ({
        cell: withComponent(cell, axis, low + step),
        weight: weight * share,
      })),
    );
  }
  return { at, cells };
}

function placesOf(context: Context, stated: ProbeDefinition, site: Site): Vector[] {
  if ('at' in stated) return [pointOf(context, stated.at, site.at('at'))];
  const from = pointOf(context, stated.from, site.at('from'));
  const to = pointOf(context, stated.to, site.at('to'));
  const count = context.constants.wholeNumber(stated.count, site.at('count'), 1, MAX_PROBE_POINTS);
  return range(count).map((index) =>
    perAxis((axis) => from[axis] + ((to[axis] - from[axis]) * index) / Math.max(count - 1, 1)),
  );
}

/** The box around some points' cells. */
function extentOf(points: readonly ProbePoint[]): Extent {
  const cells = points.flatMap((point) => point.cells);
  const tests = AXES.flatMap((axis) => {
    const places = cells.map(({ cell }) => cell[axis]);
    return [
      operation('lessEqual', int(places.reduce((a, b) => Math.min(a, b))), place(axis)),
      operation('lessEqual', place(axis), int(places.reduce((a, b) => Math.max(a, b)))),
    ];
  });
  return { where: tests.reduce(both), isLoose: points.length > 1 };
}

export function probeOf(
  context: Context,
  name: string,
  stated: ProbeDefinition,
  site: Site,
): Probe {
  if (name === 'monitors') {
    throw site.keyError('an output called monitors holds the monitors', 'Rename the probe.');
  }
  const scope = context.withFields(context.cellScope('a probe', 'at times'));
  const value = context.realValue(scope, stated.value, site.at('value'));
  const points = placesOf(context, stated, site).map((at) => interpolation(context, at));
  scope.piece.extents = [extentOf(points)];
  return {
    name,
    value,
    guard: scope.piece.guard,
    points,
    every: context.constants.wholeNumber(stated.every ?? 1, site.at('every'), 1),
  };
}
