import type { StencilDefinition } from '@halocline/stencil';

/** `-div_grad(k, p) + advect(p, flow, ...) == f`, with `p` at 0 on the walls. */
export interface Problem {
  readonly title: string;
  readonly shapes: { readonly cpu: readonly number[]; readonly gpu: readonly number[] };
  /** 1 by default. */
  readonly k?: string;
  /** The spacing along x. */
  readonly dx?: number;
  /** The speed along each axis. */
  readonly flow?: number;
}

const SQUARE = { cpu: [1025, 1025], gpu: [2049, 2049] };

export const PROBLEMS: readonly Problem[] = [
  { title: 'Poisson, 2-D', shapes: { cpu: [1021, 1021], gpu: [4097, 4097] } },
  { title: 'Poisson, 3-D', shapes: { cpu: [127, 127, 127], gpu: [512, 512, 512] } },
  {
    title: '1000:1 inclusion',
    shapes: SQUARE,
    k: 'hypot(x - 0.5 * nx, y - 0.45 * ny) < 0.2 * nx ? 1000 : 1',
  },
  { title: 'random over three decades', shapes: SQUARE, k: 'pow(10, 3 * random(1))' },
  { title: 'cells 10:1', shapes: SQUARE, dx: 10 },
  { title: 'convection, cell Péclet 1', shapes: SQUARE, flow: 1 },
];

export function stencilOf(
  { k, dx = 1, flow }: Problem,
  shape: readonly number[],
): StencilDefinition {
  const diffusion = k ? '-div_grad(k, p)' : '-laplace(p)';
  const convection = flow ? ` + advect(p, ${shape.map(() => flow).join(', ')})` : '';
  return {
    shape,
    spacing: shape.map((_, axis) => (axis === 0 ? dx : 1)),
    fields: {
      p: { boundary: 'odd' },
      f: { init: '1 + random_normal(0)' },
      ...(k && { k: { init: k, boundary: 'reflect' } }),
    },
    update: [{ solve: `${diffusion}${convection} == f`, for: 'p' }],
  };
}
