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
  // PoCL would compile each kernel again for its work-group, which makes none of ours faster.
  process.env.POCL_WORK_GROUP_SPECIALIZATION ??= '0';
  const opencl = await import('@halocline/opencl/internal').catch(() => undefined);
  const [, loaded] = await Promise.all([opencl?.startDrivers(), load()]);
  opencl?.skipTeardown();
  return loaded;
}
