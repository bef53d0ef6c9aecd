import { homedir } from 'node:os';
import { describe, expect, it } from 'vitest';
import * as values from '../src/arguments/values.js';
import { progressLine } from '../src/terminal/progress.js';
import { workspace } from './fixtures.js';

const { halocline } = workspace();

describe('values', () => {
  const steps = values.wholeNumberFrom(0);

  it.each([
    [values.sizes, '256x256x128', [256, 256, 128]],
    [values.sizes, '64X32', [64, 32]],
    [values.sizes, '64, 32 × 2', [64, 32, 2]],
    [values.bytes, '2GiB', 2 ** 31],
    [values.bytes, '1.5 gb', 1.5e9],
    [values.bytes, '512M', 2 ** 29],
    [values.bytes, '4096B', 4096],
    [steps, '1e5', 100000],
    [steps, '10_000', 10000],
    [values.range, '-1e-3,2', [-0.001, 2]],
    [values.namedPath, 'f[2]=a=b.npy', { name: 'f[2]', path: 'a=b.npy' }],
    [values.namedPath, 'runs/dt=1/u.npy', { path: 'runs/dt=1/u.npy' }],
    [values.namedPath, 'u=~/u.npy', { name: 'u', path: `${homedir()}/u.npy` }],
    [values.assignment, 'flag = a == b', ['flag', 'a == b']],
    [values.macro, 'FAST', ['FAST', '1']],
  ])('reads case %#', (parse, text, expected) => expect(parse(text)).toEqual(expected));

  it.each([
    [values.sizes, ['', '0x4', '4x', '4x-1', '2.5', '4 4']],
    [values.bytes, ['', 'GiB', '2 GiBs', '-1G', '0']],
    [steps, ['', '-1', '1.5', '1,000', '0x10', '1e30', 'ten']],
    [values.range, ['1', '2,1', '1,2,3']],
    [values.namedPath, ['', 'u=']],
    [values.assignment, ['dt', 'dt=', '=1']],
  ])('refuses the texts of case %#', (parse, texts) => {
    for (const text of texts) expect(() => parse(text), text).toThrow(/^Give /);
  });
});

it('fits steps, speed, time left and monitors on one line', () => {
  const progress = {
    step: 250,
    steps: 1000,
    seconds: 1,
    cellsPerSecond: 612.3e9,
    done: 0.25,
    monitors: { change: 1.234e-5 },
  };
  expect(progressLine(progress, 0.01, 79)).toBe(
    `${'█'.repeat(5).padEnd(18, '░')}  step 250/1000  612 Gcell/s  1 min 15 s left  change 1.23e-5`,
  );
  expect(progressLine(progress, 0.01, 30)).toHaveLength(30);
});

it('prints help and its version on standard output', async () => {
  expect(await halocline('--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('doctor'),
    stderr: '',
  });
  expect((await halocline('--version')).stdout).toMatch(/^\d+\.\d+\.\d+/);
});

it.each([
  ['', 'Name one of the commands'],
  ['rnu heat2d', 'Did you mean run?'],
  ['run heat2d --stesp 3', 'Did you mean --steps?'],
  ['run heat2d --output u.npy', 'Did you mean --out?'],
  ['run heat2d --alpha 1', '--set alpha=VALUE'],
  ['run heat', 'Did you mean heat2d or heat3d?'],
  ['run het2d', 'Did you mean heat2d?'],
  ['run heat2d --shape 12y4', 'as in 256x256x128'],
  ['run heat2d --resume', '--resume needs --checkpoint'],
])('exits 2 for `halocline %s`', async (args, message) => {
  expect(await halocline(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

it('reports a mistake in the arguments as JSON too', async () => {
  const { code, stdout } = await halocline('--json run');
  expect([code, JSON.parse(stdout)]).toEqual([
    2,
    { error: { name: 'UsageError', message: expect.stringContaining('stencil'), exitCode: 2 } },
  ]);
});
