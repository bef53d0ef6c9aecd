import { analyze, describeKernels } from '@halocline/compiler';
import { expect, test } from 'vitest';

test('parameters are described through macros and typedefs', () => {
  const kernels = describeKernels(
    analyze(`
      #define IN(type) __global const type *restrict
      typedef float4 color;
      typedef struct { char flag; float3 place; } Body;
      void helper() {}
      kernel __attribute__((reqd_work_group_size(2 * 4, 2, 1)))
      void draw(IN(color) colors, constant int table[], local volatile uint *scratch, Body body,
                unsigned n, image2d_t source, write_only image3d_t target, sampler_t sampler) {}`),
  );
  expect(kernels).toMatchObject([{ name: 'draw', requiredWorkGroupSize: [8, 2, 1] }]);
  expect(kernels[0]!.parameters).toMatchObject([
    {
      name: 'colors',
      kind: 'buffer',
      typeName: 'float4*',
      addressSpace: 'global',
      isConst: true,
      isRestrict: true,
    },
    { name: 'table', kind: 'buffer', typeName: 'int*', addressSpace: 'constant', isConst: true },
    { kind: 'local', isVolatile: true },
    {
      kind: 'value',
      typeName: 'struct Body',
      type: { size: 32, members: [{ offset: 0 }, { offset: 16 }] },
    },
    { kind: 'value', typeName: 'uint', addressSpace: 'private' },
    { kind: 'image', access: 'read_only', mayWrite: false },
    { kind: 'image', access: 'write_only', mayWrite: true },
    { kind: 'sampler' },
  ]);
});

test.each([
  ['a[0] = b[0];', 'a'],
  ['a += 2; a++; int x = *a + (a - b) + (a == b) + !a;', ''],
  ['(*b)++;', 'b'],
  ['global int *p; p = b + 1; p[0] |= a[0];', 'b'],
  ['*(a[0] ? a : b) = 1;', 'ab'],
  ['copy(a, b);', 'a'],
  ['*next(&b[3]) = 1;', 'b'],
  ['((global int4 *)(global const void *)a)->x = 1;', 'a'],
  ['vstore2(vload2(0, a), 0, b);', 'b'],
  ['atomic_inc(a); printf("%p", b);', 'a'],
  ['global int *p = 0, *q = 0; for (;;) { *p = 1; p = q; q = b; }', 'b'],
  ['global int *both[] = {a, 0}; both[0][0] = b[0];', 'a'],
  ['struct { global int *p; } s; s.p = b; *s.p = 1;', 'b'],
  ['global int **p = &a; **p = 1;', 'a'],
  ['*(global int *)(size_t)b = 1;', 'b'],
])('%s may write through "%s"', (body, written) => {
  const [kernel] = describeKernels(
    analyze(`
      void copy(global int *to, global int *from) { *to = *from; }
      global int *next(global int *p) { return p + 1; }
      kernel void run(global int *a, global int *b) { ${body} }`),
  );
  const names = kernel!.parameters.filter(({ mayWrite }) => mayWrite).map(({ name }) => name);
  expect(names.join('')).toBe(written);
});
