import { ArgumentError, ClosedError, localMemory, UnsupportedError } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence } from '../expectations.js';
import { assert } from '../host/assert.js';

const particle = { tag: -2, position: [0, 0, 0, 3.5], range: [4, -5] };

export const argumentCases: Cases = {
  async 'a scalar takes the type of its parameter'({ context, kernel }) {
    const integers = context.buffer(BigInt64Array, 8);
    const reals = context.buffer(Float32Array, 1);
    const values = [-1, 255, -32768, 65535, -(2 ** 31), 2 ** 32 - 1, -(2n ** 63n), 2n ** 40n];
    const scalars = kernel('scalars');
    scalars.launch({ global: 1, args: [integers, reals, ...values, 3] });
    assertValues(await integers.read(), values.map(BigInt));
    assertValues(await reals.read(), [3]);
    scalars.launch({ global: 1, args: { l: -7, f: 0 } });
    scalars.launch({ global: 1, args: { f: -0 } });
    assertValues([(await integers.read())[6], ...(await reals.read())], [-7n, -0]);
  },

  async 'a vector is an array'({ context, kernel }) {
    const out = context.buffer(Float32Array, 7);
    const b = [-4, 5];
    const vectors = kernel('vectors');
    vectors.launch({ global: 1, args: { out, a: Float32Array.of(1, 2, 3), b, c: sequence(8) } });
    b[1] = 6;
    assertValues(await out.read(), [1, 2, 3, -4, 5, 0, 7]);
    vectors.launch({ global: 1, args: { b } });
    assertValues(await out.read(), [1, 2, 3, -4, 6, 0, 7]);
  },

  async 'a struct is an object, or its own bytes'({ context, kernel }) {
    const out = context.buffer(Float32Array, 4);
    const structs = kernel('structs');
    structs.launch({ global: 1, args: { out, swarm: { count: 1, first: particle } } });
    assertValues(await out.read(), [1, -2, 3.5, -5]);
    const bytes = new DataView(new ArrayBuffer(64));
    bytes.setInt32(0, 6, true);
    bytes.setInt8(16, 7);
    bytes.setFloat32(44, 8, true);
    bytes.setInt16(50, 9, true);
    structs.launch({ global: 1, args: { swarm: bytes } });
    assertValues(await out.read(), [6, 7, 8, 9]);
  },

  async 'local memory is sized at launch'({ context, device, kernel }) {
    const values = context.buffer(Int32Array, sequence(8));
    const reverse = kernel('reverse_groups');
    reverse.launch({ global: 8, local: 4, args: [values, localMemory(16)] });
    assertValues(await values.read(), [3, 2, 1, 0, 7, 6, 5, 4]);
    reverse.launch({ global: 8, local: 8, args: { scratch: localMemory(32) } });
    assertValues(await values.read(), [4, 5, 6, 7, 0, 1, 2, 3]);
    reverse.set('scratch', localMemory(device.limits.localMemory + 256));
    await assertFails(() => reverse.launch({ global: 4 }), UnsupportedError, 'local memory');
  },

  async 'a pointer may be null or constant, and one buffer may come twice'({ context, kernel }) {
    const out = context.buffer(Int32Array, 1);
    const table = context.buffer(Int32Array.of(5, 6));
    kernel('or_default').launch({ global: 1, args: [out, null, table] });
    assertValues(await out.read(), [6]);
    kernel('or_default').launch({ global: 1, args: [out, table, table] });
    assertValues(await out.read(), [5]);
    const both = context.buffer(Float32Array.of(1, 2));
    kernel('axpy').launch({ global: 2, args: [2, both, both] });
    assertValues(await both.read(), [3, 6]);
  },

  async 'arguments are set one at a time, tracked and reset'({ context, kernel }) {
    const x = context.buffer(Float32Array.of(1, 2));
    const y = context.buffer(Float32Array, 2);
    const axpy = kernel('axpy').set(1, x);
    assertValues([axpy.isSet('x'), axpy.isSet(0), ...axpy.missing], [true, false, 'a', 'y']);
    const launch = (): unknown => axpy.launch({ global: 2 });
    await assertFails(launch, ArgumentError, 'axpy', 'a (float)', 'y (global float*)');
    axpy.set('a', 2).set({ y }).launch({ global: 2 });
    assertValues(await y.read(), [2, 4]);
    assertValues(axpy.reset('a').missing, ['a']);
    assertValues(axpy.reset().missing, ['a', 'x', 'y']);
  },

  async 'each launch sees the arguments and sizes of its moment'({ context, kernel }) {
    const [even, odd] = [context.buffer(Int32Array, 2), context.buffer(Int32Array, 2)];
    const add = kernel('add');
    const sizes = { global: [1], local: [1] };
    for (const [turn, values] of [even, odd, even, odd].entries()) {
      sizes.global[0] = turn < 2 ? 1 : 2;
      add.set([values, 10 ** turn]).launch(sizes);
    }
    assertValues([...(await even.read()), ...(await odd.read())], [101, 100, 1010, 1000]);
    even.close();
    await assertFails(() => add.set(0, even), ClosedError, 'values');
    odd.close();
    await assertFails(() => add.launch(sizes), ClosedError, 'values');
  },

  async 'two objects for one kernel keep their own arguments'({ context, kernel }) {
    const [first, second] = [context.buffer(Int32Array, 1), context.buffer(Int32Array, 1)];
    const kernels = [kernel('add').set([first, 1]), kernel('add').set([second, 10])];
    for (const each of [...kernels, ...kernels]) each.launch({ global: 1 });
    assertValues([...(await first.read()), ...(await second.read())], [2, 20]);
  },

  async 'an ill-typed argument is an error that names kernel, parameter and type'(fixture) {
    const { context, kernel } = fixture;
    const integers = context.buffer(Int32Array, 1);
    const mistakes: [kernel: string, parameter: string, value: unknown, ...mentions: string[]][] = [
      ['add', 'amount', 1.5, '(int)', '1.5'],
      ['add', 'amount', 2 ** 31, '(int)', '2147483647'],
      ['add', 'amount', '1', '(int)'],
      ['add', 'amount', undefined, '(int)'],
      ['add', 'amount', integers, '(int)'],
      ['add', 'values', 3, '(global int*)', 'a buffer'],
      ['add', 'values', Int32Array.of(1), '(global int*)', 'context.buffer'],
      ['axpy', 'x', integers, '(global float*)', 'Float32Array'],
      ['axpy', 'x', context.buffer(Uint8Array, 4), 'Uint8Array', 'buffer.as(Float32Array)'],
      ['move', 'particles', context.buffer(Float64Array, 6), 'Particle', 'Float64Array'],
      ['axpy', 'a', 1n, '(float)'],
      ['scalars', 'ui', -1, '(uint)'],
      ['scalars', 'l', 2 ** 60, '(long)', 'bigint'],
      ['vectors', 'a', [1, 2], '(float3)', 'array of 3'],
      ['vectors', 'b', [1, 2.5], '(int2)', '[1]'],
      ['structs', 'swarm', { count: 1 }, 'Swarm', '.first'],
      ['structs', 'swarm', { count: 1, first: { ...particle, tags: 1 } }, 'Did you mean tag?'],
      ['structs', 'swarm', new Uint8Array(60), '64 bytes'],
      ['reverse_groups', 'scratch', integers, '(local int*)', 'localMemory'],
    ];
    for (const [name, parameter, value, ...mentions] of mistakes) {
      const set = (): unknown => kernel(name).set(parameter, value as never);
      const error = await assertFails(set, ArgumentError, name, parameter, ...mentions);
      assert.ok(error.inputError);
    }
    await assertFails(() => kernel('add').set({ amont: 1 }), ArgumentError, 'Did you mean amount?');
    await assertFails(() => kernel('add').set([integers, 1, 2]), ArgumentError, 'takes 2');
    await assertFails(() => kernel('add').set(2, 1), ArgumentError, 'no parameter 2');
  },
};
