import {
  ArgumentError,
  ClosedError,
  OutOfMemoryError,
  type DeviceBuffer,
  type TypedArray,
  type TypedArrayType,
} from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence, withCapability } from '../expectations.js';
import { assert } from '../host/assert.js';

const samples: readonly TypedArray[] = [
  Int8Array.of(-128, 1, 127),
  Uint8Array.of(0, 1, 255),
  Int16Array.of(-32768, 1, 32767),
  Uint16Array.of(0, 1, 65535),
  Int32Array.of(-(2 ** 31), 1, 2 ** 31 - 1),
  Uint32Array.of(0, 1, 2 ** 32 - 1),
  BigInt64Array.of(-(2n ** 63n), 1n, 2n ** 63n - 1n),
  BigUint64Array.of(0n, 1n, 2n ** 64n - 1n),
  Float32Array.of(-0, NaN, 1.5),
  Float64Array.of(Math.PI, -Infinity, 5e-324),
];

export const bufferCases: Cases = {
  async 'every typed array is kept, zeroed and filled'({ context }) {
    for (const sample of samples) {
      const type = sample.constructor as TypedArrayType;
      assert.deepEqual(await context.buffer(sample).read(), sample);
      assert.deepEqual(await context.buffer(type, sample.values()).read(), sample);
      const buffer = context.buffer(type, 5);
      assert.deepEqual(await buffer.read(), new type(5));
      buffer.fill(sample[2]!, { offset: 1, length: 3 });
      const zero = new type(1)[0];
      assertValues(await buffer.read(), [zero, sample[2], sample[2], sample[2], zero]);
    }
  },

  async 'a new buffer holds zeros where an old one held more'({ context }) {
    for (let round = 0; round < 4; round++) {
      using buffer = context.buffer(Uint8Array, 4099);
      assert.ok((await buffer.read()).every((value) => value === 0));
      await buffer.fill(255);
    }
  },

  async 'a long fill sets its range and no more'({ context }) {
    const length = 2_700_001;
    using buffer = context.buffer(Int16Array, length + 8);
    buffer.fill(0x1234, { offset: 3, length });
    const isRight = (value: number, index: number): boolean =>
      value === (index >= 3 && index < 3 + length ? 0x1234 : 0);
    assert.ok((await buffer.read()).every(isRight));
  },

  async 'a buffer is made from a subarray, a subclass, a set or shared memory'({ context }) {
    assertValues(await context.buffer(Int16Array.of(1, 2, 3, 4).subarray(1, 3)).read(), [2, 3]);
    class Bytes extends Uint8Array {} // as Node's Buffer is
    assertValues(await context.buffer(Bytes.of(104, 105)).read(), [104, 105]);
    assertValues(await context.buffer(Float32Array, new Set([0.5, 2])).read(), [0.5, 2]);
    const shared = new Int32Array(new SharedArrayBuffer(8)).fill(7);
    const buffer = context.buffer(shared);
    await buffer.write(shared.fill(8).subarray(1), { offset: 1 });
    assertValues(await buffer.read({ into: shared }), [7, 8]);
  },

  async 'the device keeps what an array held when it was given'({ context }) {
    const data = Float32Array.of(1, 2, 3);
    const made = context.buffer(data);
    data.fill(4);
    const written = context.buffer(Float32Array, 3);
    await written.write(data);
    data.fill(5);
    assertValues([...(await made.read()), ...(await written.read())], [1, 2, 3, 4, 4, 4]);
  },

  async 'reads, writes and copies take offsets in elements'({ context }) {
    const buffer = context.buffer(Float64Array, sequence(6));
    buffer.write([10, 11], { offset: 3 });
    assertValues(await buffer.read({ offset: 2, length: 3 }), [2, 10, 11]);
    const into = new Float64Array(4).fill(-1);
    assert.equal(await buffer.read({ offset: 4, length: 2, into }), into);
    await buffer.read({ offset: 1, into: into.subarray(3) });
    assertValues(into, [11, 5, -1, 1]);
    assertValues(await buffer.read({ offset: 5, into }), [5, 5, -1, 1]);
    const target = context.buffer(Float64Array, 4);
    buffer.copyTo(target, { offset: 2, length: 2, targetOffset: 1 });
    assertValues(await target.read(), [0, 2, 10, 0]);
  },

  async 'bytes move at any offset without touching their neighbours'({ context }) {
    const nines = context.buffer(new Uint8Array(8).fill(9));
    nines.write(Uint8Array.of(1, 2, 3), { offset: 1 });
    assertValues(await nines.read(), [9, 1, 2, 3, 9, 9, 9, 9]);
    assertValues(await nines.read({ offset: 3, length: 2 }), [3, 9]);
    const odd = context.buffer(new Uint8Array(7).fill(5));
    nines.copyTo(odd, { offset: 1, length: 3, targetOffset: 3 });
    odd.fill(6, { offset: 1, length: 1 });
    assertValues(await odd.read(), [5, 6, 5, 1, 2, 3, 5]);
  },

  async 'a copy within one buffer may overlap'({ context }) {
    for (const [offset, targetOffset] of [
      [0, 2],
      [3, 1],
      [0, 5],
      [2, 2],
    ] as const) {
      const buffer = context.buffer(Int32Array, sequence(10));
      buffer.copyTo(buffer, { offset, targetOffset, length: 5 });
      assertValues(await buffer.read(), sequence(10).copyWithin(targetOffset, offset, offset + 5));
    }
  },

  async 'length 0 does nothing'({ context, kernel }) {
    const empty = context.buffer(Int32Array, 0);
    const buffer = context.buffer(Int32Array.of(1, 2));
    await empty.write([]);
    await empty.fill(7);
    await empty.copyTo(buffer);
    await buffer.write(new Int32Array(0), { offset: 2 });
    await buffer.fill(7, { length: 0 });
    await buffer.copyTo(context.buffer(new Int32Array(0)), { length: 0 });
    await buffer.writeRegion(Int32Array.of(7), { size: [1, 0] });
    await kernel('add').launch({ global: [0], args: [buffer, 7] });
    await kernel('add').launch({ global: [2, 0], local: [1, 1], args: [empty, 7] });
    assertValues([...(await empty.read()), ...(await buffer.read({ offset: 2 }))], []);
    assertValues(await buffer.read(), [1, 2]);
  },

  async 'offsets past 2 GiB and 4 GiB give the right bytes, or a named limit'({ context, device }) {
    for (const edge of [2 ** 31, 2 ** 32]) {
      const make = (): DeviceBuffer<Uint8Array> =>
        context.buffer(Uint8Array, edge + 4096, { zeroed: false });
      if (edge + 4096 > device.limits.maxAllocation) {
        await assertFails(
          make,
          OutOfMemoryError,
          'maxAllocation',
          `${device.limits.maxAllocation}`,
        );
        continue;
      }
      using buffer = make();
      buffer.fill(9, { length: 64 });
      buffer.fill(7, { offset: edge, length: 64 });
      buffer.write([1, 2, 3], { offset: edge + 1 });
      buffer.copyTo(buffer, { offset: edge, length: 4, targetOffset: edge + 8 });
      const expected = [7, 1, 2, 3, 7, 7, 7, 7, 7, 1, 2, 3];
      assertValues(await buffer.read({ offset: edge, length: 12 }), expected);
      const source = { offset: edge, origin: [1, 0], shape: [8, 2] };
      const box = await buffer.readRegion(new Uint8Array(4), { size: [2, 2], source });
      assertValues(box, [1, 2, 1, 2]);
      assertValues(await buffer.read({ length: 12 }), Array(12).fill(9));
    }
  },

  async 'a buffer past the largest allocation is refused by name'({ context, device }) {
    const make = (): unknown => context.buffer(Uint8Array, device.limits.maxAllocation + 1);
    await assertFails(make, OutOfMemoryError, 'maxAllocation');
  },

  async 'a wrong range, array or option is an error that names it'({ context }) {
    const buffer = context.buffer(Int32Array, 4);
    const mistakes: [() => unknown, string][] = [
      [() => buffer.read({ offset: 3, length: 2 }), 'has only 4'],
      [() => buffer.read({ offset: 5 }), 'has only 4'],
      [() => buffer.read({ offset: -1 }), 'offset'],
      [() => buffer.read({ length: 1.5 }), 'length'],
      [() => buffer.read({ length: 3, into: new Int32Array(2) }), 'array of 2'],
      [() => buffer.read(new Int32Array(4) as never), 'object of options'],
      [() => buffer.write(new Int32Array(5)), 'has only 4'],
      [() => buffer.write(new Float32Array(1) as never), 'Int32Array'],
      [() => buffer.write([0.5]), 'whole number'],
      [() => buffer.write([1], { ofset: 1 } as never), 'Did you mean offset?'],
      [() => buffer.fill(2 ** 31), '2147483647'],
      [() => buffer.copyTo(context.buffer(Int32Array, 3)), 'has only 3'],
      [() => buffer.copyTo(context.buffer(Float32Array, 4) as never), 'Float32Array'],
      [() => context.buffer(Int32Array, -1), 'length'],
      [() => context.buffer([1, 2] as never), 'typed array'],
      [() => context.buffer(Uint8Array, [256]), 'Element 0'],
      [() => context.mirror(Int32Array.of(1) as never, { access: 'read' } as never), 'access'],
    ];
    for (const [mistake, mention] of mistakes) await assertFails(mistake, ArgumentError, mention);
    assertValues(await buffer.read(), [0, 0, 0, 0]);
  },

  async 'access flags hold for kernels and for the host'({ context, kernel }) {
    const x = context.buffer(Float32Array.of(1, 2), { access: 'read', hostAccess: 'none' });
    const y = context.buffer(Float32Array, 2, { hostAccess: 'read' });
    const axpy = kernel('axpy');
    axpy.launch({ global: 2, args: [3, x, y] });
    assertValues(await y.read(), [3, 6]);
    await assertFails(() => x.read(), ArgumentError, "hostAccess: 'none'");
    await assertFails(() => y.write([1]), ArgumentError, "hostAccess: 'read'");
    await assertFails(() => axpy.set('y', x), ArgumentError, 'axpy', "access: 'read'");
  },

  async "a buffer lies over the caller's own memory"({ context, device, kernel }) {
    await withCapability(device, 'hostMemory', async () => {
      const array = Int32Array.of(1, 2, 3);
      using buffer = context.wrap(array);
      kernel('add').launch({ global: 3, args: [buffer, 10] });
      await buffer.read({ into: array });
      assertValues(array, [11, 12, 13]);
      await buffer.write(array.fill(5));
      assertValues(await buffer.read(), [5, 5, 5]);
    });
  },

  async 'a sub-buffer is a window on its parent'({ context, device, kernel }) {
    const step = Math.max(device.limits.subBufferAlignment / 4, 4);
    const parent = context.buffer(Int32Array, 3 * step);
    const window = parent.subBuffer({ offset: step });
    const inner = window.subBuffer({ offset: step, length: 2 });
    window.write([1, 2], { offset: 1 });
    kernel('add').launch({ global: 3, args: [window, 10] });
    kernel('add').launch({ global: 2, args: [inner, 7] });
    assertValues(await parent.read({ offset: step - 1, length: 5 }), [0, 10, 11, 12, 0]);
    assertValues(await parent.read({ offset: 2 * step, length: 3 }), [7, 7, 0]);
    assertValues(await inner.read(), [7, 7]);
    await assertFails(() => inner.read({ length: 3 }), ArgumentError, 'has only 2');
    if (device.limits.subBufferAlignment > 4) {
      await assertFails(() => parent.subBuffer({ offset: 1 }), ArgumentError, 'multiple of');
    }
    parent.close();
    await assertFails(() => inner.read(), ClosedError);
  },

  async 'a buffer is seen as another type'({ context, kernel }) {
    const reals = context.buffer(Float32Array.of(1, 2));
    kernel('add').launch({ global: 2, args: [reals.as(Int32Array), 1 << 23] });
    assertValues(await reals.read(), [2, 4]);
    assertValues(await reals.as(Uint8Array).read({ offset: 3, length: 1 }), [0x40]);
  },

  async 'pinned arrays start as zeros, and transfer whole or in part'({ context }) {
    using pinned = context.pinned(Float32Array, 1024);
    assert.ok(pinned.array.length === 1024 && pinned.array.every((value) => value === 0));
    pinned.array.set(sequence(1024));
    const buffer = context.buffer(Float32Array, 1024);
    buffer.write(pinned.array);
    await buffer.read({ offset: 1000, into: pinned.array.subarray(2, 5) });
    assertValues(pinned.array.subarray(0, 6), [0, 1, 1000, 1001, 1002, 5]);
  },
};
