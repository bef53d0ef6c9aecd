import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, expect, test } from 'vitest';
import { reduceProgram, runProgram } from '../src/random-programs/differential.js';
import { generateProgram } from '../src/random-programs/program.js';

const native = await openContext({ backends: [opencl] });
const translated = await openContext({ backends: [webgpu] });
afterAll(() => Promise.all([native.close(), translated.close()]));

// `scripts/bench random-programs --count 1000` sweeps further.
const seeds = [1, 2, 5, 8];

test.each(seeds)('random program %i gives the same integers on both backends', async (seed) => {
  const source = generateProgram(seed);
  const expected = await runProgram(native, source);
  expect(new Set(expected.hashes).size).toBeGreaterThan(1);
  expect(await runProgram(translated, source)).toEqual(expected);
});

test('reduction keeps only the statement at fault and the blocks around it', async () => {
  const kept = ['void f() {', '  if (a) {', '    fault();', '  } else {', '  }', '}'];
  const source = kept
    .toSpliced(4, 0, '    b();')
    .toSpliced(1, 0, '  do {', '    c();', '  } while (d);');
  const reduced = await reduceProgram(source.join('\n'), async (text) => text.includes('fault'));
  expect(reduced).toBe(kept.join('\n'));
});
