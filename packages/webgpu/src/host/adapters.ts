/** WebGPU in Node, which is Dawn. adapters.browser.ts has the same for a browser. */
import { queryHardware, type Hardware } from './hardware.js';
import { withoutNativeWarnings } from './silence.js';

export type { Hardware };

export const platform = { name: 'Dawn', vendor: 'The Dawn and Tint authors', version: 'WebGPU' };

/** Whether a device may have more than the standard gives, which is then worth probing for. */
export const hasExperiments = true;

export const missingDriver =
  "Dawn found no usable driver. On Linux, install libvulkan1 and your GPU's Vulkan driver; " +
  "without a GPU, run scripts/setup in a checkout, or install conda-forge's mesa-lavapipe and " +
  'point VK_ICD_FILENAMES at its lvp_icd file. HALOCLINE_DAWN_LOG=1 shows why Dawn rejects a driver.';

/** An adapter, and how to ask for it again: each one gives a single device. */
export interface FoundAdapter {
  readonly info: GPUAdapterInfo;
  /** What a device from `requestDevice` will have. */
  readonly offer: Pick<GPUAdapter, 'features' | 'limits'>;
  readonly hardware?: Hardware | undefined;
  readonly request: GPURequestAdapterOptions;
}

const toggles = [
  // The first admits barriers that WGSL cannot prove uniform. OpenCL never zeroes local memory.
  'enable-dawn-features=allow_unsafe_apis,disable_workgroup_init',
  'disable-dawn-features=timestamp_quantization',
];

/** WebGPU cannot list adapters, but these requests reach each kind. */
const requests: readonly GPURequestAdapterOptions[] = [
  { powerPreference: 'high-performance' },
  { powerPreference: 'low-power' },
  { forceFallbackAdapter: true },
];

const wantedFeatures: readonly GPUFeatureName[] = ['subgroups', 'timestamp-query'];

/** A device gets low defaults for these unless it asks for its adapter's. */
const wantedLimits = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxImmediateSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupSizeZ',
  'maxComputeWorkgroupsPerDimension',
  'minStorageBufferOffsetAlignment',
  'minUniformBufferOffsetAlignment',
] as const;

// Never dropped: the process aborts if Dawn's instance is collected.
let instance: Promise<GPU> | undefined;

async function requestAdapter(request: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  instance ??= import('webgpu')
    .then(({ create }) => withoutNativeWarnings(() => create(toggles)))
    .catch((cause: Error) => {
      throw new Error(`Dawn (the npm package webgpu) did not load: ${cause.message}`, { cause });
    });
  const gpu = await instance;
  return withoutNativeWarnings(() => gpu.requestAdapter(request));
}

/** The machine's distinct adapters, fastest first. Rejects if Dawn cannot be loaded. */
export async function findAdapters(): Promise<FoundAdapter[]> {
  const found = new Map<string, FoundAdapter>();
  for (const request of requests) {
    const adapter = await requestAdapter(request);
    if (!adapter) break;
    const { info } = adapter;
    const identity = `${info.device} ${info.description}`;
    const hardware = info.isFallbackAdapter ? undefined : queryHardware(info);
    if (!found.has(identity)) found.set(identity, { info, offer: adapter, hardware, request });
    // A software adapter is offered only when there is nothing better left to find.
    if (info.isFallbackAdapter) break;
  }
  return [...found.values()];
}

/** A new device with all that its adapter offers a kernel. */
export async function requestDevice(
  request: GPURequestAdapterOptions,
): Promise<GPUDevice | undefined> {
  const adapter = await requestAdapter(request);
  return withoutNativeWarnings(() =>
    adapter?.requestDevice({
      requiredFeatures: wantedFeatures.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(wantedLimits.map((name) => [name, adapter.limits[name]])),
    }),
  );
}
