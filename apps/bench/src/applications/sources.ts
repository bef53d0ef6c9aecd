/** What sources cost the stencils that gain most from fused steps, wherever they lie. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findDevices } from '@halocline/core';
import type { StencilDefinition } from '@halocline/stencil';
import { backendNamed } from '../backends.js';
import { Random } from '../random-programs/random.js';
import { reportFailure } from '../speed/compare.js';
import { giga } from '../speed/report.js';
import { own, type Application } from './applications.js';
import { acquaint, timeOurs } from './ours.js';
import { line } from './report.js';
import { setUp } from './trial.js';

const OPTIONS = {
  /** Names of grids, with commas. */
  grids: { type: 'string', default: '3d,2d,small' },
  /** Names of layouts, likewise. */
  only: { type: 'string' },
  backend: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
  shrink: { type: 'string', default: '1' },
} as const;

const PATIENCE = 600;

const GRIDS: Readonly<Record<string, Pick<Application, 'file' | 'grid' | 'steps'>>> = {
  '3d': { file: own('heat3d'), grid: [512, 512, 512], steps: 480 },
  '2d': { file: own('heat2d'), grid: [8192, 8192], steps: 2400 },
  small: { file: own('heat2d'), grid: [256, 256], steps: 20_000 },
};

interface Layout {
  readonly count: number;
  readonly weights: 'linear' | 'sinc';
  /** They share their place along the last axis. */
  readonly isLevel?: boolean;
}

const LAYOUTS: Readonly<Record<string, Layout>> = {
  none: { count: 0, weights: 'linear' },
  'one-sinc': { count: 1, weights: 'sinc' },
  five: { count: 5, weights: 'linear' },
  'level-100': { count: 100, weights: 'sinc', isLevel: true },
  'scattered-400': { count: 400, weights: 'linear' },
};

function sourcesOf(
  { count, weights, isLevel }: Layout,
  grid: readonly number[],
): Pick<StencilDefinition, 'tables' | 'sources'> {
  if (count === 0) return {};
  const random = new Random(1);
  const share = (axis: number): number =>
    isLevel && axis === grid.length - 1 ? 0.31 : random.word() / 2 ** 32;
  const stations = Array.from({ length: count }, () =>
    grid.map((side, axis) => share(axis) * (side - 1)),
  );
  return {
    tables: { stations },
    sources: [{ field: 'u', at: 'stations', add: '0.01 * sin(0.1 * t + point)', weights }],
  };
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const shrink = Number(values.shrink);
  const layouts = values.only?.split(',') ?? Object.keys(LAYOUTS);
  const [device] = await findDevices({
    backends: [backendNamed(values.backend)],
    device: values.device,
  });
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  const cellOf = async (gridName: string, layout: string): Promise<string> => {
    const heat = GRIDS[gridName]!;
    const grid = heat.grid.map((side) => Math.ceil(side / shrink));
    const name = `${gridName}-${layout}`;
    const variant: Application['variant'] = (stencil) => ({
      ...stencil,
      ...sourcesOf(LAYOUTS[layout]!, grid),
    });
    const noise = { mean: 0, width: 1 };
    const trial = await setUp({ ...heat, name, title: name, grid, variant, noise }, folder, 1);
    const first = await timeOurs(trial, device, PATIENCE);
    const { cellsPerSecond } = await timeOurs(trial, device, PATIENCE);
    return `${giga(cellsPerSecond)} (${first.seconds.toFixed(1)} s)`;
  };
  try {
    await acquaint(device, shrink);
    const head = ['heat', ...layouts];
    console.log(`Gcell/s on ${device.name}, and a first command's time\n`);
    console.log(`${line(head)}\n${line(head.map(() => '---'))}`);
    for (const grid of values.grids.split(',')) {
      const cells: string[] = [];
      for (const layout of layouts)
        cells.push((await cellOf(grid, layout).catch(reportFailure)) ?? '');
      console.log(line([grid, ...cells]));
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
