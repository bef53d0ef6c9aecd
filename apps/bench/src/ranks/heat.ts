import type { StencilDefinition } from '@halocline/stencil';

/** 7-point heat on random data. */
export const HEAT: StencilDefinition = {
  fields: { u: { init: 'random(0)', boundary: 'fixed' } },
  update:
    'u += 0.1 * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1) - 6 * u);',
};
