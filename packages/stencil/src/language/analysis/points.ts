/** Sources and probes: points that may lie between cells, spread over the cells around them. */
import type { Point, ProbeDefinition, SourceDefinition } from '../file/definition.js';
import type { Site } from '../file/site.js';
import { counted, suggest } from '../file/wording.js';
import {
  call,
  constant,
  convert,
  operation,
  place,
  select,
  valueOf,
} from '../../ir/graph/build.js';
import { isFloat, type Node } from '../../ir/graph/node.js';
import { int } from '../lower/cells.js';
import { add, like, multiply, subtract } from '../lower/lane-functions.js';
import { both, roundToEven } from '../lower/operators.js';
import type { Probe, ProbePoint } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, range, withComponent, ZERO } from '../../ir/space.js';
import type { Axis, PerAxis, Vector } from '../../ir/space.js';
import type { Extent } from './audit.js';
import { refuseNeighbours, type Context } from './context.js';

const MAX_PROBE_POINTS = 100_000;

/** Nearer than this to a cell, a point is on it: the rest is the rounding of its place. */
const ON_CELL = 1e-9;

/** In cells, as fixed `f64` graphs. @param name Tells this point from the stencil's others. */
function pointOf(context: Context, name: string, point: Point, site: Site): PerAxis<Node> {
  const { constants, domain, padding } = context;
  const { rank, size, readRank, takesAnyRank } = domain;
  if (point.length !== rank) {
    if (!readRank || takesAnyRank) domain.refusedRank = point.length;
    throw site.error(
      `this point has ${counted(point.length, 'coordinate')}, but the grid has ` +
        counted(rank, 'axis', 'axes'),
    );
  }
  return perAxis((axis) => {
    const letter = AXIS_NAMES[axis];
    // A place such as nx / 2 is meant to be a whole cell.
    const value = constants.live(`${name} ${letter}`, point[axis] ?? 0, site.at(axis), 'place');
    const [least, most] = [-padding.low[axis], size[axis] - 1 + padding.high[axis]];
    if (constants.liesBetween(value, least - ON_CELL, most + ON_CELL)) return value;
    throw site
      .at(axis)
      .error(
        `${letter} = ${constants.peek(value)} is outside the grid`,
        `Its cells are at ${least} to ${most}. Places count cells, not lengths.`,
      );
  });
}

/** The cell at or below a coordinate, in the padded grid, and the next cell's weight. */
function straddle(context: Context, coordinate: Node, axis: Axis): { low: Node; fraction: Node } {
  const position = add(coordinate, like(coordinate, context.padding.low[axis]));
  const low = call('floor', 'f64', [add(position, like(position, ON_CELL))]);
  const rest = subtract(position, low);
  const fraction = select(operation('less', like(rest, ON_CELL), rest), rest, like(rest, 0));
  return { low: convert('i32', low), fraction };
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

export function sourceOf(context: Context, stated: SourceDefinition, number: number): Source {
  const { real, fields } = context;
  const site = context.site.at('sources', number);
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
  // The code is the same wherever the source lies.
  const point = pointOf(context, `source ${number}`, stated.at, site.at('at'));
  let isNear = constant('bool', 1);
  let bounds = isNear;
  let weight = constant(real, 1);
  for (const axis of AXES.slice(0, context.domain.rank)) {
    const { low, fraction } = straddle(context, point[axis], axis);
    const more = convert('u32', convert('bool', fraction));
    const distance = convert('u32', subtract(place(axis), low));
    isNear = both(isNear, operation('lessEqual', distance, more));
    const high = add(low, convert('i32', more));
    bounds = both(bounds, operation('lessEqual', low, place(axis)));
    bounds = both(bounds, operation('lessEqual', place(axis), high));
    const [near, far] = [subtract(like(fraction, 1), fraction), fraction];
    const isLow = operation('equal', place(axis), low);
    weight = multiply(weight, select(isLow, convert(real, near), convert(real, far)));
  }
  const scope = context.withFields(context.cellScope('a source', 'in each step'), {
    onRead: refuseNeighbours('a source'),
  });
  const amount = context.realValue(scope, stated.add, site.at('add'));
  const { piece } = scope;
  piece.extents = [{ where: bounds, isMovable: true }];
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
    const parts = Object.values(straddle(context, constant('f64', at[axis]), axis));
    const [low = 0, fraction = 0] = parts.map((part) => Number(valueOf(part)));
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
  // A probe's kernel reads its cells from a table, so other places need no build either.
  const placeOf = (point: Point, key: string): Vector => {
    const coordinates = pointOf(context, 'probe', point, site.at(key));
    const pinned = context.globals.findings.assumptions.pinAll(coordinates);
    return perAxis((axis) => Number(valueOf(pinned[axis])));
  };
  if ('at' in stated) return [placeOf(stated.at, 'at')];
  const [from, to] = [placeOf(stated.from, 'from'), placeOf(stated.to, 'to')];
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
