/**
 * The weights of a point that a gradient's unknowns move, as graphs of its place. The window is whole
 * even where the point is on a cell, since the weights that are 0 there still have slopes.
 */
import { call, constant, convert, operation, place, select } from '../../../ir/graph/build.js';
import type { Node } from '../../../ir/graph/node.js';
import { inOrder } from '../../../ir/graph/walk.js';
import type { Faces } from '../../../ir/model.js';
import { range, type Axis } from '../../../ir/space.js';
import { int } from '../../lower/cells.js';
import { add, like, multiply, subtract } from '../../lower/lane-functions.js';
import { both } from '../../lower/operators.js';
import type { Context } from '../context.js';
import { imagesAround, KAISER_SHAPES, ON_CELL } from './weights.js';

/** Of the series for Kaiser's window, which then has all of a double's digits. */
const TERMS = 20;

/** A point's cells along one axis. */
export interface Spread {
  readonly isNear: Node;
  /** The same, in the form that an audit reads best. */
  readonly bounds: Node;
  readonly weight: Node;
}

export function isMoving({ globals: { unknowns = [] } }: Context, point: readonly Node[]): boolean {
  return inOrder(point).some((node) =>
    node.kind === 'lookup'
      ? unknowns.includes(node.table.name)
      : node.kind === 'param' && unknowns.includes(node.name),
  );
}

const divide = (a: Node, b: Node): Node => operation('divide', a, b);

function kaiser(distance: Node, radius: number): Node {
  const one = like(distance, 1);
  const inside = subtract(like(one, radius ** 2), multiply(distance, distance));
  const argument = multiply(inside, like(one, (KAISER_SHAPES[radius]! / (2 * radius)) ** 2));
  return range(TERMS).reduceRight(
    (sum, term) => add(one, multiply(multiply(argument, like(one, 1 / (term + 1) ** 2)), sum)),
    one,
  );
}

/** Those of `weightsAt`. The sine that all share gives way to a factor that leaves no 0/0 on a cell. */
function weightsOf(fraction: Node, radius: number): Node[] {
  const rest = subtract(like(fraction, 1), fraction);
  if (radius === 1) return [rest, fraction];
  const windowed = range(2 * radius).map((index) => {
    const cell = index + 1 - radius;
    const distance = subtract(like(fraction, cell), fraction);
    const sinc =
      [rest, fraction][cell] ??
      divide(multiply(fraction, rest), multiply(distance, like(fraction, cell % 2 ? 1 : -1)));
    return multiply(kaiser(distance, radius), sinc);
  });
  const sum = windowed.reduce((a, b) => add(a, b));
  return windowed.map((weight) => divide(weight, sum));
}

/** @param faces Of the field that the point adds to. */
export function movingSpread(
  { shape, padding, constants, globals, real }: Context,
  coordinate: Node,
  axis: Axis,
  radius: number,
  faces: Faces,
): Spread {
  const [size, anywhere] = [shape[axis], constant('bool', 1)];
  if (size === 1) return { isNear: anywhere, bounds: anywhere, weight: constant(real, 1) };
  const position = add(coordinate, like(coordinate, padding.low[axis]));
  const below = call('floor', 'f64', [add(position, like(position, ON_CELL))]);
  let low = call('fmin', 'f64', [below, like(below, size - 2)]);
  // Beside a face, the window is folded for this very cell.
  const isClear = constants.liesBetween(low, radius - 1, size - 1 - radius);
  if (!isClear) low = globals.findings.assumptions.pin(low);
  const anchor = constants.peek(low);
  const images = imagesAround(faces, size, anchor, radius);
  const weights = weightsOf(subtract(position, low), images.length / 2);
  const cells = images.map(({ cell }) =>
    isClear ? add(convert('i32', low), int(cell - anchor)) : int((cell + 4 * size) % size),
  );
  const tests = cells.map((cell) => operation('equal', place(axis), cell));
  const shares = images.map(({ sign }, index) => {
    const weight = multiply(weights[index]!, like(low, sign));
    return select(tests[index]!, convert(real, weight), constant(real, 0));
  });
  const isNear = isClear
    ? both(
        operation('lessEqual', cells[0]!, place(axis)),
        operation('lessEqual', place(axis), cells.at(-1)!),
      )
    : tests.reduce((a, b) => operation('or', a, b));
  return { isNear, bounds: isNear, weight: shares.reduce((a, b) => add(a, b)) };
}
