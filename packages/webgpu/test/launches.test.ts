import { BuildError, openContext, UnsupportedError } from '@halocline/core';
import { afterAll, expect, test } from 'vitest';
import { webgpu } from '../src/index.js';

const context = await openContext({ backends: [webgpu] });
afterAll(() => context.close());
const { limits } = context.device;

const inputs = Array.from({ length: limits.maxBufferArguments + 4 }, (_, index) => `in${index}`);
const program = await context.build(`
  kernel void sum(global float4 *out, ${inputs.map((name) => `global const float4 *${name}`)}) {
    out[0] = ${inputs.map((name) => `${name}[0]`).join(' + ')};
  }
  kernel void add(global int *total, int amount) { total[0] += amount; }
  kernel void wide(global int *total, int16 low, int16 high) { total[0] += low.s1 + high.sf; }
  kernel void precise(global double *x) { x[0] *= 2; }
  kernel void gap(global int *out, global const int *a, global const int *b) { *out = b - a; }
  kernel void rotateLanes(global int *out) {
    uint next = (get_sub_group_local_id() + 1) % get_sub_group_size();
    out[get_global_id(0)] = sub_group_shuffle((int)get_global_id(0), next);
  }`);

test('sub-buffers of one parent count as one binding', async () => {
  const stride = limits.subBufferAlignment / 4;
  const values = Float32Array.from({ length: stride * (inputs.length + 1) }, (_, index) => index);
  const parent = context.buffer(values);
  const args = [0, ...inputs].map((_, index) =>
    parent.subBuffer({ offset: index * stride, length: 4 }),
  );
  program.kernel('sum').launch({ global: [1], args });
  const first = (stride * inputs.length * (inputs.length + 1)) / 2;
  const expected = [0, 1, 2, 3].map((lane) => first + lane * inputs.length);
  expect([...(await parent.read({ length: 4 }))]).toEqual(expected);
});

test('pointers into one buffer can be subtracted, though neither is read', async () => {
  const offset = limits.subBufferAlignment / 4;
  const parent = context.buffer(Int32Array, 3 * offset);
  const [a, b] = [1, 2].map((index) => parent.subBuffer({ offset: index * offset, length: 1 }));
  const out = context.buffer(Int32Array, 1);
  program.kernel('gap').launch({ global: [1], args: { out, a, b } });
  expect([...(await out.read())]).toEqual([offset]);
});

test('more separate buffers than bindings is an error that names the limit', () => {
  const args = [0, ...inputs].map(() => context.buffer(Float32Array, 4));
  const launch = () => program.kernel('sum').launch({ global: [1], args });
  expect(launch).toThrow(UnsupportedError);
  expect(launch).toThrow(/maxBufferArguments/);
});

test('each launch of a long batch has its own scalars, few or many', async () => {
  const total = context.buffer(Int32Array, 1);
  const [add, wide] = [program.kernel('add'), program.kernel('wide')];
  const count = 5000;
  for (let amount = 1; amount <= count; amount++) {
    const lanes = new Array(16).fill(amount);
    add.launch({ global: [1], args: [total, amount] });
    wide.launch({ global: [1], args: [total, lanes, lanes] });
  }
  expect([...(await total.read())]).toEqual([(3 * count * (count + 1)) / 2]);
});

test('double stops only the kernel that uses it, at its line', () => {
  expect(() => program.kernel('precise')).toThrow(BuildError);
  expect(() => program.kernel('precise')).toThrow(/:7:\d+: .*double/);
});

test('subgroups have the declared size', async () => {
  const size = context.device.subgroupSize;
  expect(context.device.capabilities.subgroupShuffle).toBe(size !== undefined);
  if (size === undefined) return;
  const out = context.buffer(Int32Array, 2 * size);
  program.kernel('rotateLanes').launch({ global: [2 * size], local: [2 * size], args: { out } });
  const result = await out.read();
  expect(result).toEqual(result.map((_, id) => id - (id % size) + ((id + 1) % size)));
});
