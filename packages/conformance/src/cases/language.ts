import { BuildError } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { probeSource, runProbe } from '../probe.js';
import { assert } from '../host/assert.js';

const cache = false;

const SPECIALS = [NaN, Infinity, -Infinity, 0, 2, -0.5];

const fmin = (a: number, b: number): number => (a < b || Number.isNaN(b) ? a : b);
const fmax = (a: number, b: number): number => (a > b || Number.isNaN(b) ? a : b);

/** What a compiler that assumes finite numbers would fold, with the value that IEEE 754 gives. */
const FOLDABLE: readonly [string, (a: number, b: number) => number | boolean][] = [
  ['a - a', (a) => a - a],
  ['isnan(a - a)', (a) => Number.isNaN(a - a)],
  ['a + -a', (a) => a - a],
  ['a * 1 - (a + 0)', (a) => a - a],
  ['a * b - b * a', (a, b) => a * b - a * b],
  ['as[i] - as[i]', (a) => a - a],
  ['(a + b) - a', (a, b) => a + b - a],
  ['a * 0', (a) => a * 0],
  ['a * (b > 1)', (a, b) => a * Number(b > 1)],
  ['a * (b > 1 ? 0.0f : 2.0f)', (a, b) => a * (b > 1 ? 0 : 2)],
  ['mad(a, 0.0f, b)', (a, b) => a * 0 + b],
  ['mad(a, -1.0f, a)', (a) => a - a],
  ['fma(0.0f, a, b)', (a, b) => a * 0 + b],
  ['a / a', (a) => a / a],
  ['0 / a', (a) => 0 / a],
  ['a * b / b', (a, b) => (a * b) / b],
  ['a != a', (a) => Number.isNaN(a)],
  ['a == as[i]', (a) => !Number.isNaN(a)],
  ['a <= a', (a) => !Number.isNaN(a)],
  ['!(a < b)', (a, b) => !(a < b)],
  ['a - b >= 0', (a, b) => a - b >= 0],
  ['fabs(a) >= 0', (a) => !Number.isNaN(a)],
  ['a * a >= 0', (a) => !Number.isNaN(a)],
  ['a <= INFINITY', (a) => !Number.isNaN(a)],
  ['a < b || a >= b', (a, b) => a < b || a >= b],
  ['a < b ? a : b', (a, b) => (a < b ? a : b)],
  ['a >= b ? a : b', (a, b) => (a >= b ? a : b)],
  ['a < 0 ? 0 : a', (a) => (a < 0 ? 0 : a)],
  ['select(a, b, a > b)', (a, b) => (a > b ? b : a)],
  ['!a', (a) => a === 0],
  ['fmin(a, b)', fmin],
  ['fmax(a, b)', fmax],
  ['fmax(a, -INFINITY)', (a) => fmax(a, -Infinity)],
  ['fmin(fmax(a, 0.0f), 1.0f)', (a) => fmin(fmax(a, 0), 1)],
  ['step(a, b)', (a, b) => !(b < a)],
  ['difference(a, a)', (a) => a - a],
  ['scaled(a, 0)', (a) => a * 0],
  ['dot((float2)(a, b), (float2)(0, 1))', (a, b) => a * 0 + b],
  ['((float2)(a, b) * (float2)(0, 1)).x', (a) => a * 0],
  ['((float2)(a, b) - (float2)(b, a).yx).y', (_, b) => b - b],
  ['({ float copy; copy = a; a - copy; })', (a) => a - a],
  ['({ float held[2] = { 0, b }; a * held[0]; })', (a) => a * 0],
  ['({ float m = a; if (b > m) m = b; m; })', (a, b) => (b > a ? b : a)],
  [
    '({ float sum = 0; for (int k = 0; k < 2; k++) sum += WEIGHTS[k] * (k ? b : a); sum; })',
    (a, b) => 0 * a + b,
  ],
  ['({ float sum = 0; for (int k = 0; k < 1; k++) sum += as[i + k] - a; sum; })', (a) => a - a],
  ['({ float sum = 0; for (int k = 0; k < 1; k++) sum = sum * a + b; sum; })', (a, b) => 0 * a + b],
];

const foldableSource = `
constant float WEIGHTS[] = { 0, 1 };
float difference(float x, float y) { return x - y; }
float scaled(float x, float by) { return x * by; }
kernel void fold(global const float *as, global const float *bs, global float *out) {
  int i = get_global_id(0);
  float a = as[i], b = bs[i];
  out += i * ${FOLDABLE.length};
  ${FOLDABLE.map(([code], index) => `out[${index}] = ${code};`).join('\n')}
}`;

export const languageCases: Cases = {
  async 'NaN and infinity pass through arithmetic as IEEE 754 says'({ context }) {
    const pairs = SPECIALS.flatMap((a) => SPECIALS.map((b) => [a, b] as const));
    const inputs = [0, 1].map((side) =>
      context.buffer(
        Float32Array,
        pairs.map((pair) => pair[side]!),
      ),
    );
    const out = context.buffer(Float32Array, pairs.length * FOLDABLE.length);
    const program = await context.build(foldableSource, { cache });
    program.kernel('fold').launch({ global: pairs.length, args: [...inputs, out] });
    const values = await out.read();
    const wrong = FOLDABLE.flatMap(([code, evaluate], column) => {
      const row = pairs.findIndex(([a, b], index) => {
        const [value, expected] = [
          values[index * FOLDABLE.length + column]!,
          Number(evaluate(a, b)),
        ];
        return !Object.is(value, expected) && !(Math.abs(value - expected) < 1e-6);
      });
      return row < 0
        ? []
        : [`${code} is ${values[row * FOLDABLE.length + column]} for ${pairs[row]!.join(', ')}`];
    });
    assert.deepEqual(wrong, []);
  },

  async "GNU's statement expressions, ?: and case ranges build"({ context }) {
    const functions = `
      #define LARGER(a, b) ({ __typeof__(a) x = (a), y = (b); x > y ? x : y; })
      int once(int n) { int larger = LARGER(n++, 2); return 10 * larger + n; }
      int ordered(int n) { return n > 0 && ({ n = 7; 1; }) ? n : -n; }
      int leaving(int n) { for (;; n++) n += ({ if (n > 5) break; if (n < 0) return -1; 2; }); return n; }
      int header(int n) { int rounds = 0; while (({ int next = n / 2; n = next; })) rounds++; return rounds; }
      int either(int n) { int value = n++ ?: 40; return value + n; }
      int kind(int c) { switch (c) { case 'a' ... 'z': return 1; default: return 0; } }`;
    const calls = [
      'once(4)',
      'ordered(1)',
      'ordered(-3)',
      'leaving(0)',
      'leaving(-2)',
      'header(9)',
    ];
    const probe = probeSource(...calls, 'either(0)', 'either(3)', "kind('z')", "kind('A')");
    const values = await runProbe(await context.build([functions, probe], { cache }), 10);
    assertValues(values, [45, 7, 3, 6, -1, 3, 41, 7, 1, 0]);
  },

  async 'a failed build shows the line, with a caret under the cause'({ context }) {
    const text = 'kernel void f(global float *total) {\n  atomic_add(total, 1.0f);\n}';
    const build = (): unknown => context.build({ name: 'sum.cl', text }, { cache });
    const { message } = await assertFails(build, BuildError, 'sum.cl:2:');
    assert.match(message, /^.*\nsum\.cl:2:\d+: .*\n +atomic_add\(total, 1\.0f\);\n +\^/);
  },
};
