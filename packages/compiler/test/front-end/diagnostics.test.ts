import { analyze, formatDiagnostic } from '@halocline/compiler';
import { describe, expect, test } from 'vitest';
import { errorOf } from './probe.js';

describe('a diagnostic shows', () => {
  test('the place, the line, carets and the fix', () => {
    const error = errorOf('void f(float speed) {\n\tfloat next = 2 * sped;\n}');
    expect(error.message).toBe(
      [
        'a.cl:2:19: sped is not declared',
        '    float next = 2 * sped;',
        '                     ^^^^',
        '  Did you mean speed?',
      ].join('\n'),
    );
    expect(error.diagnostics[0]!.undefinedName).toEqual({ name: 'sped', suggestion: 'speed' });
  });

  test("a macro's use for a fault in its body, and an argument for a fault in that", () => {
    expect(errorOf('#define F(x) x + y\nint f() { return F(1); }').message).toContain(
      'return F(1); }\n                     ^^^^',
    );
    expect(errorOf('#define F(x) x + 1\nint f() { return F(y); }').message).toMatch(/^a.cl:2:20: /);
  });

  test('only part of a very long line', () => {
    const [, line, carets] = errorOf(
      `int f() { return ${'1 + '.repeat(500)}oops${' + 1'.repeat(400)}; }`,
    ).message.split('\n');
    expect(line!.length).toBeLessThan(140);
    expect(line!.slice(carets!.indexOf('^'), carets!.length)).toBe('oops');
  });

  test('each faulty statement, but not what follows from one', () => {
    const { diagnostics } = errorOf('void f() {\n int a[x];\n a[0] = x;\n if (y) z = 1;\n}');
    expect(diagnostics.map(({ undefinedName }) => undefinedName?.name)).toEqual(['x', 'y', 'z']);
  });

  test('a warning as such', () => {
    const { warnings } = analyze(
      '#warning look here\n' +
        '#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n' +
        '#pragma OPENCL EXTENSION made_up : enable',
    );
    expect(warnings.map((warning) => formatDiagnostic(warning).split('\n')[0])).toEqual([
      '<source>:1:1: warning: look here',
      '<source>:3:26: warning: there is no extension made_up',
    ]);
  });
});

/** Checks the message, and that the span is what stands between « and ». */
function expectError(marked: string, message: string) {
  const error = errorOf(marked.replace(/[«»]/g, ''));
  expect(error.message).toContain(message);
  expect(error.diagnostics[0]!.span).toMatchObject({
    start: marked.indexOf('«'),
    end: marked.indexOf('»') - 1,
  });
}

test.each([
  ['«/*» open', 'this comment never ends'],
  ['«#if» 1', 'no #endif'],
  ['«#endif»', 'has no #if'],
  ['«#inclde» "a.h"', 'Did you mean #include?'],
  ['#include «"a.h"»', 'cannot find the included file a.h'],
  ['«#error» needs fp64', '#error needs fp64'],
  ['#if «1.5»\n#endif', '#if takes integers only'],
  ['#define F(a, b) a\n«F(1)»', 'takes 2 arguments, not 1'],
  ['#define F(a) a ## +\n«F(x)»', 'pasting x and +'],
  ['void f() «{» if (1) { }', "this '{' is never closed"],
  ['«kernal» void f() {}', 'Did you mean kernel?'],
  ['kernel «f»() {}', 'needs a return type'],
  ['kernel int «f»() {}', 'must return void'],
  ['kernel void f(«float *x») {}', 'Write global float *x.'],
  ['kernel void f(«size_t n») {}', 'Use int, uint or ulong.'],
  ['kernel void f(global float «x») {}', 'Make it a pointer'],
  ['float «total» = 0;', 'must be in the constant address space'],
  ['constant float r = «sqrt(2.0f)»;', 'must be known at compile time'],
  ['struct S { int a «:» 3; };', 'no bit-fields'],
  ['struct S { struct S «inner»; };', 'struct S is not defined here'],
  ['int g(); int f() { return «g()»; }', 'declared but never defined'],
  ['int g(); int f() { return g(); } int g() { return «f()»; }', 'f calls g calls f'],
  ['extern constant int n; int f() { return «n» + n; }', 'n is declared but never defined'],
  ['extern constant int n[2]; constant int «n»[3] = {0};', 'already declared as int[2]'],
  ['extern constant int b; constant int a = «b»; constant int b = a;', 'known at compile time'],
  ['constant int a = «a» + 1;', 'known at compile time'],
  ['void f() {} void «f»() {}', 'already defined'],
  ['void f() { local int «tile»[4]; }', 'only a kernel can declare local memory'],
  ['kernel void f(image2d_t i) { write_imagef(«i», 0, 0); }', 'Declare it write_only.'],
  ['kernel __attribute__((«reqd_work_group_size(8)»)) void f() {}', 'takes three sizes'],
])('%s', expectError);

test.each([
  ['i = 1«»\n i = 2', "expected ';' before 'i'"],
  ['«flaot» y', 'Did you mean float?'],
  ['int «local» = 1', 'local is a keyword'],
  ['x = 1 «−» x', 'Type - instead.'],
  ['x = «1f»', 'Write 1.0f.'],
  ['x = «float»(i)', '(float)(...)'],
  ['x = «sqrtf»(x)', 'Did you mean sqrt?'],
  ['x = «2»(x + 1)', 'To multiply'],
  ['x = «abs(x)»', 'Use fabs'],
  ['«add_sat((uchar)i, 10)»', 'cast the arguments to one type'],
  ['x = «pow(x)»', 'takes 2 arguments, not 1'],
  ['x = «x % 2»', 'Use fmod'],
  ['x = «x ^ 2»', 'use pow'],
  ['float step = 1; «step»(x, x)', 'It hides the built-in function step'],
  ['x = p[«x»]', 'an index must be an integer'],
  ['«p[0]» = 1', 'it is const'],
  ['«x + 1» = 2', 'it is a value, not a variable'],
  ['«v.xx» = 1', 'names a lane twice'],
  ['x = «v.lo.z»', 'Its lanes are x, y.'],
  ['«&v.x»', 'have no address'],
  ['int4 w = «v»', 'Use convert_int4(...).'],
  ['«v + v.lo»', 'cannot be applied to float4 and float2'],
  ['v = «(float4)(1, 2, 3)»', 'has 4 lanes, but this gives 3'],
  ['if («v > 0») i = 1', 'Use any() or all()'],
  ['const float *q = «p»', 'write global const float *'],
  ['float a[«i»]', 'no variable-length arrays'],
  ['int a[2] = {1, 2, «3»}', 'too many values for int[2]'],
  ['struct { int width; } s; «s.widht»', 'Did you mean width?'],
  ['int «i»', 'already declared'],
  ['switch (i) { case 1: «case 2 - 1:» break; }', 'already has a case 1'],
  ['«continue;»', 'not inside a loop'],
  ['done: «goto dome;»', 'Did you mean done?'],
  ['«as_int(v)»', 'of 4 bytes'],
  ['«atomic_add(p, 1)»', 'cannot be called with (global const float *, int)'],
])('%s', (statements, message) => {
  expectError(
    `void f(int i, float x, float4 v, global const float *p) { ${statements}; }`,
    message,
  );
});

test.each([
  ['#pragma pack(3)', 'a.cl:1:1: this form of #pragma pack is not supported'],
  ['#pragma pack(push, name, 1)', 'this form of #pragma pack is not supported'],
  ['void f(int x) { switch (x) { case 1 ... 999:; } }', 'at most 256 cases'],
  ['typedef enum { A } __attribute__((packed)) E;', 'a packed enum is not supported'],
  ['enum __attribute__((packed)) E { A };', 'a packed enum is not supported'],
  ['constant int n = ({ 1; });', 'only inside a function'],
  ['void f(int x) { for (;; ({ if (x) return; })); }', "a loop's header cannot hold a return"],
])('%s is refused with a way out', (text, message) => {
  expect(errorOf(text).message).toContain(message);
});
