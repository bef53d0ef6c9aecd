/// <reference types="@webgpu/types" />
import { DeviceLostError, type Backend, type BackendDevice, type Discovery } from '@halocline/core';
import { WebGpuContext } from './context.js';
import { describeDevice } from './device/describe.js';
import { findAdapters, missingDriver, requestDevice } from './host/adapters.js';

const adapterRequests = new WeakMap<BackendDevice, GPURequestAdapterOptions>();
let discovery: Promise<Discovery> | undefined;

/** Runs OpenCL C, translated to WGSL, on a browser's WebGPU or on Dawn, which is loaded on first use. */
export const webgpu: Backend = {
  name: 'webgpu',
  discover: () => (discovery ??= discoverDevices()),
  async open([chosen], queue) {
    const device = await requestDevice(adapterRequests.get(chosen!)!);
    if (!device) throw new DeviceLostError(`${chosen!.info.name} is no longer available.`);
    return new WebGpuContext(device, chosen!.info, { ...queue, ownsDevice: true });
  },
};

/**
 * A `GPUDevice`. That global type is not named here, because its declarations need the DOM's, which
 * a Node project may leave out.
 */
export interface ForeignDevice {
  readonly adapterInfo: object;
  readonly queue: object;
  createComputePipelineAsync(descriptor: never): Promise<object>;
}

/**
 * A backend whose only device is one that other code made. Its features and limits are those that
 * the device was requested with. Closing a context frees what the context made, not the device.
 */
export function adoptDevice(foreign: ForeignDevice): Backend {
  const device = foreign as GPUDevice;
  const info = describeDevice(device.adapterInfo, device);
  return {
    name: 'webgpu',
    discover: async () => ({ devices: [{ info }] }),
    open: async (_, queue) => new WebGpuContext(device, info, { ...queue, ownsDevice: false }),
  };
}

async function discoverDevices(): Promise<Discovery> {
  try {
    const devices = (await findAdapters()).map(({ info, offer, hardware, request }) => {
      const device = { info: describeDevice(info, offer, hardware) };
      adapterRequests.set(device, request);
      return device;
    });
    return devices.length > 0 ? { devices } : { devices, problem: missingDriver };
  } catch (error) {
    return { devices: [], problem: (error as Error).message };
  }
}
