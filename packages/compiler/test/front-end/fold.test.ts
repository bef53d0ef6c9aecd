import { expect, test } from 'vitest';
import { valueOf } from './probe.js';

test.each([
  ['2147483647 + 1', -(2 ** 31)],
  ['0xffffffffu * 0xffffffffu', 1],
  ['-7 / 2 * 10 + -7 % 2', -31],
  ['1 << 33', 2],
  ['-1 < 1u', 0],
  ['(uchar)300 + (char)200', 44 - 56],
  ['ULONG_MAX / 3', 0x5555555555555555n],
  ['010 + 0b11 + 0xA', 21],
  ["'\\377'", -1],
  ['(int)-2.9f', -2],
  ['(int)1e20f', 2 ** 31 - 1],
  ['(bool)0.5f', 1],
  ['0 && 1 / 0', 0],
  ['0.1f + 0.2f', Math.fround(Math.fround(0.1) + Math.fround(0.2))],
  ['16777216.0f + 1', 2 ** 24],
  ['-0.0f', -0],
  ['1 / -0.0f', -Infinity],
  ['NAN != NAN', 1],
  ['FLT_MAX', (2 - 2 ** -23) * 2 ** 127],
  ['DBL_MAX', Number.MAX_VALUE],
  ['0x1p-149f', 2 ** -149],
  ['0x.8p-1073', Number.MIN_VALUE],
  ['2049.0h', 2048],
  ['M_PI_F', Math.fround(Math.PI)],
  ['as_uint(1.0f)', 0x3f800000],
  ['as_uchar4(0x04030201)', [1, 2, 3, 4]],
  ['(int4)(1, (int2)(2, 3), 4).wzyx * 2', [8, 6, 4, 2]],
  ['(float2)(1, 2) < 1.5f', [-1, 0]],
  ['(uint2)(1, 0x80000000) ? 5 : 6', [6, 5]],
  ['(int2)true', [-1, -1]],
  ['vec_step(float3)', 4],
  ['sizeof (short[]){1, 2, 3}', 6n],
  ['const int n = 3; const int m = n * n; m + 1', 10],
])('%s is %s', (source, value) => expect(valueOf(source)).toEqual(value));

// Each lies just off a tie between two floats: rounding to a double first would land on the tie.
test.each([
  ['1.00000005960464477539062500001f', 1 + 2 ** -23],
  ['1.00000017881393432617187499999f', 1 + 2 ** -23],
  ['1.000000059604644775390625f', 1],
  ['0x1.00000100000000000000001p0f', 1 + 2 ** -23],
  ['(float)0x4000004000000001L', 2 ** 62 + 2 ** 39],
  ['340282356779733661637539395458142568447.0f', (2 - 2 ** -23) * 2 ** 127],
])('%s is rounded once', (source, value) => expect(valueOf(source)).toBe(value));

test.each([
  '1 / 0',
  'int n = 1; n',
  'const volatile int n = 1; n',
  'const int n = n + 1; n',
  'const int a[2] = {a[0], 1}; a[0]',
  'const int a[2] = {1, 2}; a[2]',
  'const union { int i; float f; } u = {1}; u.f',
  'as_float(0x7fc00001)',
  'sqrt(4.0f)',
])('%s is not known', (source) => expect(valueOf(source)).toBeUndefined());

test('a long chain of constants takes neither deep recursion nor exponential time', () => {
  const chain = Array.from(
    { length: 10_000 },
    (_, n) => `const int c${n + 1} = c${n} + c${n} - c${n} + 1;`,
  );
  expect(valueOf(`const int c0 = 0; ${chain.join('\n')} c10000`)).toBe(10_000);
});
