import type { WgslFeatures } from '@halocline/compiler';
import { hasExperiments } from '../host/adapters.js';
import { BufferUsage, generalUsage, MapMode } from './flags.js';
import type { Gpu } from './gpu.js';

/** Finds out what translated kernels may rely on. An adopted device does not say, so this tries. */
export async function probeFeatures(gpu: Gpu): Promise<WgslFeatures> {
  const [uncheckedBarriers, hasImmediates, arithmetic] = await Promise.all([
    hasExperiments && accepts(gpu, 'enable chromium_disable_uniformity_analysis;'),
    hasExperiments && accepts(gpu, 'var<immediate> word: u32;'),
    probeArithmetic(gpu),
  ]);
  return {
    subgroups: gpu.device.features.has('subgroups'),
    immediateBytes: hasImmediates ? gpu.device.limits.maxImmediateSize : 0,
    uncheckedBarriers,
    ...arithmetic,
    // These makers document 2 ulp or better. lavapipe's is over 3 ulp off.
    accurateExp2: gpu.info.type === 'gpu' && ['NVIDIA', 'AMD'].includes(gpu.info.vendor),
  };
}

async function accepts(gpu: Gpu, code: string): Promise<boolean> {
  const { failure } = gpu.guard('compile a probe', () => gpu.device.createShaderModule({ code }));
  return (await failure) === undefined;
}

/** Floats and their halves: ties either way, one that overflows, and subnormals. */
const HALVES = [
  [1 + 2 ** -11, 1],
  [1 + 3 * 2 ** -11, 1 + 2 ** -9],
  [-65520, -Infinity],
  [3 * 2 ** -25, 2 ** -23],
  [2 ** -26, 0],
  [NaN, NaN],
] as const;

const arithmeticProbe = `
  @group(0) @binding(0) var<storage, read_write> values: array<f32>;
  @compute @workgroup_size(1) fn probe() {
    let zero = bitcast<u32>(values[0]) >> 31;
    values[0] = fma(values[0], values[0], values[1]);
    for (var at = 2; at < ${2 + HALVES.length}; at++) {
      values[at] = unpack2x16float(pack2x16float(vec2f(values[at], 0)) ^ zero).x;
    }
  }`;

/** WGSL leaves these roundings to the driver. */
async function probeArithmetic(
  gpu: Gpu,
): Promise<Pick<WgslFeatures, 'unfusedFma' | 'exactHalves'>> {
  // (1 + 2⁻¹²)² − (1 + 2⁻¹¹) is 2⁻²⁴, but 0 if the product is rounded first.
  const operands = Float32Array.of(
    1 + 2 ** -12,
    -(1 + 2 ** -11),
    ...HALVES.map(([given]) => given),
  );
  const [fused, , ...halves] = await computed(gpu, arithmeticProbe, operands);
  return {
    unfusedFma: fused === 0,
    exactHalves: HALVES.every(([, half], index) => Object.is(halves[index], half)),
  };
}

async function computed(
  { device }: Gpu,
  code: string,
  operands: Float32Array<ArrayBuffer>,
): Promise<number[]> {
  const size = operands.byteLength;
  const pipeline = await device.createComputePipelineAsync({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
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
    return [...new Float32Array(result.getMappedRange())];
  } finally {
    buffer.destroy();
    result.destroy();
  }
}
