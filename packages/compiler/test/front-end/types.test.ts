import { analyze, check, parse, rewriteExpressions, type Typed } from '@halocline/compiler';
import { describe, expect, test } from 'vitest';
import { lastExpression, typeOf, valueOf } from './probe.js';

const VARIABLES = `
  char c; uchar uc; int i; uint u; long l; float f; double d; bool b;
  uchar4 uc4; int4 i4; float4 f4; float3 f3; double2 d2; float16 f16;
  global const float *p; local int *q; global half *h; int a[2][3];`;

describe('the type of', () => {
  test.each([
    ['2147483647', 'int'],
    ['2147483648', 'long'],
    ['0x80000000', 'uint'],
    ['1ul', 'ulong'],
    ['1.0', 'double'],
    ['c + uc', 'int'],
    ['i + u', 'uint'],
    ['u + l', 'long'],
    ['l * f', 'float'],
    ['uc << l', 'int'],
    ['uc4 << 1', 'uchar4'],
    ['f4 * 2', 'float4'],
    ['f < 1', 'int'],
    ['d2 < 1', 'long2'],
    ['!uc4', 'char4'],
    ['i4 ? 1.0f : 0', 'float4'],
    ['b ? p : 0', 'global const float *'],
    ['f3.hi', 'float2'],
    ['f16.sFa0', 'float3'],
    ['f16.odd.lo.w', 'float'],
    ['(float4)(f3, 1).zw', 'float2'],
    ['(float4)(float)i', 'float4'],
    ['p - p', 'long'],
    ['1 + q', 'local int *'],
    ['a', 'int[3] *'],
    ['&a[1][2]', 'int *'],
    ['"text"', 'constant const char *'],
    ['typedef float2 pair; (pair)(1, 2)', 'float2'],
    ['typedef unsigned long ulong; (ulong)1', 'ulong'],
    ['typedef int T; { float T = 1; T * f; } (T)f', 'int'],
    ['float step = 1; step', 'float'],

    ['abs(c)', 'uchar'],
    ['min(i, u)', 'uint'],
    ['max(i, f)', 'float'],
    ['min(get_global_id(0), i)', 'ulong'],
    ['pow(f, 2)', 'float'],
    ['fmax(f, d)', 'double'],
    ['clamp(f4, 0, 1.0)', 'float4'],
    ['isnan(d2)', 'long2'],
    ['isnan(d)', 'int'],
    ['upsample(c, uc)', 'short'],
    ['select(f, f, b)', 'float'],
    ['dot(f3, f3)', 'float'],
    ['frexp(f4, &i4)', 'float4'],
    ['vload8(0, p)', 'float8'],
    ['vloada_half3(0, h)', 'float3'],
    ['convert_short4_sat_rtp(f4)', 'short4'],
    ['as_float(uc4)', 'float'],
    ['shuffle(f4, (uint2)(0, 1))', 'float2'],
    ['atom_add(q, 1)', 'int'],
    ['sub_group_shuffle_up(f4, 1)', 'float4'],
  ])('%s is %s', (expression, type) => expect(typeOf(VARIABLES + expression)).toBe(type));

  test('literals and sizes follows the options', () => {
    expect(typeOf('sqrt(2) * 0.1', { floatingLiterals: 'float' })).toBe('float');
    expect(typeOf('sizeof(int)', { addressBits: 32 })).toBe('uint');
  });
});

describe('layout', () => {
  test.each([
    ['float3', 16],
    ['struct { char a; int b; char c; }', 12],
    ['struct { char a; float3 b; }', 32],
    ['struct __attribute__((packed)) { char a; int b; }', 5],
    ['struct { char a; char b __attribute__((aligned(8))); }', 16],
    ['struct { short a[3]; } __attribute__((aligned(16)))', 16],
    ['union { char a[5]; int b; }', 8],
    ['struct { int n; long rest[]; }', 8],
    ['int *[3]', 24],
    ['int (*)[3]', 8],
  ])('%s takes %i bytes', (type, size) => expect(valueOf(`sizeof(${type})`)).toBe(BigInt(size)));
});

describe('initializers', () => {
  test.each([
    ['const int a[] = {1, [4] = 5, 6}; sizeof a / sizeof *a', 6n],
    ['const int a[] = {1, [4] = 5, 6}; a[5] * 10 + a[2]', 60],
    ['const int a[2][2] = {1, 2, 3}; a[1][0]', 3],
    ['const int a[2][2] = {{1}, 2, 3}; a[0][1] * 10 + a[1][1]', 3],
    ['const struct { int a[2]; int b; } s = {.a[1] = 4, 5}; s.b', 5],
    ['const struct { int a[2]; } s = {{1, 2}, .a[0] = 7}; s.a[0] + s.a[1]', 9],
    ['const struct { union { int i; float f; }; int z; } s = {.f = 2, 3}; s.f + s.z', 5],
    ['const char s[] = "ab" "\\x41\\n"; s[2] + s[3] + s[4]', 75],
    ['const float4 v = {(float2)(1, 2), 3, 4}; v.wx', [4, 1]],
    ['enum { A = 3, B, C = B * 2 }; C', 8],
  ])('%s', (source, value) => expect(valueOf(source)).toEqual(value));
});

describe('the typed tree', () => {
  test('tells implicit conversions from casts', () => {
    expect(lastExpression('int n; (float)n * (4 / 9)')).toMatchObject({
      left: { kind: 'conversion', isImplicit: false },
      right: { kind: 'conversion', isImplicit: true, operand: { operator: '/' } },
    });
  });

  test('does a compound assignment in the wider type', () => {
    expect(lastExpression('uchar c; c *= 0.5f')).toMatchObject({
      type: { name: 'uchar' },
      operationType: { name: 'float' },
    });
  });

  test('notes what happens to each variable', () => {
    const [f] = analyze(
      'void f(int kept, float2 set, int pointed) { set.x = kept; &pointed; }',
    ).functions;
    const facts = f!.parameters.map(({ isAssigned, isAddressTaken }) => [
      isAssigned,
      isAddressTaken,
    ]);
    expect(facts).toEqual([
      [false, false],
      [true, false],
      [false, true],
    ]);
  });

  test('keeps unroll hints', () => {
    const loops =
      '#define N 2\n#pragma unroll\nfor (;;);\n#pragma unroll N * 2\nwhile (1);\n_Pragma("nounroll") do ; while (1); for (;;);';
    const { statements } = analyze(`void f() {\n${loops}}`).functions[0]!.body;
    expect(statements.map((loop) => (loop as Typed.Loop).unroll)).toEqual([
      'full',
      4,
      1,
      undefined,
    ]);
  });

  test('groups cases, and jumps to one inside a loop', () => {
    const source =
      'void f(int n) { switch (n) { case 0: case 1: do { case 2: n--; } while (n); default: break; } }';
    const { clauses } = analyze(source).functions[0]!.body.statements[0] as Typed.Switch;
    expect(
      clauses.map(({ values, isDefault, statements }) => [values, isDefault, statements[0]!.kind]),
    ).toEqual([
      [[2], false, 'goto'],
      [[0, 1], false, 'loop'],
      [[], true, 'break'],
    ]);
  });

  test('links calls to definitions that come later, and to the right overload', () => {
    const { functions } = analyze(`
      static inline int late(int);
      __attribute__((overloadable)) int pick(int x) { return 1; }
      __attribute__((overloadable)) int pick(float x) { return 2; }
      int first() { return late(pick(1.0f)); }
      int late(int x) { return x; }`);
    expect([...functions[2]!.callees].map((callee) => functions.indexOf(callee))).toEqual([1, 3]);
  });
});

test('a program may be assembled from several files, and rewritten before it is checked', () => {
  const snippet = { name: 'update', text: 'float sum = f[2](-1, 0) + 1;' };
  const unit = parse([
    { name: 'open', text: 'void stage() {' },
    snippet,
    { name: 'close', text: '}' },
  ]);
  expect(() => check(unit)).toThrow('update:1:13: f is not declared');
  const rewritten = rewriteExpressions(unit, (node, descend) =>
    node.kind === 'call' ? { kind: 'number', span: node.span, text: '5' } : descend(node),
  );
  const { initializer } = check(rewritten).functions[0]!.body.statements[0] as Typed.Declaration;
  expect(initializer).toMatchObject({
    operand: { left: { value: 5, span: { file: snippet, start: 12, end: 23 } } },
  });
});
