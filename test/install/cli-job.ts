import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { servePage } from '../page.js';
import { run } from '../shell.js';

/** Runs a shipped stencil by name with a project's own CLI, and checks it against a closed form. */
export async function expectHeatToSpread(project, backend) {
  const halocline = join(project, 'node_modules/.bin/halocline');
  const output = `${backend}.npy`;
  const job = ['run', 'heat2d', '--shape', '9x9', '--steps', '1', '--set', 'alpha=0.125'];
  const files = ['--in', 'spike.raw', '--out', output, '--out', `${backend}.png`];
  const spike = new Float32Array(9 * 9).fill(8, 40, 41);
  writeFileSync(join(project, 'spike.raw'), spike);

  const printed = await run(project, [halocline, ...job, ...files, '--backend', backend, '--json']);

  expect(JSON.parse(printed)).toMatchObject({ backend, steps: 1, monitors: { hottest: 4 } });
  const cells = Uint8Array.from(readFileSync(join(project, output)).subarray(-spike.byteLength));
  const expected = Object.assign(new Float32Array(9 * 9), { 31: 1, 39: 1, 40: 4, 41: 1, 49: 1 });
  expect(new Float32Array(cells.buffer)).toEqual(expected);
  expect(readFileSync(join(project, `${backend}.png`), 'latin1')).toMatch(/^\x89PNG/);
}

/** Has a project's own CLI solve u'' = 2 and take a gradient, and checks both against closed forms. */
export async function expectSolveAndGradient(project, backend) {
  const halocline = join(project, 'node_modules/.bin/halocline');
  const resultOf = async (command, text, ...flags) => {
    writeFileSync(join(project, `${command}.yaml`), text);
    const args = [command, `${command}.yaml`, ...flags, '--backend', backend, '--json'];
    return JSON.parse(await run(project, [halocline, ...args]));
  };
  const parabola = `
    shape: [7]
    fields: { u: { boundary: 0 } }
    update: [{ solve: u(-1) - 2 * u + u(1) == 2, for: u }]
    monitors: { lowest: { min: u } }`;
  const growth = `
    shape: [4]
    steps: 3
    params: { a: 2.0 }
    fields: { u: { init: 1 } }
    update: u *= a;
    monitors: { total: { sum: u } }`;

  const [solved, derived] = await Promise.all([
    resultOf('run', parabola),
    resultOf('gradient', growth, '--wrt', 'a', '--of', 'total'),
  ]);

  // u = (x + 1)(x - 7), and total = 4a³.
  expect(solved.monitors.lowest).toBeCloseTo(-16, 3);
  expect(derived).toMatchObject({ value: 32, gradients: { a: 48 } });
}

/** Has a project's own CLI serve the page, the scripts that it starts, and a shipped stencil. */
export async function expectPageToBeServed(project) {
  const url = await servePage(project, join(project, 'node_modules/.bin/halocline'), 'life');
  const get = async (path) => (await fetch(new URL(path, url))).text();
  const [script] = /assets\/index-[\w-]+\.js/.exec(await get(url));
  const workers = new Set((await get(script)).match(/worker-[\w-]+\.js/g));
  const code = await Promise.all([...workers].map((name) => get(`assets/${name}`)));
  expect(code.join()).toContain('requestAdapter');
  expect(await get(`session${new URL(url).search}`)).toContain('Game of Life');
}
