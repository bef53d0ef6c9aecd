import { ArgumentError, localMemory } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { assert } from '../host/assert.js';

/** Slow unless its work-groups have 8 work-items. */
const pickySource = `
kernel void picky(global uint *out) {
  uint value = out[get_global_id(0)];
  int rounds = get_local_size(0) == 8 ? 0 : 60000;
  for (int round = 0; round < rounds; round++) value = value * 1664525u + (value >> 7) + 1u;
  out[get_global_id(0)] = get_global_id(0) == 0 ? get_local_size(0) : value;
}
`;

export const tunerCases: Cases = {
  async 'the fastest local size is found, used and remembered'({ context, folder: cache }) {
    const out = context.buffer(Uint32Array, 16);
    const runs: number[] = [];
    const setUp = (local: readonly number[]): unknown => {
      runs.push(local[0]!);
      return out.fill(1);
    };
    const options = { global: [16], args: [out], minimum: 4, repeats: 4, setUp };
    const picky = (await context.build(pickySource, { cache })).kernel('picky');
    const result = await picky.tune(options);
    assertValues(result.local, [8]);
    assertValues(runs.splice(0), [...[4, 8, 16].flatMap((size) => Array(5).fill(size)), 8]);
    assert.equal(result.trials.length, 3);
    picky.launch({ global: [16] });
    assertValues(await out.read({ length: 1 }), [8]);

    const rebuilt = (await context.build(pickySource, { cache })).kernel('picky');
    assert.deepEqual([await picky.tune(options), await rebuilt.tune(options)], [result, result]);
    assertValues(runs.splice(0), [8, 8]);
    await picky.tune({ ...options, force: true });
    assert.equal(runs.length, 16);
  },

  async 'a required size is the only one tried'({ context, kernel }) {
    const args = [context.buffer(Uint32Array, 32)];
    const { trials } = await kernel('tiled').tune({ global: [8, 4], args, repeats: 1 });
    assertValues(
      trials.map(({ local }) => local),
      [[4, 2]],
    );
  },

  async 'sizes divide the global size, and the set-up can size local memory'({ context, kernel }) {
    const reverse = kernel('reverse_groups').set('values', context.buffer(Int32Array, 12));
    const setUp = ([size]: readonly number[]): unknown =>
      reverse.set('scratch', localMemory(4 * size!));
    const { trials } = await reverse.tune({ global: 12, minimum: 4, repeats: 1, setUp });
    assertValues(
      trials.map(({ local }) => local[0]!).sort((a, b) => a - b),
      [4, 6, 12],
    );
    // A result that is remembered leaves the kernel as ready to launch as a search does.
    await reverse.reset('scratch').tune({ global: 12, minimum: 4, setUp });
    await reverse.launch({ global: 12 });
    await assertFails(() => reverse.tune({ global: 12, minimum: 13 }), ArgumentError, 'minimum');
  },
};
