import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { declareKernels } from '../src/index.js';

const source = `
typedef struct { int count; float2 range; union { float real; long whole; }; } Settings;
kernel void axpy(float a, global const float *x, global float *y) {}
kernel void rest(Settings settings, local int *scratch, image2d_t in, sampler_t new, ulong seed,
                 global Settings *all) {}
kernel void nothing(void) {}`;

// A line after @ts-expect-error that compiles is itself an error.
const usage = `
import { Library, localMemory, type Context } from '@halocline/core';
import type { Kernels } from './kernels.js';
declare const context: Context;

const program = await context.build<Kernels>('');
const x = context.buffer(Float32Array, 3);
const integers = context.buffer(Int32Array, 3);
const axpy = program.kernel('axpy');
axpy.launch({ global: 3, args: { a: 1, x, y: context.mirror(Float32Array.of(1)) } });
axpy.set('a', 2).set(1, x).launch({ global: 3, args: [1, x, null] });
const result: Float32Array = await x.read({ waitFor: [x.write(new Float32Array(new SharedArrayBuffer(4)))] });
x.copyTo(context.buffer(result));
const image = context.image({ size: [1, 1], format: { channels: 'rgba', type: 'unorm8' } });
const pixels: Uint8Array = await image.read();
const settings = { count: 1, range: [0, 1], whole: 1n } as const;
const rest = await new Library<Kernels>('').kernel(context, 'rest');
rest.set([settings, localMemory(4), image, context.sampler(), 1n, integers]);
program.kernel('nothing').launch({ global: 1 });
(await context.build('')).kernel('any').launch({ global: 1, args: { x, image, settings, pixels } });

// @ts-expect-error
program.kernel('axpi');
// @ts-expect-error
axpy.launch({ global: 3, args: { a: '1' } });
// @ts-expect-error
axpy.launch({ global: 3, args: { x: integers } });
// @ts-expect-error
axpy.launch({ global: 3, args: { z: x } });
// @ts-expect-error
axpy.launch({ global: 3, args: [1, x] });
// @ts-expect-error
axpy.set(0, x);
// @ts-expect-error
axpy.set('y', new Float32Array(3));
// @ts-expect-error
rest.set('settings', { count: 1, range: [0], real: 1 });
// @ts-expect-error
rest.set('scratch', 4);
// @ts-expect-error
rest.set('in', x);
// @ts-expect-error
x.write(new Int32Array(3));
// @ts-expect-error
x.copyTo(integers);
`;

test('with the declarations, right arguments compile and wrong ones do not', () => {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-types-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'kernels.ts'), declareKernels(source));
  writeFileSync(join(folder, 'usage.ts'), usage);

  const root = fileURLToPath(new URL('../../..', import.meta.url));
  const { options } = ts.getParsedCommandLineOfConfigFile(join(root, 'tsconfig.json'), {}, ts.sys);
  const files = [join(folder, 'usage.ts'), join(folder, 'kernels.ts')];
  const program = ts.createProgram(files, options);
  const problems = files
    .flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file)))
    .map(({ file, start, messageText }) => {
      const line = file?.text.slice(start).split('\n', 2).join(' ');
      return `${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
  expect(problems).toEqual([]);
});
