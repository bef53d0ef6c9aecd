import type { StencilDefinition } from '../../src/index.js';

/** Its inputs and params make many problems of one program. */
export const GENERAL: StencilDefinition = {
  params: { mass: 0, accuracy: 1e-4 },
  fields: {
    p: { boundary: { 'x-': { odd: 1 }, 'x+': -0.5, 'y-': 'reflect', 'y+': 'nearest' } },
    k: { init: 1, boundary: 'reflect' },
    f: {},
    vx: {},
    vy: {},
    held: {},
  },
  update: [
    {
      solve: 'mass * p - div_grad(k, p) + advect(p, vx, vy) == f',
      for: 'p',
      where: '!held',
      tolerance: 'accuracy',
    },
  ],
};

export const PERIODIC: StencilDefinition = {
  fields: { p: { init: 1000, boundary: 'wrap' }, f: {} },
  update: [{ solve: 'laplace(p) + f == 0', for: 'p' }],
};

export const FACES: StencilDefinition = {
  fields: {
    p: {
      init: 3,
      boundary: {
        'x-': 'mirror',
        'x+': { 'odd-mirror': 2 },
        'y-': { gradient: 0.25 },
        'y+': 'fixed',
      },
    },
    k: { init: 'x > 9 && y < 12 ? -1000 : 1' },
    f: {},
  },
  update: [{ solve: 'k * (4 * p(0,0) - p(-1,0) - p(1,0) - p(0,-1) - p(0,1)) == k * f', for: 'p' }],
};

export const WIDE: StencilDefinition = {
  order: 4,
  params: { speed: 0 },
  fields: { p: { boundary: { 'x-': { odd: 1 }, 'x+': 'reflect', y: 'wrap' } }, f: {} },
  update: [{ solve: 'speed * ddx(p) - laplace(p) == f', for: 'p' }],
};

export const LINE: StencilDefinition = {
  fields: {
    p: { type: 'f64', boundary: { 'x-': 2, 'x+': 'reflect' } },
    k: { boundary: 'reflect' },
    f: {},
  },
  update: [{ solve: '-div_grad(k, p) == f', for: 'p' }],
};

export const PLATE: StencilDefinition = {
  params: { dx: '1.0 / nx', dy: '1.0 / ny', accuracy: 1e-4 },
  fields: { p: { boundary: 'odd' }, f: {} },
  update: [{ solve: 'laplace(laplace(p)) == f', for: 'p', tolerance: 'accuracy' }],
};
