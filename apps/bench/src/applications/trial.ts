/** An application at some size, with its files. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { arrayGrid, copyGrid, createGrid } from '@halocline/grid';
import { loadStencil, type StencilDefinition } from '@halocline/stencil';
import { cellsIn } from '../speed/problems.js';
import type { Application } from './applications.js';

export interface Trial extends Application {
  readonly folder: string;
  /** Without the padding. */
  readonly shape: readonly number[];
  /** Its file is the one in the folder. */
  readonly stencil: StencilDefinition;
}

/** From -0.5 to 0.5: the same numbers as `noise` in peers/applications/spelling.py. */
const NOISE =
  '((((uint)x * 73856093u) ^ ((uint)y * 19349663u) ^ ((uint)z * 83492791u)) % 1021u / 1020.0 - 0.5)';

const LEAST_SIDE = 16;

export async function save(path: string, cells: Float32Array, shape: number[]): Promise<void> {
  const grid = arrayGrid(cells, shape);
  await using output = await createGrid(path, grid);
  await copyGrid(grid, output);
  await output.commit();
}

/** The stations lie in rows between two planes of cells. */
async function writeSurvey({ folder, shape, steps }: Trial, points: number): Promise<void> {
  const [nx = 1, ny = 1, nz = 1] = shape;
  const side = Math.ceil(Math.sqrt(points));
  const stations = Array.from({ length: points }, (_, point) => [
    (((point % side) + 0.5) / side) * (nx - 1),
    ((Math.floor(point / side) + 0.5) / side) * (ny - 1),
    Math.floor(nz / 4) + 0.3,
  ]);
  const traces = new Float32Array(points * steps).map(
    (_, index) => 1e-5 * Math.sin(0.2 * Math.floor(index / points) + (index % points)),
  );
  await save(join(folder, 'stations.npy'), Float32Array.from(stations.flat()), [3, points]);
  await save(join(folder, 'traces.npy'), traces, [points, steps]);
}

function withNoise(stencil: StencilDefinition, { noise }: Application): StencilDefinition {
  if (!noise) return stencil;
  const [name, field] = Object.entries(stencil.fields)[0]!;
  const init = `${noise.mean} + ${noise.width} * ${NOISE}`;
  return { ...stencil, fields: { ...stencil.fields, [name]: { ...field, init } } };
}

/** @param shrink Divides every side. */
export async function setUp(
  application: Application,
  parent: string,
  shrink: number,
): Promise<Trial> {
  const { name, padding = 0, variant, points } = application;
  const folder = join(parent, name);
  const shape = application.grid.map((side) =>
    Math.max(Math.ceil(side / shrink) - 2 * padding, LEAST_SIDE),
  );
  const grid = shape.map((side) => side + 2 * padding);
  const { definition } = await loadStencil(application.file);
  const stencil = withNoise(variant?.(definition) ?? definition, application);
  const trial = {
    ...application,
    folder,
    file: join(folder, 'stencil.yaml'),
    stencil,
    shape,
    grid,
  };
  await mkdir(folder);
  await writeFile(trial.file, JSON.stringify(stencil));
  if (points) await writeSurvey(trial, Math.ceil(points / shrink ** 2));
  return trial;
}

/** With those of the padding. */
export const updatesIn = ({ grid, steps }: Trial): number => cellsIn(grid) * steps;
