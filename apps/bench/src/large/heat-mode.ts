/** 7-point heat on a sine mode, whose value at every cell and step is known in closed form. */
import type { StencilDefinition } from '@halocline/stencil';

const ALPHA = 0.1;
const AXES = ['x', 'y', 'z'];

/** Rounding over a thousand steps stays far below this, and one missing step does not. */
export const MOST_ERROR = 1e-4;

/**
 * Its monitors are taken only after the last step. `error` is the largest distance from the closed
 * form, and `fingerprint` an exact sum that depends on every cell's bits and place.
 */
export function heatMode(shape: readonly number[], steps: number): StencilDefinition {
  // Half-waves of about fifty cells, so that a cell in the wrong place shows.
  const waves = shape.map((size, axis) => Math.ceil(size / 50) + 2 * axis);
  const mode = AXES.map((name, axis) => `sinpi((real)(${waves[axis]} * ${name}) / (n${name} - 1))`);
  const loss = shape
    .map((size, axis) => 4 * ALPHA * Math.sin((Math.PI * waves[axis]!) / (2 * (size - 1))) ** 2)
    .reduce((sum, each) => sum + each);
  return {
    shape,
    steps,
    params: { alpha: ALPHA, decay: (1 - loss) ** steps },
    fields: { u: { init: mode.join(' * '), boundary: 'fixed' } },
    update:
      'u += alpha * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1) - 6 * u);',
    monitors: {
      error: { max: `fabs(u - decay * ${mode.join(' * ')})` },
      fingerprint: { sum: 'u * (real)((x + 3 * y + 7 * z) % 1021)' },
    },
  };
}
