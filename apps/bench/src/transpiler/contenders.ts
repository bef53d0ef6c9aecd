import type { Context } from '@halocline/core';
import type { Case } from './cases.js';

/** A kernel that is ready to run on its data. */
export interface Contender {
  /** Resolves when the device has run that many launches. */
  repeat(launches: number): Promise<unknown>;
  /** The result. Frees the memory. */
  finish(): Promise<Float32Array>;
}

export async function transpiled(
  context: Context,
  { name, openclC, length, size, global, local }: Case,
  inputs: readonly Float32Array[],
): Promise<Contender> {
  const kernel = (await context.build(openclC)).kernel(name);
  const result = context.buffer(Float32Array, length);
  const buffers = [...inputs.map((input) => context.buffer(input)), result];
  const args = [...buffers, size];
  return {
    repeat(launches) {
      for (let launch = 0; launch < launches; launch++) kernel.launch({ global, local, args });
      return context.finish();
    },
    async finish() {
      const values = await result.read();
      for (const buffer of buffers) buffer.close();
      return values;
    },
  };
}

export async function handWritten(
  device: GPUDevice,
  { wgsl, length, size, global, local }: Case,
  inputs: readonly Float32Array<ArrayBuffer>[],
): Promise<Contender> {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const allocate = (usage: number): GPUBuffer => device.createBuffer({ size: 4 * length, usage });
  const buffers = [0, 1, 2].map(() => allocate(STORAGE | COPY_SRC | COPY_DST));
  inputs.forEach((input, index) => device.queue.writeBuffer(buffers[index]!, 0, input));
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: wgsl }) },
  });
  const bindGroup = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
  const [x = 1, y = 1] = global.map((items, axis) => items / local[axis]!);
  return {
    repeat(launches) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.setImmediates(0, Uint32Array.of(size));
      for (let launch = 0; launch < launches; launch++) pass.dispatchWorkgroups(x, y);
      pass.end();
      device.queue.submit([encoder.finish()]);
      return device.queue.onSubmittedWorkDone();
    },
    async finish() {
      const staging = allocate(MAP_READ | COPY_DST);
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(buffers[2]!, 0, staging, 0, staging.size);
      device.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      const values = new Float32Array(staging.getMappedRange()).slice();
      for (const buffer of [...buffers, staging]) buffer.destroy();
      return values;
    },
  };
}
