import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { adoptDevice } from '@halocline/webgpu';
import { create, globals } from 'webgpu';
import { axpy, matrixProduct, type Case } from './cases.js';
import { handWritten, transpiled, type Contender } from './contenders.js';
import { longSource } from './long-source.js';

const rounds = 7;
const secondsPerRound = 0.1;
const checkedElements = 2000;

/** Times kernels through the transpiler beside hand-written WGSL, on one `GPUDevice`. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { small: { type: 'boolean', default: false } } });
  const device = await openDevice();
  await using context = await openContext({ backends: [adoptDevice(device)] });
  console.log(context.device.name);
  await timeTranspiler(context);

  const cases = values.small
    ? [axpy(4096, 256), matrixProduct(128)]
    : [axpy(65_535, 256), axpy(65_535, 1024), matrixProduct(4096)];
  const rows = [];
  for (const kernel of cases) rows.push(await compare(context, device, kernel));
  console.table(rows);
}

async function openDevice(): Promise<GPUDevice> {
  const gpu = create(['enable-dawn-features=allow_unsafe_apis,disable_workgroup_init']);
  // The process aborts if Dawn's instance is collected.
  Object.assign(globalThis, globals, { gpu });
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('Dawn found no adapter.');
  const limits = [
    'maxBufferSize',
    'maxStorageBufferBindingSize',
    'maxComputeInvocationsPerWorkgroup',
    'maxComputeWorkgroupSizeX',
    'maxImmediateSize',
  ] as const;
  const requiredLimits = Object.fromEntries(limits.map((name) => [name, adapter.limits[name]]));
  return adapter.requestDevice({ requiredLimits });
}

/** The first translation in the process, so nothing is compiled or cached yet. */
async function timeTranspiler(context: Context): Promise<void> {
  const source = longSource(3000);
  const start = performance.now();
  (await context.build(source, { cache: false })).kernel('all');
  const seconds = (performance.now() - start) / 1000;
  console.log(`${source.split('\n').length} lines transpile in ${seconds.toFixed(2)} s`);
}

async function compare(context: Context, device: GPUDevice, kernel: Case): Promise<object> {
  // Small integers keep every sum exact, in any order.
  const inputs = [2654435761, 2246822519].map((factor) =>
    new Float32Array(kernel.length).map((_, index) => Math.imul(index, factor) >> 28),
  );
  const contenders = [
    await transpiled(context, kernel, inputs),
    await handWritten(device, kernel, inputs),
  ];
  for (const contender of contenders) await contender.repeat(1);
  const launches = Math.ceil(secondsPerRound / (await secondsPerLaunch(contenders[1]!, 4)));
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      samples[index]!.push(await secondsPerLaunch(contender, launches));
    }
  }
  for (const contender of contenders) check(kernel, inputs, await contender.finish());

  const [ours = 0, theirs = 0] = samples.map((seconds) => kernel.work / median(seconds) / 1e9);
  return {
    kernel: `${kernel.name} ${kernel.global.join('×')} by ${kernel.local.join('×')}`,
    unit: kernel.unit,
    transpiled: Number(ours.toPrecision(4)),
    'hand-written': Number(theirs.toPrecision(4)),
    ratio: Number((ours / theirs).toFixed(2)),
  };
}

async function secondsPerLaunch(contender: Contender, launches: number): Promise<number> {
  const start = performance.now();
  await contender.repeat(launches);
  return (performance.now() - start) / 1000 / launches;
}

function median(values: readonly number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1]!;
}

function check(kernel: Case, [left, right]: readonly Float32Array[], result: Float32Array): void {
  for (let sample = 0; sample <= checkedElements; sample++) {
    const index = Math.floor((sample * (kernel.length - 1)) / checkedElements);
    const expected = kernel.expected(left!, right!, index);
    if (result[index] !== expected) {
      throw new Error(`${kernel.name}: element ${index} is ${result[index]}, not ${expected}.`);
    }
  }
}
