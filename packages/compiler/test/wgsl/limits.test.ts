import { expect, test } from 'vitest';
import { analyze, CompileError, transpileKernel, wgslFrontEndOptions } from '../../src/index.js';
import { objection, translate } from './dawn.js';

const inKernel = (body: string) => `kernel void k(global int *out, int n) {\n  ${body}\n}`;
const repeat = (count: number, make: (index: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

test('double stops only the kernels that use it', () => {
  const text = `float precise(float x) {
  double wide = x;
  return wide * wide;
}
kernel void needs(global float *x) { *x = precise(*x); }
kernel void spared(global float *x, global double *skipped) { *x *= 0.5 * sizeof(double) + (float)(double)3; }`;
  const program = analyze({ name: 'mixed.cl', text }, wgslFrontEndOptions());
  expect(transpileKernel(program, 'spared').bindings).toHaveLength(2);
  expect(() => transpileKernel(program, 'needs')).toThrowErrorMatchingInlineSnapshot(`
    [CompileError: mixed.cl:2:17: WebGPU has no double
        double wide = x;
                      ^
      Use float, or run this kernel on the OpenCL backend.]
  `);
  expect(() => transpileKernel(program, 'precise')).toThrow(
    /no kernel named precise.*needs, spared/,
  );
});

test.each([
  ['out[0] = ((global double2 *)out)[0].x;', /test.cl:2:\d+: WebGPU has no double/],
  ['out[0] = sub_group_shuffle(n, 1);', /test.cl:2:12: sub_group_shuffle needs subgroups/],
  ['int huge[70000]; huge[n] = 1;', /test.cl:2:7: this int\[70000\] takes 280000 bytes/],
  ['*(global int *)(uint)out = 1;', /a pointer does not fit/],
  ['printf(n ? "a" : "b");', /must be a string literal/],
])('%s is refused', (body, message) => {
  expect(() => translate(inKernel(body), {})).toThrow(CompileError);
  expect(() => translate(inKernel(body), {})).toThrow(message);
});

test.each(
  Object.entries({
    'a long sum': inKernel(`out[0] = ${repeat(1000, (index) => `out[${index}]`, ' + ')};`),
    'a long sum of longs': inKernel(`out[0] = ${repeat(500, () => 'get_global_id(0)', ' * ')};`),
    'a long condition': inKernel(`out[0] = ${repeat(400, (index) => `n == ${index}`, ' || ')};`),
    'a long else-if chain': inKernel(
      repeat(450, (index) => `if (n == ${index}) out[0] = ${index};`, ' else '),
    ),
    'a long chain of choices': inKernel(
      `out[0] = ${repeat(200, (index) => `n == ${index} ? out[${index}] : `)} 0;`,
    ),
    'many cases that fall through': inKernel(
      `switch (n) { ${repeat(500, (index) => `case ${index}: out[0]++;`)} }`,
    ),
    'a large table': `constant int table[20000] = {1, 2}; ${inKernel('out[0] = table[n];')}`,
    'a large struct': `typedef struct { float cells[4000]; } Big; ${inKernel('((global Big *)out)[0] = ((global Big *)out)[n];')}`,
    'a huge unroll': inKernel('_Pragma("unroll") for (int i = 0; i < 100000000; i++) out[i] = i;'),
    'a loop without end': inKernel(
      'if (n) for (;;) { out[0]++; } if (out[1]) for (;; out[0]++, out[1]++) {}',
    ),
    'a pointer that is never set': inKernel('global int *unset; *(n ? out : unset) = 1;'),
    'a function that lacks a return': `int f(int x) { if (x) return 1; } ${inKernel('*out = f(n);')}`,
    'a variable in its own initializer': inKernel(
      'int sum = sum + n, set = (set = n, set + 1); *out = sum + set;',
    ),
    'the address of a half': inKernel('local half cells[8]; *out = vload_half(0, &cells[n]);'),
    'an empty struct': `typedef struct {} Empty; Empty f(Empty e) { return e; } ${inKernel('Empty a, b = f(a); *(global Empty *)out = b;')}`,
    'a kernel that calls a kernel': `kernel void inner(global int *to) { *to = 1; } ${inKernel('inner(out + n);')}`,
    'an empty kernel': 'kernel void k() {}',
  }),
)('%s gives valid WGSL', async (_, source) => {
  expect(await objection(translate(source).code)).toBeUndefined();
});

test('a chain of calls that is too long is an error, not a crash', () => {
  const chain = repeat(5000, (index) => `int f${index + 1}(int x) { return f${index}(x) + 1; }`);
  const source = `int f0(int x) { return x; } ${chain} ${inKernel('*out = f5000(n);')}`;
  expect(() => translate(source)).toThrow(CompileError);
});

test('a call tree that needs a copy for every mix of arrays is refused', () => {
  const names = [...'abcdefgh'];
  const head = (level: number) => `void f${level}(${names.map((name) => `int *${name}`)})`;
  const levels = repeat(
    60,
    (level) =>
      `${head(level + 1)} { f${level}(b, a, c, d, e, f, g, h); f${level}(b, c, d, e, f, g, h, a); }`,
  );
  const body = `int ${names}; f60(${names.map((name) => `&${name}`)});`;
  expect(() => translate(`${head(0)} { *a = 1; } ${levels} ${inKernel(body)}`)).toThrow(
    /up to 4096/,
  );
});
