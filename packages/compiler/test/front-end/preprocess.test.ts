import { analyze, locate, type ParseOptions } from '@halocline/compiler';
import { describe, expect, test } from 'vitest';
import { drain } from '../../src/lex/token.js';
import { preprocess } from '../../src/preprocess/preprocess.js';
import { errorOf, including } from './probe.js';

function expand(text: string, options: ParseOptions = {}) {
  const { tokens } = preprocess([{ name: 'a.cl', text }], options);
  return drain(tokens)
    .map((token) => token.text)
    .join(' ');
}

describe('macros', () => {
  test.each([
    ['#define A 1 + B\n#define B 2\nA', '1 + 2'],
    ['#define f(x) [x]\nf f (1) f((1, 2))', 'f [ 1 ] [ ( 1 , 2 ) ]'],
    ['#define f (x)\nf(1)', '( x ) ( 1 )'],
    ['#define a a b\n#define b a\na b', 'a a a b'],
    ['#define f(x) x f\nf(1)(2)', '1 f ( 2 )'],
    ['#define id(x) x\n#define self self + 1\nid(id(self))', 'self + 1'],
    ['#define twice(x) x x\n#define later twice\nlater(3)', '3 3'],
    ['#define open f(\n#define f(x) <x>\nopen 1)', '< 1 >'],
    [
      '#define N 4\n#define cat(a, b) a##b\n#define xcat(a, b) cat(a, b)\ncat(int, N) xcat(int, N)',
      'intN int4',
    ],
    ['#define three(a, b, c) [a ## b ## c]\nthree(1,,3) three(,2,) three(,,)', '[ 13 ] [ 2 ] [ ]'],
    ['#define join(a, b) x a ## b\njoin(, y) join(<, <=)', 'x y x <<='],
    ['#define str(x) #x\nstr( a  +b /* c */ "\\n" ) str()', '"a +b \\"\\\\n\\"" ""'],
    ['#define call(f, ...) f(__VA_ARGS__)\ncall(g, 1, 2) call(h)', 'g ( 1 , 2 ) h ( )'],
    ['#define log(s, ...) p(s, ## __VA_ARGS__)\nlog(1) log(1, 2)', 'p ( 1 ) p ( 1 , 2 )'],
    ['#define all(rest...) rest\nall(1, 2)', '1 , 2'],
    ['#define f(x) x\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)', '1'],
    ['#define A 1\n#undef A\nA', 'A'],
    ['\n__LINE__ __FILE__ __COUNTER__ __COUNTER__', '2 "a.cl" 0 1'],
    ['#line 40 "b.cl"\n__LINE__\n__LINE__ __FILE__', '40 41 "b.cl"'],
    ['#define N 1\n#pragma push_macro("N")\n#undef N\nN\n#pragma pop_macro("N")\nN', 'N 1'],
    ['#pragma push_macro("N")\n#define N 1\n#pragma pop_macro("N")\nN', 'N'],
    ['#pragma OPENCL FP_CONTRACT OFF\n_Pragma("anything") a', 'a'],
    ['constructor toString __proto__', 'constructor toString __proto__'],
  ])('%j gives %s', (source, expected) => expect(expand(source)).toBe(expected));

  test('come from the options too', () => {
    const defines = { N: -4, ON: true, 'SQUARE(x)': 'x * x', BIG: 2n ** 40n };
    expect(expand('N ON SQUARE(2) BIG', { defines })).toBe('- 4 1 2 * 2 1099511627776');
    expect(expand('cl_khr_fp64')).toBe('1');
    expect(expand('cl_khr_fp64', { extensions: [] })).toBe('cl_khr_fp64');
  });
});

describe('conditions', () => {
  test.each([
    ['1 + 2 * 3 == 7', true],
    ['UNKNOWN', false],
    ['defined M_PI && !defined(UNKNOWN)', true],
    ['-1 < 0u', false],
    ['0xffffffff + 1 == 4294967296 && -0xffffffff < 0', true],
    ['0 && 1 / 0', false],
    ['1 ? 2 : 1 / 0', true],
    ["'a' == 97", true],
    ['-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4', true],
    ['__OPENCL_C_VERSION__ >= CL_VERSION_1_2', true],
    ['__OPENCL_C_VERSION__ >= CL_VERSION_2_0', false],
  ])('%s is %s', (condition, holds) => {
    expect(expand(`#if ${condition}\nyes\n#else\nno\n#endif`)).toBe(holds ? 'yes' : 'no');
  });

  test('take the first branch that holds, and ignore what the others hold', () => {
    const source =
      "#if 0\ndon't @\n#if 1 / 0\n#bad\n#else\na\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif";
    expect(expand(source)).toBe('b');
  });
});

describe('includes', () => {
  const files = including({
    'a.h': '#pragma once\n#include <sub/b.h>\nint a();',
    'sub/b.h': 'int b();',
  });

  test('are read in place, and listed once', () => {
    const source = '#define NAME "a.h"\n#include NAME\n#include "a.h"\n#include <sub/b.h>';
    expect(expand(source, files)).toBe('int b ( ) ; int a ( ) ; int b ( ) ;');
    expect(analyze(source, files).includes.map(({ name }) => name)).toEqual(['a.h', 'sub/b.h']);
  });

  test('have their errors reported in their own file', () => {
    expect(errorOf('#include "h"', including({ h: '\nvoid f() { x; }' })).message).toMatch(
      /^h:2:12: /,
    );
  });
});

describe('files as people save them', () => {
  const clean = '#define SUM(a, b) \\\n  a + \\\n  b\n// note\nSUM(1, x) lo\\\nng\n';

  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${clean}`],
    ['spaces after a backslash', clean.replaceAll('\n', ' \t\n')],
    ['no-break spaces', clean.replaceAll(' ', '\u00a0')],
    ['Ctrl-Z', `${clean}\x1a`],
    ['no last line break', clean.trimEnd()],
  ])('%s', (_, text) => expect(expand(text)).toBe('1 + x long'));

  test('keep their lines and columns', () => {
    const placeOf = (text: string) => locate(errorOf(text).diagnostics[0]!.span);
    expect(placeOf('\uFEFFvoid f() { x; }')).toMatchObject({ line: 1, column: 12 });
    expect(placeOf('void \\\r\nf() {\r\n  x; }')).toMatchObject({ line: 3, column: 3 });
    expect(placeOf('\n#line 1 "mine.cl"\n\nvoid f() { x; }')).toEqual({
      file: 'mine.cl',
      line: 2,
      column: 12,
    });
  });
});
