import { expect, test } from 'vitest';
import { Random } from '../../../../apps/bench/src/random-programs/random.js';
import { range } from '../../src/ir/space.js';
import { bestClosure } from '../../src/codegen/streaming/closure.js';

function byTryingAll(gains: number[], requirements: [number, number][]) {
  const gainOf = (set: number[]) => set.reduce((sum, vertex) => sum + gains[vertex], 0);
  return range(2 ** gains.length)
    .map((mask) => range(gains.length).filter((vertex) => mask & (1 << vertex)))
    .filter((set) => requirements.every(([a, b]) => !set.includes(a) || set.includes(b)))
    .sort((a, b) => gainOf(b) - gainOf(a) || a.length - b.length)[0];
}

test('the best closure is the one that trying every set finds', () => {
  for (const seed of range(300)) {
    const random = new Random(seed);
    const gains = range(9).map(() => random.below(7) - 3);
    const requirements = range(random.below(16)).map((): [number, number] => [
      random.below(9),
      random.below(9),
    ]);
    expect(bestClosure(gains, requirements), `seed ${seed}`).toEqual(
      byTryingAll(gains, requirements),
    );
  }
});
