import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { workspace } from './fixtures.js';

const { at, entries, halocline, json, python, start } = workspace({
  'blur.yaml': `
params: { gain: 1 }
fields: { u: { boundary: nearest } }
update: u = gain * (u(-1, 0) + u + u(1, 0)) / 3;
monitors: { total: { sum: u } }
`,
  'count.yaml': `
shape: { x: 64, y: 64 }
fields: { n: { type: i32 } }
update: n = n + 1;
`,
  'halve.yaml': `
shape: { x: 4 }
params: { factor: 0.5 }
fields: { u: { init: 1 } }
update: u = u * factor;
monitors: { top: { max: u } }
until: top < 0.01
`,
  'same.yaml': 'shape: [4]\nfields: { n: { type: u8 } }\nupdate: n = n < n;\n',
  'typo.yaml': 'shape: { x: 4 }\nfields: { heat: {} }\nupdate: heat = haet + 1;\n',
});

const SCAN = '/usr/share/mricron/templates/ch2.nii.gz';

beforeAll(() => {
  python(
    `np.save('in.npy', np.random.default_rng(1).integers(0, 99, (3, 5, 7)).astype('i2')); np.save('plane.npy', np.load('in.npy')[0])`,
  );
});

/** The largest difference between a file and SciPy's result for blur.yaml. */
function errorOf(name, input, { steps = 1, gain = 1, axis = -1 } = {}) {
  return python(`
from scipy.ndimage import uniform_filter1d
u = np.load('${input}').astype('f8')
for _ in range(${steps}): u = ${gain} * uniform_filter1d(u, 3, ${axis}, mode='nearest')
show(abs(np.load('${name}') - u).max())`);
}

it.each(['opencl', 'webgpu'])(
  'runs from a file to a file on %s, and is quiet in a pipe',
  async (backend) => {
    const args = `run blur.yaml --in plane.npy --out ${backend}.npy --steps 2 --set gain=1.5 --backend ${backend} --json`;
    const { code, stdout, stderr } = await halocline(args);
    expect([code, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout)).toMatchObject({
      backend,
      device: expect.any(String),
      shape: [7, 5],
      steps: 2,
      stopped: 'steps',
      chunks: 1,
      monitors: { total: expect.closeTo(python(`show(2.25 * np.load('plane.npy').sum())`), 1) },
      seconds: expect.any(Number),
      cellsPerSecond: expect.any(Number),
    });
    expect(errorOf(`${backend}.npy`, 'plane.npy', { steps: 2, gain: 1.5 })).toBeLessThan(1e-4);
  },
);

it('smooths a head scan with a shipped stencil, and keeps its place in space', async () => {
  const { code, stdout } = await halocline(
    `run perona-malik --in ${SCAN} --out smooth.nii.gz --steps 2`,
  );
  expect([code, stdout]).toEqual([0, expect.stringMatching(/181x217x181[^]*2 steps[^]*Gcell\/s/)]);
  const [samePlace, meanRatio, roughnessRatio] = python(`
import nibabel
scan, smooth = nibabel.load('${SCAN}'), nibabel.load('smooth.nii.gz')
ratio = lambda measure: measure(smooth.get_fdata()) / measure(scan.get_fdata())
show([np.array_equal(scan.affine, smooth.affine), ratio(np.mean), ratio(lambda u: abs(np.diff(u, 2)).mean())])`);
  expect([samePlace, meanRatio]).toEqual([true, expect.closeTo(1, 5)]);
  expect(roughnessRatio).toBeLessThan(0.95);
});

it("prints no driver's warning of generated code", async () => {
  const fresh = { POCL_CACHE_DIR: at('pocl'), HALOCLINE_CACHE_DIR: at('cache') };
  expect(await halocline('run same.yaml --backend opencl', fresh)).toMatchObject({
    code: 0,
    stderr: '',
  });
});

it('names axes, runs a batch and converts the output', async () => {
  const result = await json('run blur.yaml --in in.npy --axes xty --out batch.npy --out-type f64');
  expect(result).toMatchObject({ shape: [3, 7], batch: 5 });
  expect(errorOf('batch.npy', 'in.npy', { axis: 0 })).toBeLessThan(1e-4);
  expect(python(`show(str(np.load('batch.npy').dtype))`)).toBe('float64');
});

it('writes snapshots, an animation and the monitors', async () => {
  await json(
    'run blur.yaml --in plane.npy --steps 4 --out-every 2 --out u=u_{t}.npy --out run.gif --out monitors=log.csv',
  );
  expect(errorOf('u_2.npy', 'plane.npy', { steps: 2 })).toBeLessThan(1e-4);
  expect(python(`from PIL import Image; show(Image.open('run.gif').n_frames)`)).toBe(3);
  expect(readFileSync(at('log.csv'), 'utf8')).toMatch(/^step,total\n[^]*4,\d+/);
});

it.each([
  ['--chunk 4x2', 6],
  ['--slices 2x2', 4],
])('gives the same answer with %s', async (cut, chunks) => {
  expect(await json(`run blur.yaml --in plane.npy --steps 3 --out cut.npy ${cut}`)).toMatchObject({
    chunks,
  });
  expect(errorOf('cut.npy', 'plane.npy', { steps: 3 })).toBeLessThan(1e-4);
});

it('runs a hand-written kernel down a wind channel', async () => {
  const { stdout } = await halocline(
    'run EvalKernel.cl --halo 1 --shape 6x3x4 --steps 2 --out wind.npy',
  );
  expect(stdout).toMatch(/^kernel .*\ntransfers /m);
  expect(python(`show(np.load('wind.npy')[3, 1])`)).toEqual([0.75, 0.75, 0, 0, 0, 0]);
});

it('stops when `until` is met, and fails when it is not', async () => {
  expect(await json('run halve.yaml --steps 100')).toMatchObject({ steps: 7, stopped: 'until' });
  const { code, stdout, stderr } = await halocline(
    'run halve.yaml --steps 3 --out short.npy --json',
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { steps: 3, converged: false }]);
  expect(stderr).toMatch(/did not converge[^]*--no-require-converged/);
  expect(entries()).toContain('short.npy');
  expect((await json('run halve.yaml --steps 3 --no-require-converged')).converged).toBe(false);
});

it('exits 1 and writes nothing when a run turns non-finite, unless that is allowed', async () => {
  const args = 'run halve.yaml --steps 9 --set factor=1e30 --out blown.npy --no-require-converged';
  const { code, stdout } = await halocline(`${args} --json`);
  expect([code, JSON.parse(stdout).error.name]).toEqual([1, 'NonFiniteError']);
  expect(entries().filter((name) => /blown|^\./.test(name))).toEqual([]);
  expect((await json(`${args} --allow-non-finite`)).monitors).toEqual({ top: 'Infinity' });
});

it.each([
  ['run typo.yaml', /typo\.yaml:3:16: [^]*heat/],
  ['run blur.yaml --in absent.npy', /absent\.npy/],
  ['run count.yaml --steps 2e9 --out nowhere/n.npy', /nowhere does not exist/],
  ['run count.yaml --device quantum', /No device matches[^]*opencl/],
])('exits 2 for `%s`', async (args, message) => {
  expect(await halocline(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

it('draws a progress bar on a terminal, and erases it', async () => {
  const terminal = [
    process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3',
    '-c',
    'import pty, sys; pty.spawn(sys.argv[1:])',
  ];
  const { stdout } = await halocline('run count.yaml --steps 500', { TERM: 'xterm' }, terminal);
  expect(stdout).toMatch(/\r[█░]+ {2}step \d+\/500/);
  expect(stdout).toContain('\r\x1b[Kdevice');
});

describe('a signal', () => {
  async function interrupt(args, signal, sign) {
    const { child, result } = start(`run count.yaml --steps 2e9 --no-tune ${args}`);
    while (!existsSync(at(sign)) && child.exitCode === null) await sleep(20);
    child.kill(signal);
    return result;
  }

  it('stops a run and leaves no output', async () => {
    const { code, stderr } = await interrupt(
      '--out stopped.npy --out n_{t}.npy --out-every 1e9',
      'SIGINT',
      'n_0.npy',
    );
    expect([code, stderr]).toEqual([1, expect.stringContaining('Stopped by SIGINT')]);
    expect(entries().filter((name) => /stopped|^\./.test(name))).toEqual([]);
  });

  it('saves a checkpoint, from which the run resumes', async () => {
    const { code } = await interrupt(
      '--checkpoint state --out m_{t}.npy --out-every 1000',
      'SIGTERM',
      'm_1000.npy',
    );
    expect(code).toBe(1);
    const saved = (await json('view state --no-picture')).max;
    const resumed = await halocline(
      `run count.yaml --steps ${saved + 5} --checkpoint state --resume --out end.npy`,
    );
    expect([resumed.code, resumed.stderr]).toEqual([0, expect.not.stringContaining('step 0')]);
    expect(python(`show(np.unique(np.load('end.npy')))`)).toEqual([saved + 5]);
  });
});
