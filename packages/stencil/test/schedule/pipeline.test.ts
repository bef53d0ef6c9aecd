/** What makes kernels fast, counted in their pipelines. The expected counts are worked out by hand. */
import { expect, test } from 'vitest';
import { loadModel } from '../../src/job/load.js';
import { makePass } from '../../src/plan/pass.js';
import { fusionOf } from '../../src/plan/fusion.js';
import { pipelineOf } from '../../src/codegen/streaming/pipeline.js';

const [LANES, ROWS] = [4, 2];
const CELLS = LANES * ROWS;

async function pipelineFor(update, fields, steps = 1) {
  const model = await loadModel({ shape: { x: 200, y: 200, z: 200 }, fields, update });
  const schedule = {
    kind: 'streaming',
    steps,
    lanes: LANES,
    rows: ROWS,
    group: [32, 16],
    shuffle: true,
    reload: false,
    prefetch: 0,
    lookahead: 0,
    unroll: 1,
    concurrentGroups: 1,
  } as const;
  const pipeline = pipelineOf(model, makePass(model, fusionOf(model).sweeps[0], steps), schedule);
  const { terms, copies } = pipeline.interior;
  return {
    pass: pipeline.pass,
    carried: [...pipeline.timing.carried.values()].reduce((sum, turns) => sum + turns, 0),
    count: (name) =>
      terms.filter((term) => !copies.has(term) && (term.node?.operator ?? term.node?.name) === name)
        .length,
  };
}

const STAR = 'u = 0.1 * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1));';

test.each(['wrap', 'fixed', 'nearest', 'mirror', 0])(
  'a star with boundary %s carries two planes for each fused step',
  async (boundary) => {
    expect((await pipelineFor(STAR, { u: { boundary } }, 3)).carried).toBe(3 * 2 * CELLS);
  },
);

test('a box shares the sums of its rows and planes, in whatever order it was written', async () => {
  const update = `real sum = 0;
    for (int n = 0; n < 27; n++) sum += u(n / 9 - 1, n % 3 - 1, n / 3 % 3 - 1);
    u = sum;`;
  const { count } = await pipelineFor(update, { u: { boundary: 'wrap' } });
  const rowSums = LANES * (ROWS + 2);
  expect(count('add')).toBe(2 * rowSums + 2 * CELLS + 2 * CELLS);
});

test('the flux through a face is computed once for both its sides', async () => {
  const sides = ['-1,0,0', '1,0,0', '0,-1,0', '0,1,0', '0,0,-1', '0,0,1'];
  const update = `u += ${sides.map((side) => `exp(-fabs(u(${side}) - u))`).join(' + ')};`;
  const { count } = await pipelineFor(update, { u: { boundary: 'nearest' } });
  expect(count('exp')).toBe((LANES + 1) * ROWS + LANES * (ROWS + 1) + CELLS);
});

test('so is a Gaussian, whose sign is part of its square', async () => {
  const gaussian = (side) => `exp(-(u(${side}) - u) * (u(${side}) - u) / 9)`;
  const update = `u += ${gaussian('0,0,-1')} + ${gaussian('0,0,1')};`;
  const { count } = await pipelineFor(update, { u: { boundary: 'nearest' } });
  expect(count('native_exp2')).toBe(CELLS);
});

test('the cells of a work-item share the selects that stand for the cells beyond a face', async () => {
  const update = 'u = u(-4,0,0) + u(-3,0,0) + u(-2,0,0) + u(-1,0,0);';
  const { count } = await pipelineFor(update, { u: { boundary: 'mirror' } });
  expect(count('select')).toBe(4 * ROWS);
});

test('a field that takes over an old value is a move, and one that is only read is never written', async () => {
  const update = 'u = speed * u(1,0,0) - before; before = u(0,0,0);';
  const { pass } = await pipelineFor(update, { u: { boundary: 0 }, before: {}, speed: {} });
  expect(pass.outputs.map(({ field }) => field)).toEqual([0]);
  expect(pass.moves).toEqual([{ field: 1, from: 0 }]);
});
