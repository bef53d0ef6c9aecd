import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const script = fileURLToPath(new URL('under-oclgrind.ts', import.meta.url));
const cwd = fileURLToPath(new URL('../../..', import.meta.url));

/** Oclgrind stands in for the driver, and reports races and stray accesses on standard error. */
function underOclgrind() {
  const env = {
    ...process.env,
    OCL_ICD_VENDORS: '/usr/lib/oclgrind/liboclgrind-rt-icd.so',
    OCLGRIND_DATA_RACES: '1',
    OCLGRIND_UNIFORM_WRITES: '1',
  };
  return promisify(execFile)(process.execPath, ['--import', 'tsx', script], {
    cwd,
    env,
    maxBuffer: 2 ** 26,
  });
}

test('Oclgrind finds no race and no stray access in any kernel, but for one that is planted', async () => {
  const { stdout, stderr } = await underOclgrind();
  expect(stderr).toMatch(/^A planted race:[^]*data race/);
  expect(stdout).toBe('Oclgrind Simulator: done\n');
});
