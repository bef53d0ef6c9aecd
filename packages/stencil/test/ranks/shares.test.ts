import { expect, test } from 'vitest';
import { countsOf, cutByCount } from '../../src/plan/cuts.js';
import { loadModel } from '../../src/job/load.js';
import { HaloGrouping, halosFor } from '../../src/plan/in-core/halo-groups.js';
import { leastSurface, weightedSlabs } from '../../src/plan/in-core/decomposition.js';
import { fusionOf, reachOfRound } from '../../src/plan/fusion.js';

const STAR = 'u = u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1);';
const modelOf = (shape, update = STAR, boundary = 'nearest') =>
  loadModel({ shape, fields: { u: { boundary } }, update });

test.each([
  [[64, 64, 64], 2, STAR, [1, 1, 2]],
  [[64, 64, 64], 4, STAR, [1, 2, 2]],
  [[64, 64, 64], 8, STAR, [2, 2, 2]],
  [[512, 64, 64], 4, STAR, [4, 1, 1]],
  [[64, 64, 64], 8, 'u = u(-1,0,0) + u(0,0,1);', [1, 8, 1]],
  [[3, 2, 1], 8, STAR, [3, 2, 1]],
])('%j on %i ranks is cut with the least surface', async (shape, ranks, update, counts) => {
  const model = await modelOf(shape, update);
  expect(countsOf(leastSurface(model, reachOfRound(model), ranks))).toEqual(counts);
});

test('a wrapped axis has one more face to cut', async () => {
  const model = await modelOf([64, 64, 64], STAR, { default: 'nearest', z: 'wrap' });
  expect(countsOf(leastSurface(model, reachOfRound(model), 2))).toEqual([1, 2, 1]);
});

test('slabs follow the weights, and none is empty', async () => {
  const model = await modelOf([8, 8, 100]);
  expect(weightedSlabs(model, reachOfRound(model), [3, 1])[2]).toEqual([0, 75, 100]);
  expect(weightedSlabs(model, reachOfRound(model), [1, 1e6, 1])[2]).toEqual([0, 1, 99, 100]);
});

test('one exchange serves as many whole launches as the halo is deep', async () => {
  const model = await modelOf([128, 128, 128]);
  const [sweep] = fusionOf(model).sweeps;
  const cuts = cutByCount(model.shape, [1, 1, 2]);
  const halos = halosFor(model, cuts, [3], 7);
  const grouping = new HaloGrouping(model, { cuts, ...halos });
  expect(halos.halo).toEqual({ low: [0, 0, 6], high: [0, 0, 6] });
  const groups = grouping.groupsOf([
    { kind: 'sweep', sweep, rounds: 14, step: 100, uniforms: [[]] },
  ]);
  expect(groups.map(({ orders: [{ step, rounds }], need }) => [step, rounds, need.low[2]])).toEqual(
    [
      [100, 6, 6],
      [106, 6, 6],
      [112, 2, 2],
    ],
  );
});
