import { existsSync } from 'node:fs';
import { type Backend, type Context, type Device, findDevices, openContext } from '@halocline/core';
import { type BackendName, backendNames, type DeviceFlags } from './arguments/options.js';
import { joinedWorld } from './launcher.js';
import { UsageError } from './usage-error.js';

const loaders: Readonly<Record<BackendName, () => Promise<Backend>>> = {
  opencl: async () => (await import('@halocline/opencl')).opencl,
  webgpu: async () => (await import('@halocline/webgpu')).webgpu,
};

/** A backend whose package loads when it is first asked for devices, and may be absent. */
function onDemand(name: BackendName): Backend {
  let discovery: ReturnType<Backend['discover']> | undefined;
  async function discover(): ReturnType<Backend['discover']> {
    try {
      return await (await loaders[name]()).discover();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const isAbsent =
        code?.endsWith('MODULE_NOT_FOUND') && message.includes(`'@halocline/${name}'`);
      const advice = `The package is not installed. Run: npm install @halocline/${name}`;
      return { devices: [], problem: isAbsent ? advice : message };
    }
  }
  return {
    name,
    discover: () => (discovery ??= discover()),
    open: async (devices, options) => (await loaders[name]()).open(devices, options),
  };
}

const backends = { opencl: onDemand('opencl'), webgpu: onDemand('webgpu') };

export function backendsOf({ backend = 'auto' }: DeviceFlags): Backend[] {
  return (backend === 'auto' ? backendNames : [backend]).map((name) => backends[name]);
}

/** On Linux, a GPU's driver shows itself as one of these. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg', '/dev/mali0', '/dev/kgsl-3d0'];

function mayHaveGpu(): boolean {
  return process.platform !== 'linux' || GPU_DEVICE_FILES.some((path) => existsSync(path));
}

/** The devices that match, best first. Dawn is slow to start, so it is left out if it cannot win. */
async function matchesOf(
  flags: DeviceFlags,
  filter: string | undefined,
): Promise<[Device, ...Device[]]> {
  const hasIndex = /(^|:)\s*\d+\s*(:|$)/.test(filter ?? '');
  if ((flags.backend ?? 'auto') === 'auto' && !hasIndex) {
    const native = await findDevices({ backends: [backends.opencl], device: filter }).catch(
      () => undefined,
    );
    if (native && (native[0].type === 'gpu' || !mayHaveGpu())) return native;
  }
  return findDevices({ backends: backendsOf(flags), device: filter });
}

/** The best device and its like. A GPU that both backends offer counts once. */
async function peersOfBest(flags: DeviceFlags, filter?: string): Promise<Device[]> {
  const matches = await matchesOf(flags, filter);
  return matches.filter(
    ({ backend, type }) => backend === matches[0].backend && type === matches[0].type,
  );
}

async function chooseDevices(flags: DeviceFlags): Promise<Device[]> {
  if (flags.device?.trim().toLowerCase() === 'all') return peersOfBest(flags);
  const filters = (flags.device ?? '').split(',').flatMap((filter) => filter.trim() || []);
  if (filters.length === 0) return [(await matchesOf(flags, undefined))[0]];
  return Promise.all(
    filters.map(async (filter, position) => {
      // A repeated entry takes the next such device, so that `gpu,gpu` is two cards.
      const repeats = filters.slice(0, position).filter((earlier) => earlier === filter).length;
      const peers = await peersOfBest(flags, filter);
      return peers[repeats % peers.length]!;
    }),
  );
}

/** The ranks on one machine take its devices in turn. */
async function deviceOfRank(flags: DeviceFlags, localRank: number): Promise<Device> {
  const isOneFilter = !/,|^\s*all\s*$/i.test(flags.device ?? '');
  const devices = await (isOneFilter ? peersOfBest(flags, flags.device) : chooseDevices(flags));
  return devices[localRank % devices.length]!;
}

/** The process is about to end, and NVIDIA's OpenCL takes longer over a context than the system. */
function leave(context: Context): Promise<void> {
  return context.device.backend === 'opencl' ? context.finish() : context.close();
}

/** Does a command's work with a context on each chosen device. */
export async function withContexts<Result>(
  flags: DeviceFlags,
  work: (contexts: readonly Context[]) => Promise<Result>,
): Promise<Result> {
  const contexts: Context[] = [];
  try {
    const world = joinedWorld();
    const devices = world
      ? [await deviceOfRank(flags, world.localRank)]
      : await chooseDevices(flags);
    for (const device of devices) contexts.push(await openContext({ device }));
    return await work(contexts);
  } finally {
    await Promise.allSettled(contexts.map(leave));
  }
}

/** The same, for work that takes one device. */
export function withContext<Result>(
  flags: DeviceFlags,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  return withContexts(flags, ([context, ...others]) => {
    if (others.length > 0)
      throw new UsageError('This command takes one device. Name only one with --device.');
    return work(context!);
  });
}
