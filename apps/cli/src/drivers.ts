import type { DeviceFlags } from './arguments/options.js';

/**
 * Loads a command while the OpenCL drivers start on another thread. Signal listeners must wait until
 * then. What goes wrong here is reported when the devices are listed.
 */
export async function besideDrivers<Loaded>(
  { backend }: DeviceFlags,
  load: () => Promise<Loaded>,
): Promise<Loaded> {
  if (backend === 'webgpu') return load();
  const opencl = await import('@halocline/opencl/internal').catch(() => undefined);
  const [, loaded] = await Promise.all([opencl?.startDrivers(), load()]);
  opencl?.skipTeardown();
  return loaded;
}
