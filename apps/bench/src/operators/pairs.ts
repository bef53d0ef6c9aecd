import { readFileSync } from 'node:fs';
import { parseStencil, type StencilDefinition } from '@halocline/stencil';
import { benchFolder } from '../folders.js';

export interface Pair {
  readonly title: string;
  readonly rank: 2 | 3;
  readonly byHand: StencilDefinition;
  readonly withOperators: StencilDefinition;
}

const fromFile = (name: string): StencilDefinition =>
  parseStencil(readFileSync(new URL(`stencils/${name}.yaml`, benchFolder), 'utf8')).definition;

const heat = fromFile('heat3d');
const grayScott = fromFile('gray-scott');
const cahnHilliard = fromFile('cahn-hilliard-by-hand');

/** Periodic, since beside a wall the operator would narrow, and so be another stencil. */
const wave: StencilDefinition = {
  ...fromFile('wave25'),
  fields: { u: { init: 'random(0)', boundary: 'wrap' }, before: { init: 'u' } },
  functions: 'constant real weight[5] = { -205.0 / 24, 1.6, -0.2, 8.0 / 315, -1.0 / 560 };',
};

export const PAIRS: readonly Pair[] = [
  {
    title: '7-point heat',
    rank: 3,
    byHand: heat,
    withOperators: { ...heat, spacing: [0.5, 0.5, 0.5], update: 'u += 0.025 * laplace(u);' },
  },
  {
    title: 'Gray-Scott by evolve',
    rank: 2,
    byHand: grayScott,
    withOperators: {
      ...grayScott,
      time: { end: 1e6, step: 1, method: 'euler' },
      update: [
        {
          evolve: {
            u: '0.16 * laplace(u) - u * v * v + feed * (1 - u)',
            v: '0.08 * laplace(v) + u * v * v - (feed + kill) * v',
          },
        },
      ],
    },
  },
  {
    title: '25-point wave',
    rank: 3,
    byHand: wave,
    withOperators: {
      ...wave,
      order: 8,
      update: 'u = 2 * u - before + 0.05 * laplace(u); before = u(0,0,0);',
    },
  },
  {
    title: 'Cahn-Hilliard by rk4',
    rank: 2,
    byHand: cahnHilliard,
    withOperators: {
      params: { kappa: 1 },
      fields: { c: cahnHilliard.fields.c! },
      time: { end: 1e6, step: 0.02 },
      update: [{ evolve: { c: 'laplace(c * c * c - c - kappa * laplace(c))' } }],
    },
  },
];
