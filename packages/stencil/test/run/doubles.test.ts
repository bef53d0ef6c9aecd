import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { DOUBLES } from '../../src/codegen/steering/doubles.js';
import { elementaryName, printElementary } from '../../src/codegen/steering/extended.js';
import { printNode } from '../../src/codegen/steering/nodes.js';
import { BUILT_INS } from '../../src/ir/graph/arithmetic.js';
import { call, make } from '../../src/ir/graph/build.js';
import { applyElementary } from '../../src/ir/graph/elementary/functions.js';
import { onEachBackend } from '../rig/backends.js';

const AWKWARD = [0, 1, 3, 0.1, Infinity, NaN, Number.MIN_VALUE, Number.MAX_VALUE, 2 ** -1022];
const TIES = [
  2 ** -53,
  1 + 2 ** -52,
  1 + 2 ** -24,
  1 + 3 * 2 ** -24,
  2 ** -150,
  2 ** 128,
  2.5,
  0.5,
  1.5 * 2 ** 63,
  2,
];

function pairsOfDoubles() {
  let seed = 7;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const some = (spread) =>
    (random() - 0.5 + random() * 2 ** -32) * 2 ** Math.round(spread * (2 * random() - 1));
  const special = [...AWKWARD, ...TIES].flatMap((value) => [value, -value]);
  return [
    ...special.flatMap((a) => special.map((b) => [a, b])),
    ...[1, 10, 30, 150, 1070].flatMap((spread) =>
      Array.from({ length: 400 }, () => [some(spread), some(spread)]),
    ),
  ];
}

const OPERATIONS = {
  'double_add(a, b)': (a, b) => a + b,
  'double_multiply(a, b)': (a, b) => a * b,
  'double_divide(a, b)': (a, b) => a / b,
  'double_sqrt(a)': Math.sqrt,
  'double_trunc(a)': Math.trunc,
  'double_floor(a)': Math.floor,
  'double_round(a)': (a) => Math.sign(a) * Math.round(Math.abs(a)),
  'double_rint(a)': (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  'double_fmod(a, b)': (a, b) => a % b,
  'double_of_long(long_of_double(a))': (a) =>
    Math.trunc(Math.max(-(2 ** 63), Math.min(2 ** 63, a))) || 0,
  'rounded(ulong_of_double(a), 0)': (a) => Math.trunc(Math.max(0, Math.min(2 ** 64, a))) || 0,
  'double_of_float(float_of_double(a))': Math.fround,
  'double_of_long((long)double_less(a, b) - 2 * (long)double_equal(a, b))': (a, b) =>
    Number(a < b) - 2 * Number(a === b),
};

const PAIRS = pairsOfDoubles();

/** In NumPy's long doubles, which have 11 digits more at least. */
const REFERENCES = {
  ...Object.fromEntries(
    'cbrt cos cosh exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh'
      .split(' ')
      .map((name) => [name, `${name}(a)`]),
  ),
  ...Object.fromEntries(
    'cos cosh sin sinh tan tanh'.split(' ').map((name) => [`a${name}`, `arc${name}(a)`]),
  ),
  atan2: 'arctan2(a, b)',
  hypot: 'hypot(a, b)',
  pow: 'power(a, b)',
  exp10: 'power(longdouble(10), a)',
  ldexp: 'ldexp(a, nan_to_num(b).clip(-9999, 9999).astype(intc))',
  sinpi:
    'copysign(1, a) * (0 + sin(arccos(-one) * (abs(a) - rint(abs(a)))) * (1 - 2 * (rint(a) % 2)))',
  cospi: '0 + sin(arccos(-one) * (0.5 - abs(a - rint(a)))) * (1 - 2 * (rint(a) % 2))',
};

const onHost = (name) => (a, b) =>
  applyElementary(name, a, name === 'ldexp' ? Math.trunc(b) || 0 : b);

test('elementary functions are within 0.53 units in the last place, and powers nearly so', () => {
  const program = `
import sys, json
from numpy import *
seterr(all='ignore')
one = longdouble(1)
a, b, *results = frombuffer(sys.stdin.buffer.read()).reshape(${PAIRS.length}, -1).T.astype(longdouble)
for (name, formula), ours in zip(json.loads(sys.argv[1]).items(), results):
    exact = eval(formula)
    nearest = exact.astype(double)
    is_same = (isnan(ours) & isnan(exact)) | ((ours == nearest) & (signbit(ours) == signbit(nearest)))
    slack = abs(log2(abs(exact))) / 128 if name in ('pow', 'exp10') else 0
    is_near = (ours != nearest) & (abs(ours - exact) / spacing(abs(nearest)) <= 0.53 + slack)
    for index in flatnonzero(~is_same & ~is_near)[:3]:
        print(name, 'of', a[index], 'and', b[index], 'is', exact[index], 'and not', ours[index])
print(len(results), 'checked')`;
  const names = Object.keys(REFERENCES);
  const input = Float64Array.from(
    PAIRS.flatMap(([a, b]) => [a, b, ...names.map((name) => onHost(name)(a, b))]),
  );
  const python = process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3';
  const report = execFileSync(python, ['-c', program, JSON.stringify(REFERENCES)], { input });
  expect(`${report}`).toBe(`${names.length} checked\n`);
});

test('powers, roots and logarithms that a double can hold are exact', () => {
  for (const base of [2, 3, 7, 10]) {
    for (let [n, power] = [0, 1]; power < 2 ** 53; n++, power *= base) {
      expect(applyElementary('pow', -base, n)).toBe(n % 2 ? -power : power);
      expect(applyElementary('hypot', 3 * (power % 2 ** 50), 4 * (power % 2 ** 50))).toBe(
        5 * (power % 2 ** 50),
      );
      if (n % 3 === 0) expect(applyElementary('cbrt', power) ** 3).toBe(power);
      if (base % 2 === 0) expect(applyElementary(`log${base}`, power)).toBe(n);
    }
  }
});

test('a device can spell every built-in that the host has for doubles', () => {
  const value = make({ kind: 'monitor', name: 'top' }, 'f64');
  // `abs` is for integers.
  for (const name of [...BUILT_INS.keys()].filter((each) => each !== 'abs'))
    expect(printNode({}, call(name, 'f64', [value]), ['given'])).toContain('given');
});

onEachBackend('doubles in integers', (rig) => {
  async function mismatches(operations, functions = []) {
    const context = await rig.context();
    const count = Object.keys(operations).length;
    const stores = Object.keys(operations).map(
      (call, index) => `results[i * ${count} + ${index}] = ${call};`,
    );
    using program = await context.build(`${DOUBLES}${functions.join('\n')}
      kernel void all_of(global const ulong *pairs, global ulong *results) {
        const int i = get_global_id(0);
        const ulong a = pairs[2 * i], b = pairs[2 * i + 1];
        ${stores.join('\n')}
      }`);
    using input = context.buffer(new BigUint64Array(Float64Array.from(PAIRS.flat()).buffer));
    using output = context.buffer(BigUint64Array, count * PAIRS.length);
    const kernel = program.kernel('all_of');
    [input, output].forEach((buffer, index) => kernel.set(index, buffer));
    kernel.launch({ global: [PAIRS.length] });
    const results = new Float64Array((await output.read()).buffer);
    return PAIRS.flatMap(([a, b], pair) =>
      Object.entries(operations)
        .filter(([, apply], index) => !Object.is(apply(a, b), results[pair * count + index]))
        .map(([call]) => `${call} of ${a} and ${b}`),
    ).slice(0, 5);
  }

  test('have the arithmetic of doubles', async () => {
    expect(await mismatches(OPERATIONS)).toEqual([]);
  });

  // These take every operation. A software GPU builds a copy for each call, which takes long.
  const names = rig.backend === 'opencl' ? Object.keys(REFERENCES) : ['pow', 'sin'];
  test("give the host's bits for elementary functions", async () => {
    const calls = names.map((name) => [
      `${elementaryName(name)}(a, b)`,
      (a, b) => applyElementary(name, a, b),
    ]);
    expect(await mismatches(Object.fromEntries(calls), printElementary(names))).toEqual([]);
  });
});
