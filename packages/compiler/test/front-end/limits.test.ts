import { analyze, describeKernels } from '@halocline/compiler';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/limits.js';
import { errorOf, including } from './probe.js';

const lines = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n)).join('\n');
const nest = (depth: number, open: string, inner: string, close = '') =>
  open.repeat(depth) + inner + close.repeat(depth);
const inFunction = (statements: string) =>
  `int g(int x) { return x; } kernel void f(int x, int4 v, global int *p) { ${statements}; }`;

const NESTED: Record<string, (depth: number) => string> = {
  parentheses: (depth) => inFunction(nest(depth, '(', 'x', ')')),
  'operators in parentheses': (depth) => inFunction(nest(depth, 'x || x && x | x + (', 'x', ')')),
  calls: (depth) => inFunction(nest(depth, 'g(', 'x', ')')),
  subscripts: (depth) => inFunction(nest(depth, 'p[', 'x', ']')),
  prefixes: (depth) => inFunction(nest(depth, '!', 'x')),
  casts: (depth) => inFunction(nest(depth, '(int)', 'x')),
  assignments: (depth) => inFunction(nest(depth, 'x = ', '1')),
  conditionals: (depth) => inFunction(nest(depth, 'x ? 1 : ', '2')),
  blocks: (depth) => inFunction(nest(depth, '{', '', '}')),
  loops: (depth) => inFunction(nest(depth, 'while (x) ', 'x--')),
  initializers: (depth) => inFunction(`int y = ${nest(depth, '{', '1', '}')}`),
  declarators: (depth) => inFunction(`int ${nest(depth, '(', 'y', ')')}`),
  pointers: (depth) => inFunction(`int ${nest(depth, '*', 'y')}`),
  structs: (depth) => inFunction(nest(depth, 'struct { ', 'int y;', '} s;')),
  typedefs: (depth) =>
    `typedef int t0; ${lines(depth, (n) => `typedef struct { t${n} m; } t${n + 1};`)}`,
  functions: (depth) => `void f0() {} ${lines(depth, (n) => `void f${n + 1}() { f${n}(); }`)}`,
  'macro calls': (depth) => `#define F(x) x\n${inFunction(nest(depth, 'F(', 'x', ')'))}`,
  conditions: (depth) => `#if ${nest(depth, '(', '1', ')')}\n#endif`,
};

const CHAINS: Record<string, (length: number) => string> = {
  sums: (length) => inFunction(`x${' + g(x) * 2'.repeat(length)}`),
  'constant sums': (length) => `constant int n = 1${' + 1'.repeat(length)};`,
  swizzles: (length) => inFunction(`v${'.wzyx'.repeat(length)} = 1`),
  'else ifs': (length) => inFunction(nest(length, 'if (x) x++; else ', 'x--')),
};

test.each([
  ...Object.entries(NESTED).map(([name, write]) => [name, write, LIMITS.nesting] as const),
  ...Object.entries(CHAINS).map(([name, write]) => [name, write, LIMITS.treeDepth] as const),
])('%s compile close to the limit, and are refused beyond it', (_, write, limit) => {
  expect(() => describeKernels(analyze(write(limit - 10)))).not.toThrow();
  expect(errorOf(write(10_000)).message).toContain('than the limit of');
});

test('chains inside chains add up', () => {
  const chain = ' + x'.repeat(LIMITS.treeDepth / 2);
  expect(errorOf(inFunction(nest(3, '(', 'x', `${chain})`))).message).toContain(
    'longer than the limit',
  );
});

test.each([
  ['tokens', `#define m0 ;\n${lines(60, (n) => `#define m${n + 1} m${n} m${n}`)}\nm60`],
  ['nothing', `#define m0\n${lines(60, (n) => `#define m${n + 1} m${n} m${n}`)}\nm60`],
  ['one token', `#define cat(x) x##x\n#define twice(x) cat(x)\n${nest(60, 'twice(', 'a', ')')}`],
  [
    'one string',
    `#define quote(x) #x\n#define again(x) quote(x)\n${nest(60, 'again(', '"a"', ')')}`,
  ],
])('macros that double into %s are stopped', (_, source) => {
  expect(errorOf(source).message).toContain('more than the limit of 2,000,000 tokens');
});

test('includes that never end, or that double, are stopped', () => {
  expect(errorOf('#include "a"', including({ a: '#include "a"' })).message).toContain(
    'limit of 64',
  );
  const doubling = Array.from({ length: 50 }, (_, n) => [n, `#include "${n + 1}"\n`.repeat(2)]);
  expect(
    errorOf('#include "0"', including({ ...Object.fromEntries(doubling), 50: '' })).message,
  ).toContain('2,000,000');
});

test('a huge object is refused, and a flood of errors is cut short', () => {
  expect(errorOf(inFunction('int a[1 << 20][1 << 20]')).message).toContain(
    'larger than the limit of 2 GiB',
  );
  expect(errorOf(inFunction(lines(500, (n) => `y${n};`))).diagnostics).toHaveLength(
    LIMITS.reportedErrors,
  );
});

test('very long lists need no stack', () => {
  const list = (item: string) => new Array(200_000).fill(item).join();
  expect(errorOf(inFunction(`sqrt(${list('x')})`)).message).toContain('not 200000');
  expect(analyze(`constant int __attribute__((${list('used')})) n = 1;`).globals).toHaveLength(1);
});
