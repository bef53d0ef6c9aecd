import type { Backend, BackendDevice } from '../backend/backend.js';
import { ArgumentError, UnsupportedError } from '../errors.js';
import type { Capabilities, DeviceInfo } from './info.js';

/** A device that a backend found. */
export interface Device extends DeviceInfo {
  /** The name of its backend. */
  readonly backend: string;
  /** Its place in the list that it came from, where the best device is 0. */
  readonly index: number;
  /** The driver's own handle, with the capability `nativeHandles`. JSON leaves it out. */
  readonly handle: bigint | undefined;
}

export interface DeviceOrigin {
  readonly backend: Backend;
  readonly device: BackendDevice;
}

const origins = new WeakMap<object, DeviceOrigin>();

export function createDevice(origin: DeviceOrigin, index: number): Device {
  const device = { ...origin.device.info, backend: origin.backend.name, index };
  Object.defineProperty(device, 'handle', { value: origin.device.handle, enumerable: false });
  origins.set(device, origin);
  return device as Device;
}

export function isDevice(value: unknown): value is Device {
  return origins.has(value as object);
}

export function originOf(device: Device): DeviceOrigin {
  const origin = origins.get(device);
  if (!origin) throw new ArgumentError('A device must be one that listDevices returned.');
  return origin;
}

/** Whether two entries, perhaps of different lists, stand for one device. */
export function sameDevice(first: Device, second: Device): boolean {
  if (originOf(first).device === originOf(second).device) return true;
  return first.handle !== undefined && first.handle === second.handle;
}

export function samePlatform(first: Device, second: Device): boolean {
  return first.backend === second.backend && first.platform.name === second.platform.name;
}

/** @param need Completes the sentence "… needs the capability". */
export function requireCapability(
  devices: readonly Device[],
  capability: keyof Capabilities,
  need: string,
): void {
  const lacking = devices.find((device) => !device.capabilities[capability]);
  if (lacking) {
    throw new UnsupportedError(
      `${need} needs the capability ${capability}, which ${lacking.name} (${lacking.backend}) lacks.`,
    );
  }
}
