import type { WgslFeatures } from '@halocline/compiler';
import { hasExperiments } from '../host/adapters.js';
import { BufferUsage, generalUsage, MapMode } from './flags.js';
import type { Gpu } from './gpu.js';

/** Finds out what translated kernels may rely on. An adopted device does not say, so this tries. */
export async function probeFeatures(gpu: Gpu): Promise<WgslFeatures> {
  const [uncheckedBarriers, hasImmediates, unfusedFma] = await Promise.all([
    hasExperiments && accepts(gpu, 'enable chromium_disable_uniformity_analysis;'),
    hasExperiments && accepts(gpu, 'var<immediate> word: u32;'),
    // Every GPU that Dawn runs on fuses. A software driver does only if the processor can.
    gpu.info.type === 'cpu' && fmaRoundsTwice(gpu),
  ]);
  return {
    subgroups: gpu.device.features.has('subgroups'),
    immediateBytes: hasImmediates ? gpu.device.limits.maxImmediateSize : 0,
    uncheckedBarriers,
    unfusedFma,
    // These makers document 2 ulp or better. lavapipe's is over 3 ulp off.
    accurateExp2: gpu.info.type === 'gpu' && ['NVIDIA', 'AMD'].includes(gpu.info.vendor),
  };
}

async function accepts(gpu: Gpu, code: string): Promise<boolean> {
  const { failure } = gpu.guard('compile a probe', () => gpu.device.createShaderModule({ code }));
  return (await failure) === undefined;
}

const fmaProbe = `
  @group(0) @binding(0) var<storage, read_write> values: array<f32>;
  @compute @workgroup_size(1) fn probe() { values[0] = fma(values[0], values[0], values[1]); }`;

/** (1 + 2⁻¹²)² − (1 + 2⁻¹¹) is 2⁻²⁴, but 0 if the product is rounded first. */
async function fmaRoundsTwice({ device }: Gpu): Promise<boolean> {
  const operands = Float32Array.of(1 + 2 ** -12, -(1 + 2 ** -11));
  const size = operands.byteLength;
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: fmaProbe }) },
  });
  const buffer = device.createBuffer({ size, usage: generalUsage });
  const result = device.createBuffer({ size, usage: BufferUsage.mapRead | BufferUsage.copyTarget });
  try {
    const layout = pipeline.getBindGroupLayout(0);
    const entries = [{ binding: 0, resource: { buffer } }];
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, result, 0, size);
    device.queue.writeBuffer(buffer, 0, operands);
    device.queue.submit([encoder.finish()]);
    await result.mapAsync(MapMode.read);
    return new Float32Array(result.getMappedRange())[0] === 0;
  } finally {
    buffer.destroy();
    result.destroy();
  }
}
