import { join } from 'node:path';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, describe, expect, test } from 'vitest';
import { compare } from '../src/piglit/compare.js';
import { executeFile } from '../src/piglit/execute.js';
import { listTests, piglitRoot } from '../src/piglit/suite.js';
import { parseArgument } from '../src/piglit/test-argument.js';
import { readTestFile } from '../src/piglit/test-file.js';

const root = piglitRoot();
const all = listTests(root);
const read = (name) =>
  readTestFile(
    join(
      root,
      all.find((path) => path.endsWith(`/${name}.cl`)),
    ),
  );

// A file of each kind, with few kernels. `scripts/bench piglit` runs all.
const quick = [
  'macro-definitions-with-values',
  'invalid-version-declaration',
  'warnings-as-errors',
  'global-offset',
  'local-memory',
  'switch-case',
  'image-write-2d',
  'sampler',
  'atomic_cmpxchg-local',
  'atomic_int64_add-global-return',
  'builtin-float-tanh-1.0.generated',
  'builtin-long-mul_hi-1.0.generated',
  'gegl-rgb-gamma-u8-to-ragabaf',
];

describe.each([opencl, webgpu])('piglit on $name', async (backend) => {
  const context = await openContext({ backends: [backend] });
  afterAll(() => context.close());

  test.each(quick)('%s passes', async (name) => {
    expect(await executeFile(context, read(name))).toEqual({ verdict: 'pass', detail: '' });
  });

  test('a result that differs from the expected one is wrong', async () => {
    const file = read('global-offset');
    file.tests[0].outputs[0].contents.values[1]++;
    expect((await executeFile(context, file)).verdict).toBe('wrong');
  });
});

test.each([
  ['float[1] 0x1.8p1 tolerance 2 ulp', Float32Array.of(3 + 2 ** -21), undefined],
  ['float[1] 3 tolerance 2 ulp', Float32Array.of(3 + 2 ** -20), 'wrong'],
  ['float[1] 3 tolerance 2 ulp', Float32Array.of(6), 'wrong'],
  ['float[1] 3 tolerance 2 ulp', Float32Array.of(NaN), 'wrong'],
  ['float[1] -inf', Float32Array.of(Infinity), 'loose'],
  ['half[2] -2 0x1p-24', Uint16Array.of(0xc000, 1), undefined],
  ['int3[2] repeat 1 2 3', Int32Array.of(1, 2, 3, 9, 1, 2, 3, 9), undefined],
  ['ulong[1] 0xffffffffffffffff', BigUint64Array.of(2n ** 64n - 2n), 'wrong'],
])('%s against %s is judged %s', (expected, actual, severity) => {
  expect(compare(parseArgument(`0 buffer ${expected}`).contents, actual)?.severity).toBe(severity);
});

test('a negative NaN keeps its sign', () => {
  const { values } = parseArgument('0 buffer float[2] nan -nan').contents;
  expect([...new Uint32Array(values.buffer)]).toEqual([0x7fc00000, 0xffc00000]);
});
