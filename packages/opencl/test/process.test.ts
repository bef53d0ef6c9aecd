import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runScript } from './run-script.js';

function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.each([
  ['idle', 0],
  ['running', 0],
  ['compiling', 0],
  ['abandoning', 0],
  ['exiting', 3],
])('a script that never closes its context ends cleanly when %s', async (state, ending) => {
  expect(await runScript('end-unclosed', [state])).toEqual({ ending, stdout: '', stderr: '' });
});

test.each([
  ['OCL_ICD_VENDORS', 'No OpenCL driver offers a device. Install'],
  ['HALOCLINE_OPENCL_LIBRARY', 'The OpenCL library does not load'],
  ['HALOCLINE_OPENCL_ADDON', 'build-addon.js'],
])('with %s leading nowhere, the list is empty and the error says why', async (name, advice) => {
  const { stdout } = await runScript('no-driver', [], { [name]: emptyFolder() });
  expect(stdout).toMatch(/^0 NoDriverError/);
  expect(stdout).toContain(advice);
});

test('signal listeners outlive the start of the driver, and a division by zero', async () => {
  expect(await runScript('signals')).toMatchObject({ ending: 0, stdout: 'heard' });
});

test('processes that fill the cache at once leave one good entry', async () => {
  const env = { HALOCLINE_CACHE_DIR: emptyFolder() };
  const racers = await Promise.all([1, 2, 3].map(() => runScript('build-cached', [], env)));
  expect(racers.map(({ stdout }) => stdout.split(' ')[0])).toEqual(['42', '42', '42']);
  expect(readdirSync(join(env.HALOCLINE_CACHE_DIR, 'programs'))).toHaveLength(1);
  expect((await runScript('build-cached', [], env)).stdout).toBe('42 true');
});
