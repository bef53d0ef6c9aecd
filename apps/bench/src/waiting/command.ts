/** What a user waits for, from the command to its exit: builds, start-up and batches. */
import { execFile } from 'node:child_process';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { arrayGrid, cellCount, copyGrid, createGrid } from '@halocline/grid';
import type { RunResult } from '@halocline/stencil';
import { benchFolder, cliPath } from '../folders.js';

const OPTIONS = {
  /** Parts of the rows' names, with commas. */
  only: { type: 'string' },
  device: { type: 'string', default: 'cpu' },
} as const;

const stencil = (name: string): string =>
  fileURLToPath(new URL(`stencils/${name}.yaml`, benchFolder));
const inSeconds = (seconds: number): string => `${seconds.toPrecision(3)} s`;
const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** A folder to work in, with empty caches: Halocline's own, and the drivers'. */
class Desk {
  constructor(
    private readonly folder: string,
    private readonly device: string,
  ) {}

  async save(name: string, shape: number[]): Promise<string> {
    const grid = arrayGrid(Float32Array.from({ length: cellCount(shape) }, Math.random), shape);
    await using file = await createGrid(join(this.folder, name), grid);
    await copyGrid(grid, file);
    await file.commit();
    return name;
  }

  /** `builds` counts what it added to Halocline's cache of programs. */
  async run(
    file: string,
    flags = '',
  ): Promise<{ seconds: number; builds: number; result: RunResult }> {
    const { folder, device } = this;
    const caches = {
      HALOCLINE_CACHE_DIR: 'cache',
      POCL_CACHE_DIR: 'pocl',
      CUDA_CACHE_PATH: 'cuda',
    };
    const env = {
      ...process.env,
      ...Object.fromEntries(Object.entries(caches).map(([key, name]) => [key, join(folder, name)])),
    };
    const programs = async (): Promise<number> =>
      (await readdir(join(folder, 'cache', 'programs')).catch(() => [])).length;
    const args = [
      cliPath,
      'run',
      file,
      ...flags.split(' ').filter(Boolean),
      '--backend',
      'opencl',
      '--device',
      device,
      '--json',
    ];
    const [before, started] = [await programs(), performance.now()];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env });
    const seconds = (performance.now() - started) / 1000;
    return {
      seconds,
      builds: (await programs()) - before,
      result: JSON.parse(stdout) as RunResult,
    };
  }

  async repeat(
    count: number,
    file: string,
    flags: (turn: number) => string | Promise<string>,
  ): Promise<{ seconds: number; builds: number }> {
    const runs = [];
    for (let turn = 0; turn < count; turn++) runs.push(await this.run(file, await flags(turn)));
    return {
      seconds: median(runs.map(({ seconds }) => seconds)),
      builds: runs.reduce((sum, { builds }) => sum + builds, 0),
    };
  }
}

const ROWS: Readonly<Record<string, (desk: Desk) => Promise<string>>> = {
  async 'a new param, source place and table'(desk) {
    const table = async (turn: number): Promise<string> =>
      `--in wavelet=${await desk.save(`w${turn}.npy`, [100 + turn])}`;
    const same = await table(0);
    const first = await desk.run(stencil('pulse'), same);
    const repeat = await desk.repeat(3, stencil('pulse'), () => same);
    const { seconds, builds } = await desk.repeat(
      3,
      stencil('pulse'),
      async (turn) =>
        `${await table(turn + 1)} --set courant=0.1${turn} --set place=${50.5 + turn}`,
    );
    return `${builds} builds (${first.builds} at first), ${(seconds / repeat.seconds).toFixed(2)}× a repeat's ${inSeconds(repeat.seconds)}`;
  },
  async 'a filter on an image of a new size'(desk) {
    const filter = async (width: number): Promise<string> =>
      `--in ${await desk.save('in.npy', [width, 300])} --out out.npy`;
    const first = await desk.run('gaussian', await filter(400));
    const { seconds, builds } = await desk.repeat(3, 'gaussian', (turn) => filter(333 + 89 * turn));
    return `${builds} builds (${first.builds} at first), ${inSeconds(seconds)}`;
  },
  async 'a batch of 500 grids of 128², 200 steps'(desk) {
    const batch = `--in ${await desk.save('batch.npy', [128, 128, 500])} --axes tyx --steps 200`;
    const lone = `--in ${await desk.save('lone.npy', [3200, 2560])} --steps 200`;
    const [many, one] = [await desk.run('heat2d', batch), await desk.run('heat2d', lone)].map(
      ({ result }) => result.seconds,
    );
    return `${inSeconds(many!)} of stepping, ${(many! / one!).toFixed(2)}× one grid of as many cells`;
  },
  async 'gaussian, σ = 8, 512³, cold'(desk) {
    const flags = `--in ${await desk.save('in.npy', [512, 512, 512])} --set sigma=8 --out out.npy`;
    const [cold, warm] = [await desk.run('gaussian', flags), await desk.run('gaussian', flags)];
    return `${inSeconds(cold.seconds)}; warm ${inSeconds(warm.seconds)}, with ${inSeconds(warm.result.seconds)} of stepping`;
  },
  async 'Cahn-Hilliard with RK4 by hand, 64², 2000 steps, cold'(desk) {
    const { seconds, builds, result } = await desk.run(stencil('cahn-hilliard-by-hand'));
    return `${inSeconds(seconds)}, with ${builds} builds and ${inSeconds(result.seconds)} of stepping`;
  },
  async 'a convolution with a 15³ table, cold'(desk) {
    const { seconds, result } = await desk.run(
      stencil('table-convolution'),
      `--in psf=${await desk.save('psf.npy', [15, 15, 15])}`,
    );
    return `${inSeconds(seconds - result.seconds)} beside its stepping`;
  },
  async 'a tiny run, warm'(desk) {
    const flags = '--shape 32x32 --steps 5';
    await desk.run('heat2d', flags);
    return inSeconds((await desk.repeat(9, 'heat2d', () => flags)).seconds);
  },
};

export async function run(args: string[]): Promise<void> {
  const { only, device } = parseArgs({ args, options: OPTIONS }).values;
  for (const [name, measure] of Object.entries(ROWS)) {
    if (only && !only.split(',').some((part) => name.includes(part))) continue;
    const folder = await mkdtemp(join(tmpdir(), 'halocline-waiting-'));
    try {
      console.log(`${name}: ${await measure(new Desk(folder, device))}`);
    } finally {
      await rm(folder, { recursive: true });
    }
  }
}
