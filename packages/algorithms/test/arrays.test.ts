// Views, mirrors, results and mistakes.
import { ArgumentError, ClosedError } from '@halocline/core';
import { expect, test, vi } from 'vitest';
import {
  compact,
  dot,
  histogram,
  map,
  min,
  random,
  reduce,
  scan,
  sort,
  sum,
} from '../src/index.js';
import { bothBackends, onEach, open } from './devices.js';
import { assertSame, indices } from './values.js';

onEach(bothBackends, (rig) => {
  test('a view is read and written, and nothing beside it', async () => {
    const offset = rig.context.device.limits.subBufferAlignment / 4;
    const expected = indices(offset + 16).reverse();
    const parent = rig.context.buffer(expected);
    const view = parent.subBuffer({ offset, length: 5 });
    await sort(view, { values: rig.context.buffer(Uint32Array, 5) });
    expect(await scan(view, { into: view })).toBe(view);
    expected.set([11, 23, 36, 50, 65], offset);
    assertSame(await parent.read(), expected);
  });

  test('a mirror is brought up to date, in both directions', async () => {
    const mirror = rig.context.mirror(Uint32Array, [3, 1, 2]);
    await mirror.read();
    mirror.write([7], { offset: 1 });
    await scan(mirror, { into: mirror });
    expect([...(await mirror.read())]).toEqual([3, 10, 12]);
  });

  test("a closed result's memory serves the next, and an open one's never does", async () => {
    const { context } = rig;
    const draw = (seed) => random(context, Float32Array, 1000, { seed });
    const [kept, closed] = await Promise.all([draw(1), draw(2)]);
    const values = await kept.read();
    await using other = context.createQueue();
    const expected = await closed.read();
    const reading = closed.read({ queue: other });
    closed.close();

    using allocate = vi.spyOn(context, 'buffer');
    await draw(3);
    expect(allocate).not.toHaveBeenCalled();
    expect(() => closed.read()).toThrow(ClosedError);
    assertSame(await reading, expected);
    assertSame(await kept.read(), values);
  });
});

test('each mistake is named, with its fix', async () => {
  await using context = await open(bothBackends.opencl);
  await using another = await open(bothBackends.opencl);
  const [x, short] = [3, 2].map((length) => context.buffer(Float32Array, length));
  const mistakes = [
    [() => sum(new Float32Array(3)), 'Make a buffer with context.buffer(array)'],
    [() => sum(Promise.resolve(x)), 'Await it first'],
    [() => min(context.buffer(Float32Array, 0)), 'An empty array has no min'],
    [() => dot(x, short), 'has 2 elements, but the first has 3'],
    [() => dot(x, another.buffer(Float32Array, 3)), 'another context'],
    [() => map(Float32Array, 'x + short', { x, y: short }), 'pass whole(y)'],
    [() => map(Float32Array, 'x', { x, 'a b': 1 }), 'no name that OpenCL C allows'],
    [() => map(Float32Array, 'i', {}), 'the options context and length'],
    [() => map(Int32Array, 'x', { x }, { into: x }), 'must hold an Int32Array'],
    [() => reduce({ combine: 'a + b' }, { x }), 'The neutral of reduce must be an expression'],
    [() => scan(x, { exclusve: true }), 'scan has no option exclusve'],
    [() => scan(x, { type: Int32Array }), 'does not hold every element'],
    [() => sort(x, { values: short }), 'must be equally long'],
    [() => histogram(x, { range: [1, 0] }), 'the lower first'],
    [() => histogram(x, { bins: [0, 2, 1] }), 'bins[2] is 1'],
    [() => compact(x, (x) => x > 0), "in a string, such as 'x > 0'"],
    [() => random(context, Int32Array, 3, { distribution: 'normal' }), 'need a Float32Array'],
    [() => random(context, Float32Array, 3, { seed: 0.5 }), 'must be a whole number'],
  ];
  for (const [call, message] of mistakes) {
    await expect(call()).rejects.toThrow(ArgumentError);
    await expect(call()).rejects.toThrow(message);
  }
});
