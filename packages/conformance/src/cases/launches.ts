import {
  ArgumentError,
  ClosedError,
  UnsupportedError,
  type Arguments,
  type WorkRange,
} from '@halocline/core';
import type { Cases, Fixture } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { assert } from '../host/assert.js';

/** The dimensions, then the global size, local size and offset that a kernel sees. */
async function seenGeometry({ context, kernel }: Fixture, range: WorkRange): Promise<number[]> {
  using out = context.buffer(Uint32Array, 10);
  kernel('geometry').launch({ ...range, args: [out] });
  return [...(await out.read())];
}

async function assertEachRunsOnce(
  { context, kernel }: Fixture,
  global: number[],
  local?: number[],
): Promise<void> {
  const count = global.reduce((product, extent) => product * extent);
  using visits = context.buffer(Uint32Array, count + 1024);
  kernel('visit').launch({ global, local, args: [visits] });
  const wrong = (await visits.read()).findIndex((times, index) => times !== Number(index < count));
  assert.equal(wrong, -1, `Work-item ${wrong} of [${global.join(', ')}]`);
}

export const launchCases: Cases = {
  async 'a queue runs a launch, a write and a read in order'({ context, kernel }) {
    const x = context.buffer(Float32Array.of(1, 2, 3));
    const y = context.buffer(Float32Array, 3);
    kernel('axpy').launch({ global: [3], args: { a: 0.5, x, y } });
    await y.write(Float32Array.of(9), { offset: 2 });
    assertValues(await y.read(), [0.5, 1, 9]);
    await kernel('nothing').launch({ global: [1] });
  },

  async 'exactly the global size runs, in 1-D to 3-D'(fixture) {
    for (const global of [[1009], [13, 7], [5, 3, 7]]) await assertEachRunsOnce(fixture, global);
    await assertEachRunsOnce(fixture, [8, 6, 4], [4, 3, 2]);
  },

  async 'more than 65,535 work-groups run along any axis'(fixture) {
    for (const global of [
      [70_001, 1, 1],
      [1, 70_001, 1],
      [2, 1, 70_001],
    ]) {
      await assertEachRunsOnce(fixture, global, [1, 1, 1]);
    }
  },

  async 'a kernel sees its sizes and offset'(fixture) {
    const full = { global: [4, 6, 2], local: [2, 3, 1], offset: [10, 20, 30] };
    assertValues(await seenGeometry(fixture, full), [3, 4, 6, 2, 2, 3, 1, 10, 20, 30]);
    const line = { global: 8, local: 4, offset: 5 };
    assertValues(await seenGeometry(fixture, line), [1, 8, 1, 1, 4, 1, 1, 5, 0, 0]);
  },

  async 'a local size that does not divide is an error, unless it rounds up'(fixture) {
    const range = { global: [10, 3], local: [4, 2] };
    await assertFails(() => seenGeometry(fixture, range), ArgumentError, 'divide', 'roundUp');
    const seen = await seenGeometry(fixture, { ...range, roundUp: true });
    assertValues(seen, [2, 12, 4, 1, 4, 2, 1, 0, 0, 0]);
  },

  async 'wrong sizes are errors that name them'(fixture) {
    const mistakes: [WorkRange, string][] = [
      [{ global: [] }, 'global'],
      [{ global: [1, 1, 1, 1] }, 'global'],
      [{ global: [-1] }, 'global'],
      [{ global: [2.5] }, 'global'],
      [{} as never, 'global'],
      [{ global: [4], local: [0] }, 'local'],
      [{ global: [4], local: [2, 2] }, 'more axes'],
      [{ global: [4], offset: [NaN] }, 'offset'],
      [{ global: [4], locals: [2] } as never, 'Did you mean local?'],
    ];
    for (const [range, mention] of mistakes) {
      await assertFails(() => seenGeometry(fixture, range), ArgumentError, mention);
    }
    const limit = fixture.device.limits.maxWorkGroupSize;
    const large = { global: [limit, 2], local: [limit, 2] };
    await assertFails(() => seenGeometry(fixture, large), UnsupportedError, `${limit} in all`);
  },

  async 'a required work-group size is the default, and the only choice'({ context, kernel }) {
    const out = context.buffer(Uint32Array, 16);
    const tiled = kernel('tiled').set([out]);
    tiled.launch({ global: [8, 2] });
    assertValues(await out.read(), Array(16).fill(42));
    const launch = (): unknown => tiled.launch({ global: [8, 2], local: [2, 2] });
    await assertFails(launch, ArgumentError, 'reqd_work_group_size', '[4, 2, 1]');
  },

  async 'a kernel reports its work-group sizes and local memory'({ device, kernel }) {
    const tiled = kernel('tiled').info();
    assert.deepEqual(tiled.requiredWorkGroupSize, [4, 2, 1]);
    assert.ok(tiled.localMemory >= 32 && tiled.localMemory <= 1024, `${tiled.localMemory} bytes`);
    const plain = kernel('add').info(device);
    assert.equal(plain.requiredWorkGroupSize, undefined);
    assert.ok(plain.localMemory < 32 && plain.preferredWorkGroupMultiple >= 1);
    assert.ok(plain.maxWorkGroupSize >= 1);
    assert.ok(plain.maxWorkGroupSize <= device.limits.maxWorkGroupSize);
  },

  async '100,000 launches that nobody keeps all run, and make no events'(fixture) {
    const counter = fixture.context.buffer(Int32Array, 1);
    const add = fixture.kernel('add').set([counter, 1]);
    const events = fixture.observer.events;
    for (let launch = 0; launch < 100_000; launch++) add.launch({ global: 1 });
    assert.equal(fixture.observer.events, events);
    assertValues(await counter.read(), [100_000]);
  },

  async 'a repeated launch does what a loop of launches would'({ context, kernel }) {
    for (const times of [0, 1, 5, 11, 12, 13, 100]) {
      const [a, b] = [context.mirror(Int32Array, 1), context.mirror(Int32Array, 1)];
      const add = kernel('add').set([a, 1000]);
      // The first turn adds 1000 to a, but in every later cycle 7 to b.
      add.repeat({ global: 1, times, turns: [{}, [a, 1], { values: b, amount: 7 }] });
      const [firsts, seconds, thirds] = [2, 1, 0].map((early) => Math.floor((times + early) / 3));
      assertValues(await a.read(), [(times > 0 ? 1000 : 0) + seconds!]);
      assertValues(await b.read(), [7 * (Math.max(0, firsts! - 1) + thirds!)]);
    }
  },

  async 'a repeated launch counts in a scalar, and refuses counts that do not fit it'({
    context,
    kernel,
  }) {
    const total = context.buffer(Int32Array, 1);
    const add = kernel('add').set('values', total);
    const counting = (from: number, by: number) => () =>
      add.repeat({ global: 1, times: 100, counter: { parameter: 'amount', from, by } });
    await assertFails(counting(0, 1 / 99), ArgumentError, 'amount');
    await assertFails(counting(2 ** 31 - 50, 1), ArgumentError, 'amount');
    await assertFails(counting(NaN, 1), ArgumentError, 'counter.from');
    counting(1, 2)();
    assertValues(await total.read(), [100 ** 2]);
    add.launch({ global: 1 });
    assertValues(await total.read(), [100 ** 2 + 199]);
  },

  async 'a repeated launch refuses a bad count or bad turns'({ context, kernel }) {
    const counter = context.buffer(Int32Array, 1);
    const add = kernel('add').set([counter, 1]);
    await assertFails(() => add.repeat({ global: 1, times: 1.5 }), ArgumentError, 'times');
    await assertFails(() => add.repeat({ global: 1, times: 2, turns: [] }), ArgumentError, 'turns');
    const flat = [counter, 1] as never;
    await assertFails(() => add.repeat({ global: 1, times: 2, turns: flat }), ArgumentError, '[[a');
    await assertFails(() => add.repeat({ global: -1, times: 0 }), ArgumentError, 'global');
    await add.repeat({ global: 0, times: 50 });
    await add.repeat({ global: 1, times: 50 });
    assertValues(await counter.read(), [50]);
  },

  async 'a repeated launch with a bad argument in a later turn runs nothing'({ context, kernel }) {
    const [counter, closed] = [context.mirror(Int32Array.of(5)), context.buffer(Int32Array, 1)];
    closed.close();
    const repeatWith = (turn: Arguments) => () =>
      kernel('add').repeat({ global: 1, times: 20, turns: [[counter, 1], turn] });
    await assertFails(repeatWith([counter, 1.5]), ArgumentError, 'turns[1]', 'amount');
    await assertFails(repeatWith([closed, 1]), ClosedError, 'values');
    assertValues(await counter.read(), [5]);
  },

  async 'a repeated launch leaves the arguments of its last turn set'({ context, kernel }) {
    for (const times of [2, 6, 7, 8, 31]) {
      const counter = context.buffer(Int32Array, 1);
      const add = kernel('add').set('values', context.buffer(Int32Array, 1));
      add.repeat({ global: 1, times, turns: [{ amount: 0 }, { amount: 1 }, { amount: 2 }] });
      add.launch({ global: 1, args: [counter] });
      assertValues(await counter.read(), [(times - 1) % 3]);
    }
  },

  async 'tanh of a large number is 1'({ context, kernel }) {
    const values = context.buffer(Float32Array.of(1000, -1000, 0));
    kernel('squash').launch({ global: 3, args: [values] });
    assertValues(await values.read(), [1, -1, 0]);
  },
};
