import type { Loop, Model } from '../ir/model.js';

function mostRoundsOf({ rounds, body }: Loop): number {
  return (
    rounds * Math.max(1, ...body.map((part) => (part.kind === 'loop' ? mostRoundsOf(part) : 1)))
  );
}

const MOST_BRIEF_ROUNDS = 64;

/**
 * A brief run, such as a filter's, takes the grid's size as an argument, so that another size needs no
 * build. A long one gains more from a compiler that knows it.
 */
export function hasLiteralSize(model: Model): boolean {
  return mostRoundsOf(model.run) > MOST_BRIEF_ROUNDS;
}
