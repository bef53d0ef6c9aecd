/** A solve's matrix as the solver stores it: planes of numbers, with a number for each cell in each. */
import { constant, operation, place, select, sizePlus } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import { cellsIn, nodesOf } from '../../ir/graph/walk.js';
import { bytesOf, outsideValuesOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { matrixGraphsOf, type Solve } from '../../ir/solve/system.js';
import { absolute, negative, plus, product } from '../../ir/solve/terms.js';
import { AXES, perAxis, withComponent, ZERO, type PerAxis, type Vector } from '../../ir/space.js';
import { marginOf, outerScaleOf } from './rows.js';

/** The planes before the weights: what a smoother multiplies a residual by, and the row's sum. */
export const LEADING_PLANES = 2;

/** What decides the source of a solver's kernels. No size does. */
export interface Pattern {
  readonly real: 'f32' | 'f64';
  readonly rank: number;
  readonly wraps: PerAxis<boolean>;
  /** Those of the star come first, each axis's low side before its high one. */
  readonly offsets: readonly Vector[];
}

/**
 * A row is `rowSum * p + Σ weight * (p - p(offset))`, with a diagonal that is not negative. A cell
 * that keeps its value has zeros in every plane.
 */
export interface Operator extends Pattern {
  readonly planes: readonly Node[];
  readonly rightSide: Node;
  readonly magnitude: Node;
  readonly reach: Vector;
  /** Along each axis, how far from the faces all rows become alike. Infinite if they never do. */
  readonly margins: Vector;
  /** Whether no coefficient depends on a field or on the place, but beside the faces. */
  readonly isUniform: boolean;
}

export function starOf(rank: number): Vector[] {
  return AXES.slice(0, rank).flatMap((axis) =>
    [-1, 1].map((side) => withComponent(ZERO, axis, side)),
  );
}

/** Its index, or -1. */
export const oppositeOf = (offsets: readonly Vector[], offset: Vector): number =>
  offsets.findIndex((other) => other.every((cells, axis) => cells === -offset[axis]!));

export const isWide = ({ offsets, rank }: Pattern): boolean => offsets.length > 2 * rank;

/** A cell on a `mirror` face is half inside it. With that weight, its row is symmetric with the others. */
export function shareOfCell(model: Model, { field }: Solve): Node {
  const [half, whole] = [constant(model.real, 0.5), constant(model.real, 1)];
  const shares = AXES.flatMap((axis) =>
    fieldAt(model, field).boundary[axis].flatMap(({ rule }, side) => {
      const edge = side ? sizePlus(axis, -1) : constant('i32', 0);
      return rule === 'mirror' ? select(operation('equal', place(axis), edge), half, whole) : [];
    }),
  );
  return shares.reduce(product, whole);
}

function analyse(model: Model, solve: Solve): Operator {
  const { real, rank } = model;
  const [zero, one] = [constant(real, 0), constant(real, 1)];
  const given = new Map(solve.couplings.map((coupling) => [String(coupling.offset), coupling]));
  const star = starOf(rank);
  const length = (offset: Vector): number => Math.hypot(...offset);
  const further = solve.couplings
    .map(({ offset }) => offset)
    .filter((offset) => length(offset) > 1)
    .sort((a, b) => length(a) - length(b));
  const offsets = [...star, ...further];
  const weights = offsets.map((offset) => negative(given.get(String(offset))?.coefficient ?? zero));

  const diagonal = weights.reduce(plus, solve.rowSum);
  const scale = product(shareOfCell(model, solve), outerScaleOf(model, solve));
  const factor = select(operation('less', diagonal, zero), negative(scale), scale);
  const kept = (value: Node): Node => select(solve.where, value, zero);
  // This is the diagonal of an M-matrix. For any other, it keeps Jacobi's eigenvalues within 2.
  const size = absolute(diagonal);
  const radius = weights.map(absolute).reduce(plus);
  const bound = product(constant(real, 0.5), plus(size, radius));
  const divisor = product(scale, select(operation('less', bound, size), size, bound));
  const inverse = select(
    operation('equal', divisor, zero),
    zero,
    operation('divide', one, divisor),
  );

  const roots = matrixGraphsOf(solve);
  const reach = perAxis((axis) => Math.max(...offsets.map((offset) => Math.abs(offset[axis]))));
  const margins = perAxis((axis) => marginOf(roots, axis) + reach[axis] + 2);
  return {
    real,
    rank,
    wraps: perAxis((axis) => fieldAt(model, solve.field).boundary[axis][0].rule === 'wrap'),
    offsets,
    planes: [inverse, ...[solve.rowSum, ...weights].map((part) => product(factor, part))].map(kept),
    rightSide: kept(product(factor, solve.rightSide)),
    magnitude: kept(product(scale, solve.magnitude)),
    reach,
    margins,
    isUniform: margins.every(Number.isFinite) && nodesOf('lookup', roots).length === 0,
  };
}

const known = new WeakMap<Solve, Operator>();

export function operatorOf(model: Model, solve: Solve): Operator {
  const operator = known.get(solve) ?? analyse(model, solve);
  known.set(solve, operator);
  return operator;
}

/** Whether the matrix may change from one solve to the next, although no uniform has. */
export function variesOf(model: Model, solve: Solve, written: readonly number[]): boolean {
  const roots = matrixGraphsOf(solve);
  const fields = cellsIn(roots).map(({ field }) => field);
  const outside = fields.flatMap((field) => outsideValuesOf(fieldAt(model, field)));
  return (
    nodesOf('step', [...roots, ...outside]).length > 0 ||
    fields.some((field) => written.includes(field))
  );
}

/** The Krylov method's vectors, and the three of each coarse level. */
const [FINE_VECTORS, COARSE_VECTORS] = [7, 3];

/** What the solver holds for each cell: in all, and in its largest buffer. */
export function solverBytesOf(model: Model, solve: Solve): { working: number; widest: number } {
  const operator = operatorOf(model, solve);
  const isCollapsed = model.rank > 1 && operator.margins.slice(1).every(Number.isFinite);
  const [fine, star] = isCollapsed
    ? [0, 0]
    : [operator.planes.length, LEADING_PLANES + 2 * model.rank];
  // Levels that halve some axes only can take as much again as the finest one.
  const coarse = model.rank === 1 ? 1 : 0.5;
  const planes = fine + (isWide(operator) ? 2 * star : 0) + coarse * star;
  const bytes = bytesOf(model.real);
  return {
    working: Math.ceil(bytes * (FINE_VECTORS + coarse * COARSE_VECTORS + planes)),
    widest: Math.ceil(1.25 * bytes * Math.max(1, fine)),
  };
}
