import { ArgumentError, ClosedError, type DeviceBuffer } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, withCapability } from '../expectations.js';
import { collectGarbageUntil } from '../garbage.js';
import { collectGarbageNow } from '../host/host.js';
import { imageSource } from '../kernels.js';
import { startSlowWork } from '../slow-work.js';
import { assert } from '../host/assert.js';

const tinySource = 'kernel void one(global int *out) { out[0] = 1; }';

export const lifetimeCases: Cases = {
  async 'close and await using free at once'({ context, observer }) {
    const buffer = context.buffer(Int32Array, 4);
    let before = observer.liveBuffers;
    buffer.close();
    buffer.close();
    assert.equal(observer.liveBuffers, before - 1);
    {
      await using scoped = context.buffer(Int32Array, 4);
      before = observer.liveBuffers;
      assert.ok(!scoped.closed);
    }
    assert.ok(observer.liveBuffers < before);
  },

  async 'collection frees what was never closed, and nothing else'({ context, kernel, observer }) {
    await collectGarbageUntil(() => observer.liveBuffers === 0);
    const before = observer.liveBuffers;
    const window = context.buffer(Int32Array.of(1, 2)).subBuffer({ length: 1 });
    const add = kernel('add').set([context.buffer(Int32Array, 1), 1]);
    const litter = (): void => void context.buffer(Int32Array, 1024);
    for (let count = 0; count < 20; count++) litter();
    await context.finish();
    await collectGarbageUntil(() => observer.liveBuffers <= before + 2);
    assert.ok(observer.liveBuffers <= before + 2, `${observer.liveBuffers - before} are left`);
    await add.launch({ global: 1 });
    assertValues(await window.read(), [1]);
  },

  async 'a transfer survives the collection of its array'(fixture) {
    const { context } = fixture;
    const length = 1 << 21;
    using buffer = context.buffer(Int32Array, length);
    const startTransfers = (): void => {
      startSlowWork(fixture);
      buffer.read();
      buffer.write(new Int32Array(length).fill(7));
    };
    startTransfers();
    collectGarbageNow();
    const litter = Array.from({ length: 4 }, () => new Int32Array(length).fill(-1));
    collectGarbageNow();
    assert.ok((await buffer.read()).every((value) => value === 7));
    assert.ok(litter.every((array) => array.every((value) => value === -1)));
  },

  async 'commands still run when what they use is closed'({ context }) {
    const program = await context.build(tinySource, { cache: false });
    const out = context.buffer(Int32Array, 2);
    const pinned = context.pinned(Int32Array, 1);
    pinned.array[0] = 2;
    program.kernel('one').launch({ global: 1, args: [out] });
    out.write(pinned.array, { offset: 1 });
    const reading = out.read();
    for (const resource of [program, pinned, out]) resource.close();
    assertValues(await reading, [1, 2]);
  },

  async 'a launch that is still queued keeps its image, sampler and sub-buffer'(fixture) {
    const { context, device } = fixture;
    await withCapability(device, 'images', async () => {
      const format = { channels: 'rgba', type: 'float32' } as const;
      const image = context.image({ size: [2, 1], format, data: [10, 0, 0, 0, 20, 0, 0, 0] });
      const program = await context.build(imageSource, { cache: false });
      const sampler = context.sampler({ normalized: true, filter: 'linear' });
      const places = context.buffer(Float32Array.of(0.5, 0.5));
      const whole = context.buffer(Float32Array, 4);
      const out = whole.subBuffer({ length: 1 });
      startSlowWork(fixture);
      program.kernel('sample2d').launch({ global: 1, args: { image, sampler, places, out } });
      for (const resource of [image, sampler, places, out, program]) resource.close();
      // It is likely to take the place of a sampler that was freed.
      context.sampler({ addressing: 'clamp' });
      assertValues(await whole.read({ length: 1 }), [15]);
    });
  },

  async 'use after close is an error'({ context, device, kernel }) {
    const buffer = context.buffer(Int32Array, 1);
    const open = context.buffer(Int32Array, 1);
    const add = kernel('add').set([buffer, 1]);
    const program = await context.build(tinySource, { cache: false });
    const one = program.kernel('one');
    const queue = context.createQueue();
    const pinned = context.pinned(Int32Array, 16);
    const { array } = pinned;
    for (const resource of [buffer, program, pinned]) resource.close();
    await queue.close();

    const uses = [
      () => buffer.read(),
      () => buffer.write([]),
      () => buffer.fill(1),
      () => buffer.subBuffer({}),
      () => buffer.handle,
      () => open.copyTo(buffer),
      () => add.launch({ global: 1 }),
      () => program.kernel('one'),
      () => one.launch({ global: 1, args: [open] }),
      () => one.info(),
      () => open.read({ queue }),
      () => queue.finish(),
      () => pinned.array,
    ];
    for (const use of uses) await assertFails(use, ClosedError);
    assert.equal(array.length, device.capabilities.pinnedMemory ? 0 : 16);
  },

  async 'closing a context finishes its work and closes all that it made'({ observer, open }) {
    const context = await open();
    const program = await context.build(tinySource, { cache: false });
    const buffer = context.buffer(Int32Array, 1);
    const before = observer.liveBuffers;
    const launch = program.kernel('one').launch({ global: 1, args: [buffer] });
    const reading = buffer.read();
    const building = assertFails(() => context.build(tinySource, { cache: false }), ClosedError);
    await Promise.all([context.close(), context.close(), building]);

    await launch;
    assertValues(await reading, [1]);
    assert.ok(observer.liveBuffers < before && buffer.closed && program.closed);
    const uses = [
      () => buffer.read(),
      () => context.buffer(Int32Array, 1),
      () => context.build(tinySource),
      () => context.createQueue(),
      () => context.finish(),
    ];
    for (const use of uses) await assertFails(use, ClosedError, 'context');
  },

  async 'the objects of two contexts do not mix'({ context, kernel, open }) {
    const other = await open();
    const foreign: DeviceBuffer<Int32Array> = other.buffer(Int32Array, 1);
    const own = context.buffer(Int32Array, 1);
    const mixes = [
      () => kernel('add').launch({ global: 1, args: [foreign, 1] }),
      () => own.copyTo(foreign),
      () => own.read({ queue: other.queue }),
      () => own.read({ waitFor: [foreign.fill(1)] }),
    ];
    for (const mix of mixes) await assertFails(mix, ArgumentError, 'another context');
  },
};
