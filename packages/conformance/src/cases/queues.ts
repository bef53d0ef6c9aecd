import { ArgumentError, DriverError, type Command } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues, withCapability } from '../expectations.js';
import { nextTurn } from '../host/host.js';
import { probeSource } from '../probe.js';
import { slowWorkResult, SPIN_ROUNDS, startSlowWork } from '../slow-work.js';
import { assert } from '../host/assert.js';

/** How often the event loop turns while a promise is pending. */
async function turnsDuring(work: PromiseLike<unknown>): Promise<number> {
  let [turns, isPending] = [0, true];
  const ended = Promise.resolve(work).finally(() => (isPending = false));
  const count = async (): Promise<void> => {
    for (await nextTurn(); isPending; await nextTurn()) turns++;
  };
  await Promise.all([ended, count()]);
  return turns;
}

export const queueCases: Cases = {
  async 'the current queue takes commands that name none'({ context }) {
    const buffer = context.buffer(Int32Array, 1);
    const first = context.queue;
    const second = context.createQueue();
    assert.ok(context.queues.includes(second) && buffer.fill(1).queue === first);
    context.queue = second;
    assert.ok(buffer.read().queue === second && buffer.read({ queue: first }).queue === first);
    await second.close();
    assert.ok(context.queue === first && !context.queues.includes(second));
  },

  async 'a new queue is the current one if all others are closed'({ open }) {
    const context = await open();
    await context.queue.close();
    const queue = context.createQueue();
    assert.equal(context.queue, queue);
    assertValues(await context.buffer(Int32Array, 1).read(), [0]);
  },

  async 'wait lists order every kind of command across queues'(fixture) {
    const { context, kernel } = fixture;
    await using first = context.createQueue();
    await using second = context.createQueue();
    const result = context.buffer(Uint32Array, 3);
    const { state, last } = startSlowWork(fixture, first);
    const copied = state.copyTo(result, { queue: second, waitFor: [last] });
    const filled = state.fill(7, { waitFor: [copied] });
    const added = kernel('add').launch({
      global: 1,
      args: [state, 1],
      queue: first,
      waitFor: [filled],
    });
    const kept = state.copyTo(result, { targetOffset: 1, queue: second, waitFor: [added] });
    const written = state.write([9], { queue: first, waitFor: [kept] });
    const joined = second.marker({ waitFor: [written, last] });
    const final = state.copyTo(result, { targetOffset: 2, waitFor: [joined] });
    const expected = [slowWorkResult(), 8, 9];
    assertValues(await result.read({ queue: first, waitFor: [final] }), expected);
    const promise = Promise.resolve() as unknown as Command;
    await assertFails(() => state.fill(0, { waitFor: [promise] }), ArgumentError, 'waitFor');
  },

  async 'a new buffer is zeroed before another queue uses it'(fixture) {
    const { context } = fixture;
    await using other = context.createQueue();
    startSlowWork(fixture);
    const buffer = context.buffer(Int32Array, 2);
    await buffer.write([5], { queue: other });
    assertValues(await buffer.read(), [5, 0]);
  },

  async 'a command is a promise, however late it is awaited'(fixture) {
    const { state, last } = startSlowWork(fixture);
    let hasEnded = false;
    const reading = state.read();
    await last.finally(() => (hasEnded = true));
    const [again, length] = await Promise.all([last, reading.then((array) => array.length)]);
    assertValues([hasEnded, again, length], [true, undefined, 1]);
  },

  async 'waiting leaves the event loop running'(fixture) {
    const { context, kernel } = fixture;
    const state = context.buffer(Uint32Array.of(1));
    const spin = kernel('spin').set([state, SPIN_ROUNDS]);
    await spin.launch({ global: 1 });
    for (let launch = 0; launch < 500; launch++) spin.launch({ global: 1 });
    assert.ok((await turnsDuring(state.read())) > 1);
  },

  async 'a build leaves the event loop running, where a driver does it'({ context, device }) {
    const turns = await turnsDuring(context.build(probeSource('6'), { cache: false }));
    // A backend with no binaries compiles as it launches.
    assert.ok(turns > 0 || !device.capabilities.binaries);
  },

  async "a failure that nobody awaited rejects the queue's next wait, once"({ observer, open }) {
    const context = await open();
    const buffer = context.buffer(Int32Array, 1);
    const failure = new DriverError('It failed on the device.', 'TEST');
    observer.nextFailure = failure;
    buffer.write([1]);
    assert.equal(await assertFails(() => buffer.read(), DriverError), failure);
    await context.finish();

    observer.nextFailure = failure;
    assert.equal(await assertFails(() => buffer.write([1]), DriverError), failure);
    await context.close();
  },

  async 'a profiling queue times its commands on the device'({ context, device, kernel }) {
    const state = context.buffer(Uint32Array.of(1));
    const spin = kernel('spin').set([state, SPIN_ROUNDS]);
    await withCapability(device, 'timings', async () => {
      await using queue = context.createQueue({ profiling: true });
      const started = performance.now();
      const launches = Array.from({ length: 150 }, () => spin.launch({ global: 1, queue }));
      const timings = await Promise.all(launches.map((launch) => launch.timings()));
      const elapsed = (performance.now() - started) / 1000;
      const total = timings.reduce((sum, { seconds }) => sum + seconds, 0);
      assert.ok(total > 0 && total <= elapsed, `${total} s on the device in ${elapsed} s`);
      assert.ok(timings.every(({ start, end }) => start <= end));
      assert.ok(timings[0]!.end <= timings.at(-1)!.start);
      assert.ok((await state.read({ queue }).timings()).start >= timings.at(-1)!.start);
      await assertFails(() => spin.launch({ global: 1 }).timings(), ArgumentError, 'profiling');
    });
  },
};
