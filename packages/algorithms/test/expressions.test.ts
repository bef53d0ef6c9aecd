import { ArgumentError, BuildError } from '@halocline/core';
import { expect, test, vi } from 'vitest';
import { compact, map, reduce, scan, sort, whole } from '../src/index.js';
import { bothBackends, onEach } from './devices.js';

/** The line that an error shows, from its caret on. */
async function atCaret(call) {
  const error = await call.catch((error) => error);
  expect(error).toBeInstanceOf(BuildError);
  const lines = error.message.split('\n');
  const caret = lines.findIndex((line) => /^[\s|]*\^/.test(line));
  return [/<(\w+)>:1:/.exec(error.message)?.[1], lines[caret - 1].slice(lines[caret].indexOf('^'))];
}

onEach(bothBackends, (rig) => {
  const floats = (...values) => rig.context.buffer(Float32Array, values);
  const list = async (call) => [...(await (await call).read())];

  test('an expression that does not compile gets a caret', async () => {
    const x = floats(1);
    expect(await atCaret(map(Float32Array, '2 * x + yy', { x }))).toEqual(['expression', 'yy;']);
    expect(await atCaret(compact(x, 'x > * 2'))).toEqual(['condition', '* 2;']);
    expect(await atCaret(scan(x, { combine: 'a + c', neutral: '0' }))).toEqual(['combine', 'c;']);
    const integers = { x: rig.context.buffer(Int32Array, 1) };
    expect(
      await atCaret(reduce({ map: 'x * z', combine: 'a + b', neutral: '0' }, integers)),
    ).toEqual(['map', 'z;']);
  });

  test('new values and lengths build nothing', async () => {
    await map(Float32Array, 'a * x + y', { a: 2, x: floats(1), y: floats(2) });
    using build = vi.spyOn(rig.context, 'build');
    expect(
      await list(map(Float32Array, 'a * x + y', { a: 0.5, x: floats(2, 4), y: floats(1, 1) })),
    ).toEqual([2, 3]);
    expect(build).not.toHaveBeenCalled();
    // The same text is another program where a name stands for something else.
    expect(
      await list(map(Float32Array, 'a * x + y', { a: floats(3, 4), x: 2, y: floats(1, 1) })),
    ).toEqual([7, 9]);
  });

  test('a number is a float beside floats, unless it only bounds an integer', async () => {
    const ids = rig.context.buffer(Uint32Array, [2 ** 24, 2 ** 24 + 1, 5]);
    const inputs = {
      ids,
      table: whole(floats(10, 20)),
      parts: 2,
      size: 2,
      id: 2 ** 24 + 1,
      least: -1,
    };
    const text = 'table[i % size] + 1 / parts + (ids == id ? 100 : 0) + (ids > least ? 1000 : 0)';
    expect(await list(map(Float32Array, text, inputs))).toEqual([1010.5, 1120.5, 1010.5]);
  });

  test('an infinite neutral value is the limit of an integer type', async () => {
    const x = rig.context.buffer(Int32Array, [-3, -5, 2]);
    const peaks = scan(x, { combine: 'max(a, b)', neutral: '-INFINITY', exclusive: true });
    expect(await list(peaks)).toEqual([-(2 ** 31), -3, -3]);
  });

  test("reduce keeps a map's fractions, and leaves a preamble its names", async () => {
    const preamble = '#define V float\nV merge(V a, V b) { return a + b; }';
    const halves = {
      map: '0.5 * i',
      preamble,
      combine: 'merge(a, b)',
      neutral: '0',
      context: rig.context,
      length: 102,
    };
    expect(await reduce(halves)).toBe(2575.5);
  });
});

onEach({ opencl: bothBackends.opencl }, (rig) => {
  test('arrays that overlap in part are refused, and views of the same elements are not', async () => {
    const all = rig.context.buffer(Float32Array.from({ length: 3072 }, () => 1));
    const [x, into, last] = [0, 1024, 1024].map((offset) =>
      all.subBuffer({ offset, length: 2048 }),
    );
    await expect(scan(x, { into })).rejects.toThrow('overlaps the scanned array in part');
    await expect(map(Float32Array, 'x', { x }, { into })).rejects.toThrow('overlaps x in part');
    await expect(map(Float32Array, 'x[i]', { x: whole(last) }, { into })).rejects.toThrow(
      'all of it',
    );
    await expect(sort(x, { values: into })).rejects.toThrow('overlap');
    await map(Float32Array, 'a * x + y', { a: 2, x: last, y: last }, { into });
    expect([...(await all.read({ offset: 1023, length: 2 }))]).toEqual([1, 3]);
  });

  test('statements are refused, with the way out', async () => {
    const call = map(Float32Array, 'float y = x; y', { x: rig.context.buffer(Float32Array, 1) });
    await expect(call).rejects.toThrow(ArgumentError);
    await expect(call).rejects.toThrow('Put statements in a function in the option preamble');
  });
});
