import { ClosedError } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, sequence, withCapability } from '../expectations.js';
import { imageSource } from '../kernels.js';

export const mirrorCases: Cases = {
  async 'only what a kernel may write is downloaded, and once'({ context, kernel, observer }) {
    const x = context.mirror(Float32Array.of(1, 2));
    const y = context.mirror(Float32Array, 2);
    const axpy = kernel('axpy');
    for (let launch = 0; launch < 3; launch++) axpy.launch({ global: 2, args: [1, x, y] });
    assertValues(await x.read(), [1, 2]);
    assertValues(observer.takeTransfers(), []);
    for (const result of await Promise.all([y.read(), y.read()])) assertValues(result, [3, 6]);
    await y.read();
    assertValues(observer.takeTransfers(), ['read 8']);
  },

  async 'a launch uploads only what the host changed'({ context, kernel, observer }) {
    const x = context.mirror(Float32Array, 100);
    const y = context.buffer(Float32Array, 100);
    x.write([1, 2], { offset: 10 });
    x.write([3, 4], { offset: 11 });
    await x.update((part) => part.fill(5), { offset: 90, length: 2 });
    assertValues(observer.takeTransfers(), []);
    const axpy = kernel('axpy');
    axpy.launch({ global: 100, args: [1, x, y] });
    axpy.launch({ global: 100 });
    assertValues(observer.takeTransfers(), ['write 12', 'write 8']);
    const changed: Record<number, number> = { 10: 2, 11: 6, 12: 8, 90: 10, 91: 10 };
    assertValues(
      await y.read(),
      sequence(100, (index) => changed[index] ?? 0),
    );
  },

  async 'a mirror lends its buffer, and downloads only after a loan that may write'({
    context,
    observer,
  }) {
    const values = context.mirror(Int32Array, [1, 2, 3]);
    const copy = context.buffer(Int32Array, 3);
    values.write([4]);
    const reading = values.lend('read');
    reading.buffer.copyTo(copy);
    reading.close();
    await values.read();
    assertValues(observer.takeTransfers(), ['write 4']);
    const writing = values.lend('read-write');
    writing.buffer.fill(7, { offset: 2 });
    writing.close();
    assertValues(await values.read(), [4, 2, 7]);
    assertValues(await copy.read(), [4, 2, 3]);
  },

  async 'changes on both sides land in the order that they were made'({ context, kernel }) {
    await using other = context.createQueue();
    const values = context.mirror(Int32Array, [1, 2, 3]);
    const add = kernel('add').set({ values, amount: 10 });
    values.write([4]);
    add.launch({ global: 3 });
    values.write([5], { offset: 1 });
    add.launch({ global: 3, queue: other });
    const early = values.read();
    values.write([6], { offset: 2 });
    await early;
    await values.update((all) => (all[0]! *= 2));
    add.launch({ global: 3 });
    assertValues(await values.read(), [58, 25, 16]);
    values.close();
    await assertFails(() => values.read(), ClosedError);
    await assertFails(() => add.launch({ global: 3 }), ClosedError, 'values');
  },

  async 'a mirror that is overwritten is not downloaded'({ context, kernel, observer }) {
    const values = context.mirror(Int32Array, 2);
    kernel('add').launch({ global: 2, args: [values, 1] });
    values.write([7, 8]);
    assertValues(await values.read(), [7, 8]);
    assertValues(observer.takeTransfers(), []);
  },

  async 'mirrored images sync lazily'({ context, device, observer }) {
    await withCapability(device, 'images', async () => {
      const shape = { size: [1, 1], format: { channels: 'rgba', type: 'unorm8' } } as const;
      using plain = context.mirrorImage({ ...shape, data: [1, 2, 3, 4] });
      using inverse = context.mirrorImage(shape);
      using program = await context.build(imageSource, { cache: false });
      await plain.update((pixels) => (pixels[0] = 55));
      const invert = program.kernel('invert').set([plain, inverse]);
      invert.launch({ global: [1, 1] });
      invert.launch({ global: [1, 1] });
      assertValues(await plain.read(), [55, 2, 3, 4]);
      assertValues(await inverse.read(), [200, 253, 252, 251]);
      assertValues(observer.takeTransfers(), ['writeImage 4', 'readImage 4']);
    });
  },
};
