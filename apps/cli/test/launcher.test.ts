import { existsSync, readFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { ON_THIS_MACHINE } from '../../bench/src/ranks/launch.js';
import { workspace } from './fixtures.js';

const { at, start, halocline, python, entries, without } = workspace({
  'shift.yaml': 'fields: { u: { type: u8, boundary: wrap } }\nupdate: u = u(-1);\n',
  'short.yaml': 'fields: { u: {} }\nupdate: u *= 200;\nuntil: t > 5\n',
  'add.yaml':
    'params: { a: 0 }\nfields: { u: {} }\nupdate: u += a;\nmonitors: { total: { sum: u } }\n',
});
python(
  'np.save("in.npy", np.arange(8.0)); np.save("bad.npy", np.where(np.arange(64) == 44, 7.5, 0))',
);

const mpirun = ['mpirun', ...ON_THIS_MACHINE, '--bind-to', 'none', '-n', '2'];
const SHIFT = 'run shift.yaml --backend opencl --schedule plain';

it('shares a run among the ranks, and prints once', async () => {
  const { code, stdout, stderr } = await halocline(
    `${SHIFT} --in in.npy --out out.npy --steps 3 --json`,
    {},
    mpirun,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout)).toMatchObject({ ranks: 2, steps: 3 });
  expect(python('show(np.load("out.npy"))')).toEqual([5, 6, 7, 0, 1, 2, 3, 4]);
});

it('shares a chain among the ranks, and shares out the files of --each', async () => {
  const chain = 'run shift.yaml add.yaml --backend opencl --schedule plain --set a=10';
  const shifted = [17, 10, 11, 12, 13, 14, 15, 16];
  const { stderr } = await halocline(`${chain} --in in.npy --out chained.npy`, {}, mpirun);
  expect([stderr, python('show(np.load("chained.npy"))')]).toEqual(['', shifted]);
  expect(entries().filter((name) => name.startsWith('.halocline'))).toEqual([]);

  const each = await halocline(
    `${chain} --each bad.npy in.npy --out each/{name}.npy --json`,
    {},
    mpirun,
  );
  expect(each.code).toBe(2);
  expect(each.stderr).toMatch(/1 of 2 files failed:\n {2}bad.npy holds 7.5/);
  expect(JSON.parse(each.stdout).files).toMatchObject([
    { input: 'bad.npy', outputs: [] },
    { input: 'in.npy', outputs: ['each/in.npy'] },
  ]);
  expect(python('show(np.load("each/in.npy"))')).toEqual(shifted);
});

it("shares out a sweep's members, with snapshots and a checkpoint", async () => {
  const sweep =
    'run add.yaml --backend opencl --in in.npy --vary a=0..1:5 --checkpoint sweep.zarr --resume';
  const outputs = '--out sweep_{t}.npy --out-every 2 --out total=sweep.csv --json';
  const { stdout, stderr } = await halocline(`${sweep} --steps 4 ${outputs}`, {}, mpirun);
  expect(stderr).toBe('');
  const values = [0, 0.25, 0.5, 0.75, 1];
  expect(JSON.parse(stdout).members).toMatchObject(
    values.map((a) => ({ params: { a }, monitors: { total: 28 + 32 * a } })),
  );
  expect(python('show(np.load("sweep_2.npy")[:, 1])')).toEqual(values.map((a) => 1 + 2 * a));
  expect(readFileSync(at('sweep.csv'), 'utf8')).toMatch(/^a,step,total\n0,4,28\n0.25,4,36\n/);
  await halocline(`${sweep} --steps 8 --out later.nc`);
  expect(
    python('import xarray; show(xarray.open_dataset("later.nc").u.sel(a=0.75)[0].item())'),
  ).toBe(6);
});

it('fails on every rank when a run has not converged, with its outputs and its checkpoint', async () => {
  const run =
    'run short.yaml --backend opencl --schedule plain --in in.npy --checkpoint c.zarr --resume';
  const { code, stdout, stderr } = await halocline(
    `${run} --out short.npy --out-type u8 --json`,
    {},
    mpirun,
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { ranks: 2, converged: false }]);
  expect(stderr).toMatch(/6 of 8 cells were clipped.*--rescale LOW,HIGH/);
  expect(python('show(np.load("short.npy"))')).toEqual([0, 200, ...Array(6).fill(255)]);
  expect((await halocline(`${run} --no-require-converged`)).stdout).toContain('from step 1');
});

it('ends every rank with the message of the one that failed, and writes nothing', async () => {
  const { code, stderr } = await halocline(`${SHIFT} --in bad.npy --out never.npy`, {}, mpirun);
  expect(code).toBe(2);
  expect(stderr.match(/^error: .*/gm)).toEqual([
    expect.stringMatching(/^error: On rank 1: .*7\.5/),
  ]);
  expect(entries().filter((name) => name.includes('never'))).toEqual([]);
});

it('neither hangs nor leaves an output when a rank is killed', async () => {
  const forever = '--steps 2000000000 --out-every 2000000000';
  const notingPid = ['sh', '-c', 'echo $$ > pid_$OMPI_COMM_WORLD_RANK; exec "$@"', 'sh'];
  const { result } = start(
    `${SHIFT} --in in.npy --out killed.npy --out at_{t}.npy ${forever}`,
    {},
    [...mpirun, ...notingPid],
  );
  await vi.waitUntil(() => existsSync(at('at_0.npy')), { timeout: 150_000 });
  process.kill(Number(readFileSync(at('pid_1'), 'utf8')), 'SIGKILL');
  expect((await result).code).not.toBe(0);
  expect(existsSync(at('killed.npy'))).toBe(false);
});

it('gives the install command under a launcher when the package is missing', async () => {
  const launched = { OMPI_COMM_WORLD_SIZE: '4', OMPI_COMM_WORLD_RANK: '0' };
  const { code, stderr } = await halocline(`${SHIFT} --in in.npy --out alone.npy`, {
    ...launched,
    ...without('@halocline/mpi'),
  });
  expect(code).toBe(1);
  expect(stderr).toContain('npm install @halocline/mpi');
  expect(existsSync(at('alone.npy'))).toBe(false);
});
