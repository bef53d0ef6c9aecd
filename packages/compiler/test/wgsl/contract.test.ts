import { expect, test } from 'vitest';
import { objection, translate } from './dawn.js';

const copy = `kernel void copy(global const float4 *from, global float4 *to, global int *spare, long unused) {
  to[get_global_id(0)] = from ? from[get_global_id(0)] : (float4)(1);
}`;

test('only what a kernel touches is bound or passed', () => {
  const kernel = translate(copy);
  expect(kernel.bindings).toEqual([
    { kind: 'memory', binding: 0, parameters: [0], access: 'read', elementBytes: 16 },
    { kind: 'memory', binding: 1, parameters: [1], access: 'read_write', elementBytes: 16 },
  ]);
  expect(kernel.launchWords.map(({ kind }) => kind)).not.toContain('argument');
});

test('one buffer passed twice is one binding, and keeps its typed view', async () => {
  const kernel = translate(copy, { aliases: [[0, 1]] });
  expect(kernel.bindings).toEqual([
    { kind: 'memory', binding: 0, parameters: [0, 1], access: 'read_write', elementBytes: 16 },
    { kind: 'launch', binding: 1 },
  ]);
  expect(kernel.launchWords).toContainEqual({ kind: 'bufferOffset', parameter: 1 });
  expect(await objection(kernel.code)).toBeUndefined();
});

test('a null buffer has no binding', async () => {
  const kernel = translate(copy, { nullBuffers: [0] });
  expect(kernel.bindings.flatMap((binding) => binding.parameters ?? [])).toEqual([1]);
  expect(await objection(kernel.code)).toBeUndefined();
});

test('a launch block that outgrows the immediates becomes a uniform', () => {
  const kernelOf = (type: string) =>
    translate(`kernel void k(global ${type} *out, ${type} value) { *out = value; }`);
  expect(kernelOf('int8').launchBlock).toBe('immediate');
  expect(kernelOf('int16').launchBlock).toBe('uniform');
});

test.each([
  ['out[get_global_id(0)] = get_global_size(0);', true],
  ['out[get_global_id(0)] = get_local_size(0);', false],
  ['out[get_group_id(0)] = 1;', false],
  ['barrier(CLK_GLOBAL_MEM_FENCE);', false],
  ['local int count; atomic_inc(&count);', false],
])('%s allows partial groups: %s', (body, expected) => {
  expect(translate(`kernel void k(global int *out) { ${body} }`).allowsPartialGroups).toBe(
    expected,
  );
});

test('a kernel that compares its buffers says so', () => {
  const kernelOf = (value: string) =>
    translate(`kernel void k(global int *a, global int *b) { *a = ${value}; }`);
  expect(kernelOf('a == b').seesAddresses).toBe(true);
  expect(kernelOf('*b').seesAddresses).toBe(false);
});

test('local memory is counted, and sized at launch where it is an argument', () => {
  const kernel = translate(`kernel void k(local float4 *sized) {
    local float3 fixed[10];
    local char bytes[10];
    sized[0].x = fixed[1].y = bytes[2];
  }`);
  expect(kernel.localMemoryBytes).toBe(160 + 12);
  expect(kernel.overrides.at(-1)).toEqual({
    kind: 'localLength',
    name: 'sized_length',
    parameter: 0,
    elementBytes: 16,
  });
});

test('a function that waits on a volatile flag is called for that alone', () => {
  const { code } = translate(`
    void wait(volatile global int *flag) { while (!*flag) {} }
    kernel void k(global int *flags) { flags[1] = 1; wait(flags); }`);
  expect(code).toContain('wait(0);');
  expect(code).toContain('atomicLoad');
});

test('a fence makes the writes of its address space atomic', () => {
  const { code } = translate(`kernel void k(global int *data, local int *tile) {
    data[0] = tile[0] = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  }`);
  expect(code).toContain('data: array<atomic<i32>>');
  expect(code).toContain('tile: array<i32,');
});

test('a barrier under a uniform condition needs no extension', async () => {
  const source = `kernel void k(local int *tile, int rounds) {
    for (int i = 0; i < rounds + get_group_id(0); i++) { tile[get_local_id(0)]++; barrier(CLK_LOCAL_MEM_FENCE); }
  }`;
  const { code } = translate(source, {});
  expect(code).not.toContain('enable');
  expect(await objection(code)).toBeUndefined();
});
