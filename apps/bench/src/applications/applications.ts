/** The rows of the benchmark. */
import { fileURLToPath } from 'node:url';
import type { StencilDefinition } from '@halocline/stencil';
import { benchFolder } from '../folders.js';

export interface Application {
  /** Also that of its peer in `peers/applications/`. */
  readonly name: string;
  readonly title: string;
  readonly file: string;
  /** Changes to the file's stencil. */
  readonly variant?: (stencil: StencilDefinition) => StencilDefinition;
  /** With the padding. */
  readonly grid: readonly number[];
  readonly padding?: number;
  /** The least that a step must read and write for a cell. None if arithmetic is the bound. */
  readonly bytes?: number;
  readonly steps: number;
  /** The first field starts as noise, so that the check bears on every cell. */
  readonly noise?: { readonly mean: number; readonly width: number };
  /** Checked, as the first field is. */
  readonly probe?: string;
  /** Of the root mean square error, over the standard deviation. */
  readonly tolerance?: number;
  readonly flags?: readonly string[];
  /** It has so many rows in the table `stations`, and columns in `traces`. */
  readonly points?: number;
  /** The row beside which its added time is given. */
  readonly baseline?: string;
}

const shipped = (name: string): string =>
  fileURLToPath(new URL(`../../kernels/${name}.yaml`, benchFolder));
export const own = (name: string): string =>
  fileURLToPath(new URL(`stencils/${name}.yaml`, benchFolder));
const cube = (side: number): number[] => [side, side, side];
const noise = (width: number, mean = 0): Application['noise'] & object => ({ mean, width });

export const D3Q19: Application = {
  name: 'd3q19',
  title: 'D3Q19',
  file: shipped('lattice-boltzmann-3d'),
  grid: cube(256),
  bytes: 2 * 19 * 4 + 1,
  steps: 120,
};

export const SHOT: Application = {
  name: 'wave3d',
  title: 'acoustic shot of order 8',
  file: shipped('wave3d'),
  grid: cube(512),
  padding: 24,
  bytes: 16,
  steps: 120,
  noise: noise(1e-5),
  probe: 'shot',
};

const TILTED: Application = {
  name: 'tilted',
  title: 'tilted anisotropy of order 8',
  file: own('tilted'),
  grid: cube(384),
  padding: 16,
  bytes: 6 * 4 + 7 * 4,
  steps: 72,
  noise: noise(1e-2),
};

export const APPLICATIONS: readonly Application[] = [
  D3Q19,
  {
    ...D3Q19,
    name: 'd3q19-f16',
    title: "D3Q19 in f16, beside f32's one pass",
    variant: (stencil) => ({
      ...stencil,
      fields: { ...stencil.fields, f: { ...stencil.fields.f, type: 'f16' } },
    }),
    tolerance: 3e-2,
  },
  {
    ...D3Q19,
    name: 'd3q19-12GiB',
    title: 'D3Q19 in 12 GiB',
    grid: cube(512),
    steps: 72,
    flags: ['--memory', '12GiB'],
  },
  {
    name: 'elastic',
    title: 'elastic waves',
    file: shipped('elastic'),
    grid: cube(512),
    padding: 20,
    bytes: 2 * 9 * 4 + 3 * 4,
    steps: 120,
    noise: noise(0.1),
    probe: 'shot',
  },
  {
    name: 'fdtd',
    title: 'FDTD with a PML',
    file: shipped('waveguide'),
    grid: cube(512),
    padding: 12,
    bytes: 2 * 6 * 4 + 4 + (2 * 12 * 4 * 24) / 512,
    steps: 120,
    noise: noise(1e-3),
    probe: 'output',
  },
  SHOT,
  {
    ...SHOT,
    name: 'points',
    title: 'the shot, with 100,000 sources and as many receivers',
    variant: (stencil) => ({
      ...stencil,
      tables: { stations: 'stations.npy', traces: 'traces.npy' },
      sources: [{ field: 'u', at: 'stations', add: 'traces[t][point]' }],
      probes: { shot: { value: 'u', at: 'stations' } },
    }),
    points: 100_000,
    baseline: SHOT.name,
  },
  {
    name: 'heated-medium',
    title: '7 points, coefficients, a source and a probe',
    file: own('heated-medium'),
    grid: cube(512),
    bytes: 12,
    steps: 240,
    noise: noise(1),
    probe: 'near',
  },
  {
    name: 'two-stages',
    title: 'two 7-point stages',
    file: own('two-stages'),
    grid: cube(512),
    bytes: 8,
    steps: 240,
    noise: noise(1),
  },
  {
    name: 'shallow-water',
    title: 'shallow water',
    file: shipped('shallow-water'),
    grid: [8192, 8192],
    bytes: 24,
    steps: 240,
    noise: noise(0.5, 1),
  },
  {
    name: 'euler',
    title: 'Euler with WENO5',
    file: shipped('euler'),
    grid: [4096, 4096],
    steps: 240,
    noise: noise(0.5, 1.5),
  },
  {
    name: 'wave25',
    title: '25-point wave',
    file: own('wave25'),
    grid: cube(768),
    bytes: 12,
    steps: 120,
    noise: noise(1),
  },
  TILTED,
];

/** Stencils whose timings had no part in fitting the cost model. They have no peers. */
export const UNFITTED: readonly Application[] = [
  {
    name: 'wave2d',
    title: 'a shot in 2-D',
    file: shipped('wave2d'),
    grid: [8192, 8192],
    padding: 40,
    steps: 240,
  },
  {
    name: 'd2q9',
    title: 'D2Q9',
    file: shipped('lattice-boltzmann'),
    grid: [8192, 8192],
    steps: 120,
  },
  { name: 'life', title: 'Life', file: shipped('life'), grid: [16384, 16384], steps: 120 },
  {
    name: 'cahn-hilliard',
    title: 'Cahn-Hilliard by rk45',
    file: shipped('cahn-hilliard'),
    grid: [4096, 4096],
    steps: 120,
  },
  {
    name: 'total-variation',
    title: 'total variation',
    file: shipped('total-variation'),
    variant: (stencil) => ({
      ...stencil,
      functions: `#define u_masked 1\n${stencil.functions}`,
      fields: { ...stencil.fields, u: { boundary: 'nearest' } },
    }),
    grid: cube(384),
    steps: 100,
    noise: noise(100),
  },
  {
    ...TILTED,
    name: 'tilted-16',
    title: 'tilted anisotropy of order 16',
    variant: (stencil) => ({ ...stencil, order: 16 }),
    steps: 24,
  },
];

/** @param only Names with commas between them, or nothing for all. */
export function applicationsNamed(
  only: string | undefined,
  all = APPLICATIONS,
): readonly Application[] {
  const names = all.map(({ name }) => name);
  const wanted = only?.split(',') ?? names;
  if (wanted.some((name) => !names.includes(name)))
    throw new Error(`--only takes some of ${names.join(',')}.`);
  return all.filter(({ name }) => wanted.includes(name));
}
