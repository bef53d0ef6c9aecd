import { fileURLToPath } from 'node:url';
import { benchFolder } from '../folders.js';

export interface Problem {
  /** Of its file in `stencils/`, and in `peers/problems.py`. */
  readonly name: string;
  readonly title: string;
  readonly fields: readonly string[];
  readonly type: 'f32' | 'f64';
  /** Outer layers that start as zeros and stay so, which lets a peer pad its result. */
  readonly fixedLayers: number;
  readonly shapes: { readonly gpu: readonly number[]; readonly cpu: readonly number[] };
}

const cube = (side: number): number[] => [side, side, side];
const VOLUME = { gpu: cube(768), cpu: cube(384) };
const PLANE = { gpu: [16384, 16384], cpu: [8192, 8192] };
const usual = { fields: ['u'], type: 'f32', fixedLayers: 1, shapes: VOLUME } as const;

export const HEAT: Problem = { ...usual, name: 'heat3d', title: '7-point heat' };
export const SMALL: Problem = {
  ...usual,
  name: 'heat2d',
  title: '5-point heat, small',
  shapes: { gpu: [128, 128], cpu: [128, 128] },
};

export const PROBLEMS: readonly Problem[] = [
  HEAT,
  { ...usual, name: 'heat2d', title: '5-point heat', shapes: PLANE },
  { ...usual, name: 'box27', title: '27-point box' },
  { ...usual, name: 'wave25', title: '25-point wave', fields: ['u', 'before'], fixedLayers: 4 },
  {
    ...usual,
    name: 'gray-scott',
    title: 'Gray-Scott',
    fields: ['u', 'v'],
    fixedLayers: 0,
    shapes: PLANE,
  },
  { ...usual, name: 'perona-malik', title: 'Perona-Malik', fixedLayers: 0 },
  {
    ...usual,
    name: 'maxwell',
    title: 'Maxwell',
    fields: ['ex', 'ey', 'ez', 'hx', 'hy', 'hz'],
    fixedLayers: 0,
    shapes: { gpu: cube(512), cpu: cube(256) },
  },
  { ...usual, name: 'heat3d-f64', title: '7-point heat, f64', type: 'f64' },
];

export const fileOf = ({ name }: Problem): string =>
  fileURLToPath(new URL(`stencils/${name}.yaml`, benchFolder));

export const cellsIn = (shape: readonly number[]): number =>
  shape.reduce((product, size) => product * size);
