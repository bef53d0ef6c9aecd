import type { Backend } from '../backend/backend.js';
import { checkOptions, show } from '../checks.js';
import {
  isDevice,
  originOf,
  requireCapability,
  sameDevice,
  samePlatform,
  type Device,
} from '../device/device.js';
import { findDevices, type DeviceFilter } from '../device/select.js';
import { ArgumentError } from '../errors.js';
import { openOnce } from '../once.js';
import { Context } from './context.js';

/** Which devices a context is opened on. */
export interface ContextOptions {
  /** Where to look. Not needed when the devices come from `listDevices`. */
  readonly backends?: readonly Backend[];
  /** By default the best one: a GPU before a CPU. */
  readonly device?: Device | DeviceFilter;
  /** Several devices of one platform; or `'all'` that match `device` and can join the best. */
  readonly devices?: readonly Device[] | 'all';
  /** Whether the context's first queues report timings. */
  readonly profiling?: boolean;
}

type Devices = [Device, ...Device[]];

const opened = new Set<WeakRef<Context>>();
const shared = new Map<string | symbol, Promise<Context>>();

function checkTogether(devices: readonly Device[]): Devices {
  const [first, ...others] = Array.isArray(devices) && devices.every(isDevice) ? devices : [];
  if (!first) {
    throw new ArgumentError(
      `devices must be 'all' or some of what listDevices returned, not ${show(devices)}.`,
    );
  }
  const stranger = others.find((device) => !samePlatform(first, device));
  if (stranger) {
    throw new ArgumentError(
      `${first.name} and ${stranger.name} are of different platforms, so they cannot share a ` +
        'context. Open one for each.',
    );
  }
  const repeated = devices.find((device, index) =>
    devices.slice(0, index).some((earlier) => sameDevice(earlier, device)),
  );
  if (repeated) throw new ArgumentError(`devices lists ${repeated.name} twice.`);
  if (others.length > 0) requireCapability(devices, 'multiDevice', 'A context on several devices');
  return [first, ...others];
}

async function chooseDevices({ backends = [], device, devices }: ContextOptions): Promise<Devices> {
  if (devices !== undefined && devices !== 'all') return checkTogether(devices);
  if (isDevice(device)) return [device];
  const [best, ...others] = await findDevices({ backends, device });
  if (devices !== 'all' || !best.capabilities.multiDevice) return [best];
  return [best, ...others.filter((other) => samePlatform(best, other))];
}

/**
 * Opens a context, by default on the best device of the backends.
 *
 * @throws NoDriverError if there is no device at all, saying what to install.
 * @throws DeviceNotFoundError if none matches, listing those that there are.
 */
export async function openContext(options: ContextOptions): Promise<Context> {
  checkOptions(options ?? {}, 'openContext', ['backends', 'device', 'devices', 'profiling']);
  const devices = await chooseDevices(options ?? {});
  const held = await originOf(devices[0]).backend.open(
    devices.map((device) => originOf(device).device),
    { profiling: options.profiling ?? false },
  );
  const context = new Context(devices, held);
  forgetClosedContexts();
  opened.add(new WeakRef(context));
  return context;
}

/**
 * The one context of this key, opened with `options` on first use, and again if it was closed or
 * failed to open. Modules that use the same key can exchange buffers.
 */
export function sharedContext(
  key: string | symbol,
  options: ContextOptions = {},
): Promise<Context> {
  return openOnce(shared, key, () => openContext(options));
}

function forgetClosedContexts(): void {
  for (const reference of opened) {
    if (reference.deref()?.closed ?? true) opened.delete(reference);
  }
}

/** The contexts that are open on this thread. */
export function openContexts(): Context[] {
  forgetClosedContexts();
  return [...opened].flatMap((reference) => reference.deref() ?? []);
}
