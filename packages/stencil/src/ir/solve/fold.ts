/** Folds the unknown's boundary rules into an equation, so that it speaks only of cells in the grid. */
import { BoundaryResolver } from '../boundaries.js';
import { constant, convert, read } from '../graph/build.js';
import type { Node, NodeOf } from '../graph/node.js';
import { valueTypeOf, type Model } from '../model.js';
import { perAxis, ZERO } from '../space.js';
import { linearFormOf, offsetIn } from './linear.js';
import type { Solve } from './system.js';
import { isAbsent, magnitudeOf, negative, plus, product } from './terms.js';

/** @param solve With the couplings as they were written, which may leave the grid. */
export function foldBoundaries(grid: Pick<Model, 'shape' | 'fields'>, solve: Solve): Solve {
  const { type, boundary } = grid.fields[solve.field]!;
  const real = solve.rowSum.type;
  const resolver = new BoundaryResolver(grid);
  const folded = new Map<string, Node>();
  let { rowSum, rightSide, magnitude } = solve;
  for (const { offset, coefficient } of solve.couplings) {
    const cell = read(valueTypeOf(type), solve.field, offset) as NodeOf<'read'>;
    const image = convert(real, resolver.padded(cell, 2));
    const zero = constant(real, 0);
    const form = linearFormOf(image, (node) => (node.kind === 'read' ? node.offset : undefined));
    const { coefficients = [], rest = image, sum = zero } = form ?? {};
    const known = product(coefficient, rest);
    rowSum = plus(rowSum, product(coefficient, plus(sum, constant(real, -1))));
    rightSide = plus(rightSide, negative(known));
    magnitude = plus(magnitude, magnitudeOf(known));
    for (const [key, share] of coefficients) {
      const reached = offsetIn(key);
      const within = perAxis((axis) => reached[axis] % grid.shape[axis] || 0);
      const isOutside = within.some(
        (cells, axis) => cells !== reached[axis] && boundary[axis]![0].rule !== 'wrap',
      );
      if (isOutside) continue;
      const soFar = folded.get(String(within)) ?? zero;
      folded.set(String(within), plus(soFar, product(coefficient, share)));
    }
  }
  folded.delete(String(ZERO));
  const couplings = [...folded]
    .filter(([, coefficient]) => !isAbsent(coefficient))
    .map(([key, coefficient]) => ({ offset: offsetIn(key), coefficient }));
  return { ...solve, couplings, rowSum, rightSide, magnitude };
}
