import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { workspace } from './fixtures.js';

const { at, halocline, json } = workspace({
  'scale.cl': `#include "cell.h"
kernel void scale(global cell *cells, cell factor) { cells[get_global_id(0)] *= factor * GAIN; }
`,
  'broken.cl': 'kernel void broken(global int *a) {\n  a[0] = missing;\n}\n',
  'double.cl':
    'kernel void fine(global float *a) { a[0] = 1; }\nkernel void wide(global double *a) { a[0] *= 2; }\n',
});
mkdirSync(at('include'));
writeFileSync(at('include/cell.h'), 'typedef float cell;\n');
const scale = 'build scale.cl -DGAIN=37 -I include';

it.each(['opencl', 'webgpu'])('builds on %s and lists the parameters', async (backend) => {
  const parameters = [
    { name: 'cells', kind: 'buffer', typeName: 'float*', addressSpace: 'global' },
    { name: 'factor', kind: 'value', typeName: 'float' },
  ];
  expect(await json(`${scale} --backend ${backend}`)).toMatchObject({
    backend,
    files: [{ file: 'scale.cl', kernels: [{ name: 'scale', parameters }] }],
  });
});

it('emits WGSL', async () => {
  const { stdout } = await halocline(`${scale} --emit wgsl`);
  expect(stdout).toMatch(/@compute[^]*37/);
});

it('emits types', async () => {
  const { stdout } = await halocline(`${scale} --emit types`);
  expect(stdout).toMatch(/interface Kernels[^]*cells: halocline\.BufferArgument<Float32Array/);
});

it.each([
  ['build broken.cl', /broken\.cl:2:/],
  ['build double.cl --backend webgpu', /double\.cl:2:/],
  ['build double.cl --emit wgsl', /double\.cl:2:/],
  ['build absent.cl', /Cannot read absent\.cl/],
])('exits 2 for `%s`', async (args, message) => {
  expect(await halocline(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
