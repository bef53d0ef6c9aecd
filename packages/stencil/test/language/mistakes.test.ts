import { expect, test } from 'vitest';
import { checkStencil, StencilError, type StencilDefinition } from '../../src/index.js';

const stencilOf = (more: string | Partial<StencilDefinition>): StencilDefinition => ({
  shape: [8],
  tables: { w: [1, 2, 3], pulse: [0, 1, 1e-7] },
  fields: { u: { boundary: 0 }, v: {}, n: { type: 'i32' }, f: { components: 2, boundary: 0 } },
  ...(typeof more === 'string' ? { update: more } : { update: 'u += 1;', ...more }),
});

const monitors = { c: { max: 'u' } };
const POWER = /not a power[^]*pow\(a, b\)/;
const QUOTIENT = /integer division[^]*\(real\)/;
const UNSIGNED = /is negative, at x = \d[^]*abs makes it unsigned[^]*\(int\)abs/;
const OVERFLOW = /too large for an int[^]*\(real\)/;

test.each<[string | Partial<StencilDefinition>, RegExp]>([
  [{ monitors, until: 'c < 10^-5' }, POWER],
  [{ steps: '10^4' }, POWER],
  [{ params: { a: '10^(-5)' } }, POWER],
  [{ params: { a: '10^1' } }, POWER],
  [{ probes: { p: { value: 'u', at: ['2^2'] } } }, POWER],
  [{ scalars: { s: { init: 0, next: '2^t' } } }, POWER],
  [{ functions: '#define SQUARE(a) ((a)^2)' }, POWER],
  ['u = (x - 1)^3;', POWER],
  ['u = u^v;', POWER],
  ['u = 0,5 * u;', /not used[^]*point, not a comma/],
  ['u = (0,5) * u;', /point, not a comma/],
  ['u = w[1, 2];', /w\[i\]\[j\]/],
  [{ functions: 'real halved(real a) { return 0,5 * a; }' }, /point, not a comma/],
  ['if (u = 3) v = 1;', /assigns[^]*Write ==/],
  ['v = (u = 3) ? 1 : 2;', /assigns/],
  ['while (n = 0) u++;', /assigns/],
  ['if ((x > 1) && !(u = 3)) v = 1;', /assigns/],
  [{ monitors, until: 'c - 1e-5' }, /until is a number[^]*Compare it/],
  [{ functions: '#define A 1\n#define A 2' }, /macro A is defined again/],
  ['n = 1/2 * n;', /division gives 0[^]*\(real\)1 \/ 2/],
  ['n *= 1/9;', /division gives 0/],
  ['u = abs(x - 5) - 3;', UNSIGNED],
  ['u += exp(0.5 * -abs(x - 5));', UNSIGNED],
  ['if (x - 5 < abs(x)) u = 1;', UNSIGNED],
  ['n = (abs(x) - 4) / 2;', UNSIGNED],
  [{ fields: { u: { init: '(x - 5) * abs(x)' } } }, UNSIGNED],
  ['if (x > 3); u = 0;', /; ends the if/],
  ['if (x > 3) u = 1; else; u = 0;', /; ends the if/],
  ['for (int i = 0; i < 3; i++); u += 1;', /; ends the loop/],
  ['u = 010;', /octal[^]*Write 10/],
  [{ steps: '1 + 0100' }, /octal/],
  ['u = 2 < x < 5;', /do not chain[^]*&&/],
  ['u = 2 < (x + 1) < 5;', /do not chain/],
  ['u = x == y == z;', /do not chain/],
  [{ monitors, until: '0 < c < 1' }, /do not chain/],
  ['if (x & 1 == 0) u = 1;', /== is worked out before &/],
  ['if (x == 1 || 2) u = 1;', /always true/],
  ['u == v;', /not used[^]*with =/],
  ['clamp(u, 0, 1);', /not used/],
  [{ functions: 'void reset(real *a) { *a == 0; }' }, /not used/],
  ['u = 1 + x/4;', QUOTIENT],
  ['u = x - (nx - 1) / 2;', QUOTIENT],
  ['u = max(x / 4, 1);', QUOTIENT],
  ['if (u < 1/2) u = 0;', QUOTIENT],
  [{ probes: { p: { value: 'u', at: ['5/2'] } } }, QUOTIENT],
  [{ shape: [200000], update: 'u = (x - nx/2) * (x - nx/2) < 100 * 100;' }, OVERFLOW],
  [{ shape: [2048, 1024, 1024], monitors: { mean: { sum: 'u / (nx * ny * nz)' } } }, OVERFLOW],
  [{ params: { a: '100000 * 100000' } }, OVERFLOW],
  [{ steps: 50000, update: 'u = t * t;' }, /too large for an int, at t = 46341/],
  ['int i = 3000000000; u = i;', OVERFLOW],
  ['n = 8 / x;', /divides an integer by zero, at x = 0/],
  ['u = w[x];', /index 3 is outside w, at x = 3[^]*Use 0 to 2/],
  [{ steps: 7, update: 'u = w[t/2];' }, /index 3 is outside w, at t = 6/],
  ['u = pulse[t - 1];', /index -1 is outside pulse/],
  ['u = pulse[x];', /index 3 is outside pulse/],
  ['if (x < 4) u = w[x];', /index 3 is outside w/],
  ['real a[2] = {0}; a[x] = 1; u = a[0];', /index 2 is outside a/],
  ['u = f[x];', /index 2 is outside f/],
  ['u = f[x](1);', /index 2 is outside f/],
  ['constant real *p = w; u = p[3];', /index 3 is outside w/],
  [
    { functions: 'constant int m[2][8] = {0};', update: 'u = m[0][x + 1];' },
    /index 8 is outside m/,
  ],
  [{ fields: { u: { init: 'w[x]' } } }, /index 3 is outside w/],
  [{ fields: { u: { boundary: { value: 'w[x]' } } }, update: 'u = u(-1);' }, /index -1 is outside/],
  [{ monitors: { m: { sum: 'w[x]' } } }, /index 3 is outside w/],
  [{ probes: { p: { value: 'w[x]', at: [5] } } }, /index 5 is outside w/],
  [{ steps: 4, sources: [{ field: 'u', at: [5], add: 'w[t]' }] }, /index 3 is outside w/],
  [{ steps: 4, scalars: { s: { init: 0, next: 'w[t]' } } }, /index 3 is outside w/],
  ['u = 2 * u - v + u(1); v = u;', /u has been assigned[^]*offset 0/],
  [{ fields: { u: { boundary: { fixed: 100 } } } }, /u can never change[^]*value: V/],
  [{ shape: [8, 1], fields: { u: { boundary: 'fixed' } } }, /u can never change[^]*along y/],
])('refuses %j', async (more, message) => {
  const error = await checkStencil(stencilOf(more)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StencilError);
  expect(error.message).toMatch(message);
});

test.each([
  ['2*10^-3', POWER],
  ['0,5', /point, not a comma/],
  ['1 + 1/2', QUOTIENT],
])('refuses %s as the value of a param', async (D, message) => {
  const stencil = stencilOf({ params: { D: 1 } });
  await expect(checkStencil(stencil, { params: { D } })).rejects.toThrow(message);
});

test.each<string | Partial<StencilDefinition>>([
  'n = (x ^ 1) + (x ^ 0xff) + (x ^ 2u) + ((x >> 16) ^ x) + (abs(2) ^ x); n ^= 2;',
  { shape: [200000], update: 'n = ((x * 73856093) ^ (x * 19349663)) & 255; u = (uint)x * x;' },
  'for (int i = 0, j = 2; i < j; i++, j--) u += 010.5 + 00;',
  'int i = 0; while (i < 2 && w[i++] < u); if (u > 0); else u = i;',
  'u = (u > 0) - (u < 0) + ((x < 2) == (u < 2)) + ((x < 2) == 1);',
  'u = (x - nx / 2) * (x - nx / 2) + w[x / 4] + u(1 / 2) + (x / 4 < 1) + (x / 4 == u) + x / 4 % 2;',
  'int i = abs(x - 5) - 3; u = i + (7 - abs(x - 5)) + u(-abs(1)) + (real)(abs(x) * 1103515245);',
  { monitors: { c: { max: 'u > 3' } }, until: 'c' },
  'u = (1 + x / 4 & 1) + (real)(x / 4);',
  'u = 2 * u + u(1); f[0] += u - v;',
  'u = fmax(u(1), v); v = u;',
  'real start[2]; for (int c = 0; c < 2; c++) start[c] = f[c]; f[0] = start[1]; v = f[1];',
  { steps: 100, update: 'u = pulse[t] + pulse[t / 2] + (t < 3 ? w[t] : 0);' },
  { shape: [5], fields: { u: { boundary: 'fixed' } }, update: 'u = w[x - 1];' },
  { sources: [{ field: 'u', at: [1.5], add: 'w[x]' }], probes: { p: { value: 'w[x]', at: [2] } } },
  { shape: [8, 3], fields: { u: { boundary: { value: 'w[y]' } } }, update: 'u = u(-1,0);' },
  { shape: undefined, update: 'u = w[x] + 4 * nx * nx * nx;' },
  { shape: [8, 1], fields: { u: { boundary: 'fixed' }, v: {} }, update: 'u = 1; v = 1;' },
])('accepts %j in silence', async (more) => {
  const warnings: string[] = [];
  await checkStencil(stencilOf(more), { onWarning: (warning) => warnings.push(warning) });
  expect(warnings).toEqual([]);
});
