// Small stencils in f64, each of which takes the gradient through some of the language.
import { cellCount } from '@halocline/grid';

export const wavy = (shape, phase = 0, level = 1) =>
  Float64Array.from(
    { length: cellCount(shape) },
    (_, cell) => level + 0.4 * Math.sin(1.7 * cell * cell + phase + 0.3),
  );

/** `u` is an unknown with an input, and so is each field that has `input` here. */
export function caseOf({
  shape = [6, 5],
  fields = {},
  params = {},
  tables = {},
  of = ['u'],
  ...rest
}) {
  const all = Object.entries({ u: { boundary: 'reflect' }, ...fields });
  const loaded = all.filter(([name, { input }]) => name === 'u' || input);
  const numbers = Object.entries(params).filter(([, value]) => typeof value === 'number');
  const inputs = Object.fromEntries([
    ...loaded.map(([name, { components = 1 }], index) => [
      name,
      wavy([...shape, components], index),
    ]),
    ...Object.entries(tables).map(([name, values]) => [name, Float64Array.from(values)]),
  ]);
  return {
    definition: {
      shape,
      ...(!rest.time && { steps: 3 }),
      fields: Object.fromEntries(
        all.map(([name, field]) => [
          name,
          { type: 'f64', ...field, input: field.input && 'required' },
        ]),
      ),
      params,
      tables,
      ...rest,
    },
    params: Object.fromEntries(numbers),
    inputs,
    wrt: [...numbers.map(([name]) => name), ...Object.keys(inputs)],
    of,
  };
}

const HEAT = 'u += a * u * (u(1,0) + u(-1,0) + u(0,1) + u(0,-1) - 4 * u);';

export const CASES = {
  'built-in functions': {
    params: { a: 0.3 },
    steps: 1,
    fields: { u: { boundary: 'wrap' } },
    update: `real v = 0.5 * u, w = u(1,0);
      u = sin(u) * cos(w) + tan(v) + asin(v) * acos(v) + atan(w) + atan2(u, w) + sinh(v) + cosh(w) + tanh(u)
        + asinh(u) + acosh(1 + u) + atanh(v) + exp2(u) + exp10(v) + expm1(w) + log(u) + log2(w) + log10(u)
        + log1p(w) + cbrt(u) + rsqrt(w) + pow(u, w * a) + powr(w, a) + pown(u, -3) + hypot(u, w) + fdim(u, w)
        + fmod(3 * u, w) + copysign(u, w - 1) + sinpi(u) + cospi(w) + ldexp(u, 2) + degrees(v) + radians(w)
        + clamp(u, 0.8, 1.2) + smoothstep(0.5, 1.5, w) + floor(4 * u) * w + mix(u, w, a);`,
  },
  'branches that would give NaN': {
    params: { a: 0.3, none: '0 * a' },
    update: `real d = u - 1;
      if (d > 0) u = sqrt(d) + a * u(1,0); else if (d < -0.2) u = 1 + 0.1 * log(-d);
      if (none > 0) u += u(0,1) / none;
      u += 0.1 * fmax(sqrt(-fabs(d) - 1), a);`,
  },
  'components, padding and init': {
    params: { a: 0.1, b: 'a * a + 0.2' },
    fields: {
      u: { boundary: { value: 'b * x' }, pad: { x: 2, 'y-': 1 } },
      f: { components: 2, input: true, boundary: 'mirror' },
      g: { init: 'u * b + f[1]' },
    },
    update: [
      'f[0] += a * u(1,1) * g; f[1] *= 1 + a * f[0](0,-2);',
      'u += b * (f[0](-1,0) - f[1]);',
    ],
    of: ['u', 'f[1]'],
  },
  'a sloped boundary and operators': {
    params: { a: 0.02, slope: 0.4, dx: 1.1 },
    shape: [9, 8],
    spacing: [1.1, 0.9],
    order: 4,
    fields: {
      u: { boundary: { x: { gradient: 'slope' }, y: 'wrap' } },
      k: { input: true, boundary: 'nearest' },
    },
    update: 'u += a * (div_grad(k, u) + laplace(u * u) - advect(u, k - 1, 0.5));',
  },
  'sets of sources and probes': {
    params: { a: 0.05, gain: 1.5 },
    shape: [10, 9],
    steps: 4,
    fields: { u: { boundary: { x: 'wrap', y: 'fixed' } }, c: { input: true } },
    tables: { traces: [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3].map((value) => value / 10) },
    update: HEAT,
    sources: [
      {
        field: 'u',
        from: [0.5, 0.5],
        to: [1.2, 4.3],
        count: 3,
        weights: 'sinc',
        add: 'traces[3 * t + point] * c * u',
      },
      { field: 'c', at: [4.5, 4], add: 'gain * sin(u)' },
    ],
    probes: {
      line: {
        value: 'u * c * traces[2]',
        from: [0.3, 2],
        to: [8.6, 6.5],
        count: 4,
        weights: 'sinc',
      },
      flux: { value: 'gain * u * (u(1,0) - u(0,-1))', at: [3.5, 1.25], every: 2 },
    },
    of: ['line', 'flux'],
  },
  'a source that params move': {
    params: { a: 0.05, where: 2.3, f0: 0.7 },
    update: HEAT,
    sources: [{ field: 'u', at: ['where', '0.5 * where'], add: 'sin(f0 * (t + 1))' }],
  },
  'sources that move, with sinc weights and beside faces': {
    shape: [12, 11],
    params: { a: 0.05, where: 5.00001 },
    fields: { u: { boundary: { x: 'wrap', 'y-': 'odd', 'y+': 'nearest' } } },
    tables: { spot: [0.7, 1.2] },
    update: HEAT,
    sources: [
      { field: 'u', at: ['where', 'where + 2.6'], weights: 'sinc', add: 'u + t' },
      { field: 'u', at: ['spot[0]', 'spot[1]'], weights: 'sinc', add: 'a * u' },
    ],
  },
  'earlier steps whose cotangents are moved': {
    params: { a: 0.3 },
    steps: 4,
    fields: { one: { input: true }, two: { init: 'a * one' }, c: { input: true } },
    update: 'u = sin(u(1,0)) + (x < 3 ? c : a) * one - a * two; one = u(0,0); two = one(0,0);',
    probes: { there: { value: 'u', at: [2.5, 1] } },
    of: ['there'],
  },
  'tables by value, by place and by step': {
    params: { a: 0.05, scale: 'curve[1] * curve[2]' },
    tables: { curve: [0.5, 0.9, 1.4, 1.1, 0.7], layers: [1, 2, 3, 2, 1], pulse: [0.1, 0.3, 0.2] },
    scalars: { level: { init: 'pulse[0]', next: 'level + pulse[t] * a' } },
    update: `real at = clamp(2 * u, 0.0, 3.9); int i = at;
      u += a * mix(curve[i], curve[i + 1], at - i) * layers[y] * (u(1,0) - u) + scale * pulse[t] * level;`,
    of: ['u', 'level'],
  },
  'monitors and scalars': {
    params: { a: 0.05 },
    steps: 5,
    every: 2,
    monitors: {
      mass: { sum: 'u * old(u(1,0))' },
      peak: { max: 'u * scale' },
      low: { min: 'u - a * old(u)' },
    },
    scalars: {
      scale: { init: '1 + a', next: '30 / mass + 0.1 * scale' },
      first: { next: '0.01 * mass' },
    },
    update: `${HEAT} u = u * scale + first;`,
    of: ['peak', 'low', 'scale'],
  },
  'no steps': {
    params: { a: 2 },
    steps: 0,
    update: HEAT,
    monitors: { mass: { sum: 'a * u * u' } },
    of: ['mass', 'u'],
  },
  'loops that end on data': {
    params: { a: 0.1 },
    steps: 40,
    fields: { p: { boundary: 0 } },
    update: [
      {
        repeat: 50,
        update: ['p = 0.1 * (p(1,0) + p(0,-1)) + u * u;'],
        monitors: { change: { max: 'fabs(p - old(p))' } },
        until: 'change < 1e-3',
      },
      'u -= a * p;',
    ],
    monitors: { top: { max: 'u' } },
    until: 'top < 1',
    of: ['u', 'top'],
  },
  'a loop within a cell': {
    params: { a: 0.3 },
    steps: 2,
    update: `real root = u(1,0), total = 0;
      for (int n = 0; n < 2 + x % 3 + (int)u; n++) {
        root -= (root * root * root + a * root - u) / (3 * root * root + a);
        for (int k = 0; k < n + y % 2; k++) total += 0.1 * root * u(0,1);
      }
      u = root + a * total;`,
  },
  sample: {
    params: { a: 1.2, edge: 0.8 },
    fields: {
      u: { boundary: { x: 'wrap', 'y-': 'odd', 'y+': { value: 'edge' } }, reach: 2 },
      v: { input: true },
    },
    steps: 2,
    update: 'u = sample(u, x - a * v, y + sin(5 * u) * a);',
  },
  'layers in the padding': {
    params: { a: 0.1, where: -1.4 },
    sources: [{ field: 'psi', at: ['where', 2], add: 1 }],
    fields: { u: { boundary: 0, pad: 2 }, psi: { within: 'x', boundary: 0, init: 'a * u' } },
    update: [
      'psi = 0.8 * psi + a * u * (u(1,0) - u);',
      'u += a * (psi - psi(-1,0)) + a * (u(-1,0) + u(1,0));',
    ],
  },
  'a wide Laplacian, which is kept in place of its field': {
    shape: [11, 10],
    steps: 5,
    order: 8,
    fields: { u: { boundary: { x: 0, y: 'wrap' } }, before: {}, c: { input: true } },
    update: ['u += u - before + 0.1 * c * c * laplace(u); before = u(0,0);', 'u = 0.9 * sin(u);'],
  },
  'a steady clock': {
    params: { a: 0.3, h: 0.11 },
    time: { end: 0.5, step: 'h', method: 'rk4' },
    fields: { u: { boundary: { value: 'a * time' } } },
    update: [{ evolve: { u: 'a * laplace(u) - u * u * cos(time)' } }],
  },
  'a step that follows a monitor': {
    params: { a: 0.2 },
    time: { end: 0.5, step: 'a / top', method: 'ssp-rk3' },
    monitors: { top: { max: 'u' } },
    update: [{ evolve: { u: '-advect(u, u, 0.3) - u' } }, 'u *= 1 + 0.1 * dt;'],
  },
};
