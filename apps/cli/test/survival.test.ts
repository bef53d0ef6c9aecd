/** Runs that are stopped, killed or out of disk space, as real processes. */
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { workspace } from './fixtures.js';

const { at, start, halocline, json, python, entries } = workspace({
  // The third step would take hours.
  'stuck.yaml': `
shape: [64]
steps: 5
fields: { u: {}, v: {} }
scalars: { time: { init: 0, next: time + 1 } }
update:
  - u += 1;
  - { repeat: 2000000000, every: 100, update: v += 1;, monitors: { top: { max: u } }, until: top < 3 }
`,
  'wave.yaml': `
shape: { x: 96, y: 80, z: 64 }
fields:
  u: { init: random(0), boundary: { default: mirror, y: wrap } }
  before: { init: u }
update: |
  real around = u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1);
  u = 2 * u - before + 0.2 * (around - 6 * u);
  before = u(0,0,0);
`,
});

const RUN = 'run wave.yaml --backend opencl --schedule plain --steps 60';
const saving = (name) => `${RUN} --checkpoint ${name}.zarr --checkpoint-every 2 --resume`;
const sameBits = (name) => readFileSync(at(name)).equals(readFileSync(at('unbroken.npy')));

/** The step of the checkpoint on disk, or 0 while there is none. */
function savedStep(name) {
  try {
    return JSON.parse(readFileSync(at(`${name}.zarr/.zattrs`), 'utf8')).halocline.step;
  } catch {
    return 0;
  }
}

/** Starts a run, and waits until it has saved a later checkpoint than there was. */
async function underWay(name, more) {
  const before = savedStep(name);
  const run = start(`${saving(name)} ${more}`);
  while (savedStep(name) <= before && run.child.exitCode === null) await setTimeout(2);
  return run;
}

beforeAll(() => json(`${RUN} --out unbroken.npy`));

test('a run that is killed again and again resumes to the same bits', async () => {
  for (const [delay, cuts] of [
    [3, ''],
    [17, '--slices 1x3x1'],
    [41, '--chunk 96x50x25'],
  ]) {
    const { child, result } = await underWay('killed', `--out killed.npy ${cuts}`);
    await setTimeout(delay);
    child.kill('SIGKILL');
    expect((await result).code).toBe(null);
    expect(existsSync(at('killed.npy'))).toBe(false);
  }
  expect((await json(`${saving('killed')} --out killed.npy`)).steps).toBe(60);
  expect(sameBits('killed.npy')).toBe(true);
  expect(entries().filter((name) => name.startsWith('.'))).toEqual([]);

  const opened = python(`
import zarr
group = zarr.open('killed.zarr', mode='r')
same = np.array_equal(group['u'][:], np.load('unbroken.npy'))
show([group.attrs['halocline']['checkpoint'], group.attrs['halocline']['step'], sorted(group), bool(same)])`);
  expect(opened).toEqual([1, 60, ['before', 'u'], true]);
});

test('SIGTERM saves a checkpoint, and a full disk leaves that one good', async () => {
  const { child, result } = await underWay('full', '--slices 1x1x3');
  child.kill('SIGTERM');
  expect(await result).toMatchObject({ code: 1, stderr: expect.stringContaining('SIGTERM') });
  const step = savedStep('full');
  expect(step).toBeLessThan(60);

  // A limit on the size of a file stands in for the full disk, which only root could mount.
  const limited = ['sh', '-c', 'ulimit -f 512; exec "$0" "$@"'];
  const { code, stderr } = await halocline(saving('full'), {}, limited);
  expect(code).toBe(1);
  expect(stderr).toMatch(/Cannot write .*full\.zarr.*: the file is larger than/);
  expect(savedStep('full')).toBe(step);
  expect(entries().filter((name) => name.startsWith('.'))).toEqual([]);

  await json(`${saving('full')} --out full.npy`);
  expect(sameBits('full.npy')).toBe(true);
});

test('SIGHUP in a long inner loop saves the last whole step, which only --resume goes on from', async () => {
  const run = 'run stuck.yaml --backend opencl --schedule plain --checkpoint stuck.zarr';
  const { child, result } = start(`${run} --out at_{t}.npy --out-every 2`);
  while (!existsSync(at('at_2.npy')) && child.exitCode === null) await setTimeout(5);
  await setTimeout(200);
  child.kill('SIGHUP');
  expect(await result).toMatchObject({ code: 1, stderr: expect.stringContaining('SIGHUP') });
  expect(savedStep('stuck')).toBe(2);

  expect(await halocline(run)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/step 2. Use --resume .* or --overwrite/),
  });
  // A home that is a file cannot be written, even by root.
  const homeless = { HOME: at('stuck.yaml'), XDG_CACHE_HOME: undefined, POCL_CACHE_DIR: undefined };
  const { stdout } = await halocline(`${run} --resume --steps 2`, homeless);
  expect(stdout).toMatch(/^resumed +from step 2.*\nran +0 steps\ntime .*\nscalar time +2$/m);
});
