import type { Backend, Discovery } from '../backend/backend.js';
import { checkOptions, show } from '../checks.js';
import { ArgumentError } from '../errors.js';
import { createDevice, samePlatform, type Device, type DeviceOrigin } from './device.js';
import type { DeviceType, PlatformInfo } from './info.js';

/** Where to look for devices. */
export interface ListOptions {
  /** Of two devices that are otherwise alike, the earlier backend's is preferred. */
  readonly backends: readonly Backend[];
}

/** A driver, with the devices that it offers. */
export interface Platform extends PlatformInfo {
  /** The name of its backend. */
  readonly backend: string;
  readonly devices: readonly Device[];
}

export interface Survey {
  readonly devices: Device[];
  /** A line for each backend that found nothing. */
  readonly problems: string[];
}

/** Best first. */
export const deviceTypes: readonly DeviceType[] = ['gpu', 'accelerator', 'cpu', 'other'];

/** One broken backend must not hide the devices of the others. */
async function discover(backend: Backend): Promise<Discovery> {
  try {
    return await backend.discover();
  } catch (error) {
    return { devices: [], problem: error instanceof Error ? error.message : String(error) };
  }
}

function checkBackends(backends: readonly Backend[] | undefined): readonly Backend[] {
  const isBackend = (backend: Backend | undefined): boolean =>
    typeof backend?.discover === 'function';
  if (Array.isArray(backends) && backends.length > 0 && backends.every(isBackend)) return backends;
  throw new ArgumentError(
    `backends must list at least one backend, not ${show(backends)}. ` +
      "Import { opencl } from '@halocline/opencl', and pass { backends: [opencl] }.",
  );
}

export async function surveyDevices(options: Partial<ListOptions> | undefined): Promise<Survey> {
  const backends = [...new Set(checkBackends(options?.backends))];
  const found: DeviceOrigin[] = [];
  const problems: string[] = [];
  const discoveries = await Promise.all(backends.map(discover));
  for (const [position, { devices, problem }] of discoveries.entries()) {
    const backend = backends[position]!;
    found.push(...devices.map((device) => ({ backend, device })));
    if (devices.length === 0) problems.push(`${backend.name}: ${problem ?? 'It has no device.'}`);
  }

  const isIntegrated = ({ device: { info } }: DeviceOrigin): number =>
    Number(info.type === 'gpu' && info.unifiedMemory);
  found.sort(
    (a, b) =>
      deviceTypes.indexOf(a.device.info.type) - deviceTypes.indexOf(b.device.info.type) ||
      isIntegrated(a) - isIntegrated(b) ||
      backends.indexOf(a.backend) - backends.indexOf(b.backend) ||
      b.device.info.computeUnits - a.device.info.computeUnits,
  );
  return { devices: found.map(createDevice), problems };
}

/**
 * Every device of the backends, best first: a GPU before a CPU, a discrete GPU before an
 * integrated one. With no driver installed, the list is empty.
 */
export async function listDevices(options: ListOptions): Promise<Device[]> {
  checkOptions(options ?? {}, 'A list of devices', ['backends']);
  return (await surveyDevices(options)).devices;
}

/** The drivers that offer devices, in the order of their best devices. */
export async function listPlatforms(options: ListOptions): Promise<Platform[]> {
  const devices = await listDevices(options);
  return devices
    .filter((device) => devices.find((other) => samePlatform(device, other)) === device)
    .map((best) => ({
      ...best.platform,
      backend: best.backend,
      devices: devices.filter((device) => samePlatform(device, best)),
    }));
}
