import { Library, localMemory } from '@halocline/core';
import { afterAll, expect, test } from 'vitest';
import { executionError, translate } from '../src/addon/failure.js';
import { addon } from '../src/addon/load.js';
import { adoptContext } from '../src/index.js';
import { openTestContext } from './target.js';

const context = await openTestContext();
afterAll(() => context.close());

const build = (source, options) => context.build(source, { cache: false, ...options });

test("a source that only the driver understands runs on the driver's metadata", async () => {
  const source = `typedef struct { int value[__builtin_popcount(1)]; } Box;
  kernel void f(global int *out, global const int *in, local int *scratch, ushort2 pair, Box box) {
    out[0] = in[0] + pair.y + box.value[0];
  }`;
  expect(() => new Library(source).kernels).toThrow();
  const kernel = (await build(source)).kernel('f');
  expect(kernel.parameters.map(({ name, access }) => `${name} ${access}`)).toEqual([
    'out read-write',
    'in read',
    'scratch read-write',
    'pair read',
    'box read',
  ]);
  const out = context.buffer(Int32Array, 1);
  const input = context.buffer(Int32Array.of(100));
  kernel.launch({ global: 1, args: [out, input, localMemory(4), [0, 20], Int32Array.of(3)] });
  expect([...(await out.read())]).toEqual([123]);
  expect(() => kernel.set('box', { value: 3 })).toThrow(/box.*as bytes/);
});

test('inline assembly in a body costs neither typedefs nor structs', async () => {
  const program = await build(`
  typedef float real;
  typedef struct __attribute__((packed)) { char tag; real scale; } Settings;
  kernel void f(global real *out, real value, Settings settings) {
    if (value > 0) { __asm__ volatile(""); }
    out[0] = value * settings.scale;
  }`);
  const out = context.mirror(Float32Array, 1);
  program.kernel('f').launch({ global: 1, args: [out, 1.5, { tag: 1, scale: 3 }] });
  expect([...(await out.read())]).toEqual([4.5]);
});

test("lines under a driver's own macro decide the types, and what is written", async () => {
  const program = await build(`
  #ifdef __clang__
  kernel void f(global int *out, int value) { out[0] = value; }
  #else
  kernel void f(global int *out, float value) {}
  #endif`);
  const out = context.mirror(Int32Array, 1);
  program.kernel('f').launch({ global: 1, args: [out, 5] });
  expect([...(await out.read())]).toEqual([5]);
});

test('tanh reaches 1 for vectors too, and a source may use the name itself', async () => {
  const program = await build('kernel void f(global float4 *x) { x[0] = tanh(x[0]); }');
  const values = context.buffer(Float32Array.of(50, -Infinity, NaN, 0.5));
  program.kernel('f').launch({ global: 1, args: [values] });
  expect([...(await values.read())]).toEqual([1, -1, NaN, expect.closeTo(Math.tanh(0.5), 6)]);
  const own = 'constant int halocline_tanh = 0; kernel void g(global int *tanh) { tanh[0] = 1; }';
  expect((await build(own)).kernels).toHaveLength(1);
});

test("PoCL's bare binary loads, with the parameters that the driver tells", async () => {
  const program = await build('kernel void f(global int *out, int value) { out[0] = value; }');
  const loaded = await context.load(await program.binaries());
  const out = context.buffer(Int32Array, 1);
  loaded.kernel('f').launch({ global: 1, args: { out, value: 8 } });
  expect([...(await out.read())]).toEqual([8]);
});

test('an option that the driver refuses is a build error that shows it', async () => {
  await expect(build('kernel void f() {}', { options: '-cl-no-such-thing' })).rejects.toMatchObject(
    {
      name: 'BuildError',
      message: expect.stringContaining('-cl-no-such-thing'),
    },
  );
});

test('what cannot be a handle, or a queue of another context, is not adopted', async () => {
  for (const handle of [0n, 12, undefined, -8n]) {
    await expect(adoptContext({ context: handle })).rejects.toThrow(/native handle/);
  }
  await using other = await openTestContext();
  const mixed = { context: context.handle, queue: other.queue.handle };
  await expect(adoptContext(mixed)).rejects.toThrow(/another context/);
});

test('the addon throws on a released, mistyped or missing handle', () => {
  const native = addon.retainContext(context.handle);
  expect(() => addon.flush(native)).toThrow(/another kind/);
  expect(() => addon.flush({})).toThrow();
  expect(() => addon.createBuffer(native, 0, 8, new Uint8Array(4))).toThrow(/too short/);
  addon.release(native);
  addon.release(native);
  expect(() => addon.createBuffer(native, 0, 8)).toThrow(/released/);
});

test.each([
  ['clEnqueueNDRangeKernel', -4, 'OutOfMemoryError'],
  ['clCreateBuffer', -5, 'OutOfMemoryError'],
  ['clEnqueueReadBuffer', -5, 'DeviceLostError'],
  ['clEnqueueReadBuffer', -36, 'DeviceLostError'],
  ['clFlush', -9999, 'DeviceLostError'],
  ['clCreateKernel', -30, 'DriverError'],
])('%s failing with %d is a typed error', (call, status, name) => {
  const error = translate(Object.assign(new Error(call), { status }), 'go on');
  expect(error).toMatchObject({ name, message: expect.stringContaining(call) });
  expect(error).not.toHaveProperty('inputError');
});

test('a command that fails on the device is a lost device, unless memory ran out', () => {
  expect([-5, -4].map((status) => executionError(status).name)).toEqual([
    'DeviceLostError',
    'OutOfMemoryError',
  ]);
});
