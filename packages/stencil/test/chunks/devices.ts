import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openContext, type Backend, type Context, type DeviceLimits } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, describe } from 'vitest';

export interface Rig {
  readonly backend: string;
  /** On WebGPU, results need agree only within rounding. */
  readonly tolerance: number;
  /** The same context each time. */
  context(): Promise<Context>;
  /** A new context, whose device claims these limits and counts the bytes in its buffers. */
  metered(limits?: Partial<DeviceLimits>): Promise<{ context: Context; meter: Meter }>;
}

export interface Meter {
  bytes: number;
  peak: number;
  largest: number;
}

function metering(backend: Backend, limits: Partial<DeviceLimits>, meter: Meter): Backend {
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

export function rigOf(backend: Backend): Rig {
  const opened: Promise<Context>[] = [];
  const open = (which: Backend) => opened[opened.push(openContext({ backends: [which] })) - 1]!;
  let shared: Promise<Context> | undefined;
  afterAll(async () => {
    for (const context of opened) await (await context).close();
  });
  return {
    backend: backend.name,
    tolerance: backend === opencl ? 0 : 2e-5,
    context: () => (shared ??= open(backend)),
    async metered(limits = {}) {
      const meter = { bytes: 0, peak: 0, largest: 0 };
      return { context: await open(metering(backend, limits, meter)), meter };
    },
  };
}

export function onEachBackend(title: string, declare: (rig: Rig) => void) {
  for (const backend of [opencl, webgpu]) {
    describe(`${title} on ${backend.name}`, () => declare(rigOf(backend)));
  }
}

/** Gives paths in a folder that lasts as long as the file's tests. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...names: string[]) => join(folder, ...names);
}
