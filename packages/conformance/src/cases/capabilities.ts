import { BuildError, type Context, type Kernel } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence } from '../expectations.js';
import { assert } from '../host/assert.js';

const doubleSource = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global double *out, double a) { out[0] = a + 1e-15; }`;

const shuffleSource = `
kernel void run(global int *out) {
  int id = get_global_id(0);
  uint lane = get_sub_group_local_id();
  uint size = get_sub_group_size();
  global int *own = out + 8 * id;
  own[0] = lane;
  own[1] = size;
  own[2] = sub_group_shuffle(id, size - 1 - lane);
  own[3] = sub_group_shuffle_up((float)id, 1);
  own[4] = sub_group_shuffle_down((uint)id, 2);
  own[5] = sub_group_shuffle_xor(id, 1);
#ifdef cl_khr_fp64
  own[6] = (sub_group_shuffle_xor(1.0 + id * 0x1p-40, 2) - 1.0) * 0x1p40;
#else
  own[6] = id ^ 2;
#endif
  own[7] = __LINE__;
}`;

const roundingSource = `
kernel void run(global float *a, global float *b) {
  size_t i = get_global_id(0);
  float top = a[i];
  a[i] = top / b[i];
  b[i] = sqrt(top);
}`;

async function buildRun(context: Context, source: string): Promise<Kernel> {
  const options = { correctlyRoundedDivideSqrt: true, cache: false };
  return (await context.build(source, options)).kernel('run');
}

function assertShuffled(out: Int32Array, id: number, size: number): void {
  const lane = id % size;
  const [seenLane, seenSize, reversed, up, down, ...rest] = out.subarray(8 * id, 8 * id + 8);
  assertValues([seenLane, seenSize, reversed], [lane, size, id - lane + size - 1 - lane]);
  if (lane >= 1) assert.equal(up, id - 1);
  if (lane < size - 2) assert.equal(down, id + 2);
  assertValues(rest, [id ^ 1, id ^ 2, 18]);
}

export const capabilityCases: Cases = {
  async 'double works with fp64, and is refused by name without it'({ context, device }) {
    const run = async (): Promise<void> => {
      const out = context.buffer(Float64Array, 1);
      (await buildRun(context, doubleSource)).launch({ global: 1, args: [out, 1] });
      assertValues(await out.read(), [1 + 1e-15]);
    };
    if (device.capabilities.fp64) await run();
    else await assertFails(run, BuildError, /double|fp64/);
  },

  async 'subgroups shuffle with the capability, and are refused without it'({ context, device }) {
    const run = async (): Promise<void> => {
      const out = context.buffer(Int32Array, 8 * 128);
      (await buildRun(context, shuffleSource)).launch({ global: 128, local: 64, args: [out] });
      const result = await out.read();
      const size = device.subgroupSize ?? result[1]!;
      for (const id of sequence(128)) assertShuffled(result, id, size);
    };
    // A driver may have the functions for itself, without a backend that vouches for them.
    const isOffered = device.extensions.includes('cl_khr_subgroup_shuffle');
    if (device.capabilities.subgroupShuffle) await run();
    else if (!isOffered) await assertFails(run, BuildError, 'sub_group');
  },

  async 'division and square roots round correctly where that is offered'({ context, device }) {
    const tops = Float32Array.from(sequence(4096, (index) => 1 + index * 0.7311));
    const bottoms = Float32Array.from(sequence(4096, (index) => 3 + index * 0.0137));
    const [a, b] = [context.buffer(tops), context.buffer(bottoms)];
    (await buildRun(context, roundingSource)).launch({ global: 4096, args: [a, b] });
    const [quotients, roots] = await Promise.all([a.read(), b.read()]);
    // Without the capability, OpenCL allows 2.5 and 3 units in the last place.
    const tolerance = device.capabilities.correctlyRoundedDivideSqrt ? 0 : 4 * 2 ** -23;
    const isClose = (actual: number, exact: number): boolean =>
      Math.abs(actual - Math.fround(exact)) <= tolerance * exact;
    assert.ok(tops.every((top, index) => isClose(quotients[index]!, top / bottoms[index]!)));
    assert.ok(tops.every((top, index) => isClose(roots[index]!, Math.sqrt(top))));
  },
};
