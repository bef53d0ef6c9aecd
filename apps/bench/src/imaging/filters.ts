/** Each filter's computation on a device, beside CuPy's `ndimage`. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Context } from '@halocline/core';
import {
  arrayGrid,
  copyGrid,
  createGrid,
  openGrid,
  readAll,
  type ArrayGrid,
} from '@halocline/grid';
import { createSimulation, type Simulation, type SimulationOptions } from '@halocline/stencil';
import { benchFolder } from '../folders.js';
import { runPeer } from './peer.js';

/** As in `peers/imaging.py`. */
const ROWS: Readonly<Record<string, Pick<SimulationOptions, 'params' | 'steps'>>> = {
  gaussian: {},
  median: {},
  'median, radius 2': { params: { radius: 2 } },
  sobel: {},
  erosion: {},
  dilation: {},
  opening: {},
  closing: {},
  convolve: {},
  deconvolve: { steps: 5 },
};
const SAMPLE_STRIDE = 997;
const PSF_SIDE = 5;

async function save(path: string, grid: ArrayGrid): Promise<string> {
  await using file = await createGrid(path, grid);
  await copyGrid(grid, file);
  await file.commit();
  return path;
}

function randomCube(side: number, scale: number): ArrayGrid {
  const cells = new Float32Array(side ** 3);
  for (let cell = 0; cell < cells.length; cell++) cells[cell] = scale * Math.random();
  return arrayGrid(cells, [side, side, side]);
}

async function leastSeconds(simulation: Simulation, before: number): Promise<number> {
  let least = Infinity;
  for (let turn = 0; turn < 3; turn++) {
    await simulation.restart();
    const { seconds } = await simulation.run();
    [least, before] = [Math.min(least, seconds - before), seconds];
  }
  return least;
}

/** @param hasPeer Without one, only our own times are told. */
export async function compareFilters(
  context: Context,
  folder: string,
  side: number,
  hasPeer: boolean,
): Promise<void> {
  const [u, psf] = [randomCube(side, 255), randomCube(PSF_SIDE, 2 / PSF_SIDE ** 3)];
  const paths = [await save(join(folder, 'u.npy'), u), await save(join(folder, 'psf.npy'), psf)];
  const theirs =
    hasPeer &&
    (JSON.parse(await runPeer('gpu', 'filters', ...paths, folder)) as Record<string, number>);
  console.log(`${context.device.name}, ${side}³, f32`);
  // A simulation that states no steps builds for a long run. A command may find that not worth it.
  const rows = Object.entries(ROWS).flatMap(([name, options]) => [
    { name, options, label: name },
    ...(options.steps
      ? []
      : [{ name, options: { ...options, steps: 1 }, label: '  as a command' }]),
  ]);
  for (const { name, options, label } of rows) {
    const stencil = fileURLToPath(new URL(`../../kernels/${name.split(',')[0]}.yaml`, benchFolder));
    const inputs = { u, ...(name.endsWith('convolve') && { psf }) };
    await using simulation = await createSimulation(stencil, {
      ...options,
      context,
      inputs,
      tune: 'never',
    });
    const seconds = await leastSeconds(simulation, (await simulation.run()).seconds);
    let line = `${label}: ${(1000 * seconds).toPrecision(3)} ms`;
    if (theirs) {
      await using sample = await openGrid(join(folder, `${name}.npy`));
      const cells = await simulation.read();
      const difference = ((await readAll(sample, 'f64')) as Float64Array).reduce(
        (most, cell, index) => Math.max(most, Math.abs(cell - cells[index * SAMPLE_STRIDE]!)),
        0,
      );
      line += `, CuPy ${(1000 * theirs[name]!).toPrecision(3)} ms: ${(theirs[name]! / seconds).toFixed(2)}×`;
      line += `. Sampled cells differ by at most ${difference.toPrecision(2)}.`;
    }
    console.log(line);
  }
}
