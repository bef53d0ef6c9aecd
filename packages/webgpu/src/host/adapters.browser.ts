import type { FoundAdapter } from './adapters.js';

declare const navigator: { readonly gpu?: GPU };

export const platform = { name: 'Browser', vendor: '', version: 'WebGPU' };

export const hasExperiments = false;

export const missingDriver =
  'This browser offers no WebGPU device. Use a current Chrome, Edge, Firefox or Safari with ' +
  'graphics acceleration on, and load the page over HTTPS or from localhost.';

const request: GPURequestAdapterOptions = { powerPreference: 'high-performance' };

/** Kernels get the default limits, so that they build alike in every browser. Only buffers grow. */
export async function requestDevice(): Promise<GPUDevice | undefined> {
  const adapter = await navigator.gpu?.requestAdapter(request);
  if (!adapter) return undefined;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
}

/** Only a device tells what the defaults are. */
export async function findAdapters(): Promise<FoundAdapter[]> {
  const device = await requestDevice();
  device?.destroy();
  return device ? [{ info: device.adapterInfo, offer: device, request }] : [];
}
