import type { Backend, DeviceLimits } from '@halocline/core';

export interface Meter {
  bytes: number;
  peak: number;
  largest: number;
}

/** A backend whose device claims these limits, and counts the bytes in its buffers. */
export function metering(backend: Backend, limits: Partial<DeviceLimits>, meter: Meter): Backend {
  return {
    name: backend.name,
    async discover() {
      const { devices } = await backend.discover();
      const info = { ...devices[0]!.info, limits: { ...devices[0]!.info.limits, ...limits } };
      return { devices: [{ info, real: devices[0] }] };
    },
    async open(devices, options) {
      const real = devices.map((device) => (device as unknown as { real: typeof device }).real);
      const context = await backend.open(real, options);
      const createBuffer = context.createBuffer.bind(context);
      context.createBuffer = (descriptor) => {
        const buffer = createBuffer(descriptor);
        const release = buffer.release.bind(buffer);
        meter.bytes += descriptor.byteLength;
        meter.peak = Math.max(meter.peak, meter.bytes);
        meter.largest = Math.max(meter.largest, descriptor.byteLength);
        buffer.release = () => {
          meter.bytes -= descriptor.byteLength;
          release();
        };
        return buffer;
      };
      return context;
    },
  };
}
