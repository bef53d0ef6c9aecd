/** A linear system for one field, as plain data. */
import type { Node } from '../graph/node.js';
import type { Phase } from '../model.js';
import type { Vector } from '../space.js';

/** The weight of the unknown at another cell, in a cell's equation. */
export interface Coupling {
  /** Never zero. It is shorter than the grid along each axis, and wraps where the field does. */
  readonly offset: Vector;
  /** 0 where the offset leaves the grid, since the boundary rules are folded in. */
  readonly coefficient: Node;
}

/**
 * In each cell `where` holds and the row is not empty, the unknown `p` comes to satisfy
 *
 *     rowSum * p + Σ coefficient * (p(offset) - p) = rightSide.
 *
 * So the diagonal is `rowSum` less the coefficients. Differences keep `f32` accurate on a large grid,
 * and a `rowSum` of exactly 0 shows what is fixed only up to a constant. The graphs read the grid
 * as it was before the solve, and have the type `real`.
 */
export interface Solve {
  readonly kind: 'solve';
  readonly field: number;
  readonly couplings: readonly Coupling[];
  readonly rowSum: Node;
  readonly rightSide: Node;
  /** The sum of the sizes of the terms that form the right side, which bounds its rounding. */
  readonly magnitude: Node;
  /** A `bool`. It is false in the layers that are fixed. */
  readonly where: Node;
  /** For the host to evaluate. */
  readonly tolerance: Node;
}

/** Those that decide the matrix. */
export function matrixGraphsOf({ where, rowSum, couplings }: Solve): Node[] {
  return [where, rowSum, ...couplings.map(({ coefficient }) => coefficient)];
}

/** All that a device evaluates. */
export function graphsOf(solve: Solve): Node[] {
  return [...matrixGraphsOf(solve), solve.rightSide, solve.magnitude];
}

/** A solve with its graphs replaced, a unit at a time. */
export function rewriteSolve(
  solve: Solve,
  change: (roots: readonly Node[], labels: readonly string[], isOnHost: boolean) => readonly Node[],
): Solve {
  const one = (label: string, root: Node, isOnHost = false): Node =>
    change([root], [label], isOnHost)[0]!;
  const labels = solve.couplings.map(({ offset }) => `coefficient at (${offset})`);
  const [where, rowSum, ...coefficients] = change(
    matrixGraphsOf(solve),
    ['where', 'row sum', ...labels],
    false,
  ) as [Node, Node, ...Node[]];
  return {
    ...solve,
    where,
    rowSum,
    couplings: solve.couplings.map(({ offset }, at) => ({
      offset,
      coefficient: coefficients[at]!,
    })),
    rightSide: one('right side', solve.rightSide),
    magnitude: one('magnitude', solve.magnitude),
    tolerance: one('tolerance', solve.tolerance, true),
  };
}

export function solvesIn(phase: Phase): Solve[] {
  if (phase.kind === 'loop') return phase.body.flatMap(solvesIn);
  return phase.kind === 'solve' ? [phase] : [];
}
