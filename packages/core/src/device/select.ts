import { checkChoice, checkOptions, show } from '../checks.js';
import { DeviceNotFoundError, NoDriverError } from '../errors.js';
import type { Device } from './device.js';
import type { DeviceType } from './info.js';
import { deviceTypes, surveyDevices, type ListOptions } from './list.js';
import { vendorOf } from './vendor.js';

/** What a device must be. A text matches any part of the device's own, in either case. */
export interface DeviceCriteria {
  readonly type?: DeviceType;
  readonly backend?: string;
  readonly platform?: string;
  readonly vendor?: string;
  readonly name?: string;
  /** The place among the devices that meet the other criteria, best first. */
  readonly index?: number;
}

/**
 * Criteria, an index, or terms joined by colons, such as `'opencl:gpu'` or `'nvidia:1'`. A term is
 * a type, a backend, an index, or a part of the platform, vendor or name.
 */
export type DeviceFilter = DeviceCriteria | string | number;

const criteriaNames = ['type', 'backend', 'platform', 'vendor', 'name', 'index'];

function contains(text: string, part: string | undefined): boolean {
  return part === undefined || text.toLowerCase().includes(String(part).trim().toLowerCase());
}

function meets(device: Device, { type, backend, platform, vendor, name }: DeviceCriteria): boolean {
  return (
    contains(device.type, type) &&
    contains(device.backend, backend) &&
    contains(device.platform.name, platform) &&
    (contains(device.vendor, vendor) || contains(vendorOf(device), vendor)) &&
    contains(device.name, name)
  );
}

function filterByTerm(devices: readonly Device[], term: string): Device[] {
  if (deviceTypes.includes(term as DeviceType)) return devices.filter(({ type }) => type === term);
  const ofBackend = devices.filter(({ backend }) => backend === term);
  if (ofBackend.length > 0) return ofBackend;
  return devices.filter((device) =>
    [{ platform: term }, { vendor: term }, { name: term }].some((one) => meets(device, one)),
  );
}

function pick(devices: Device[], index: number | undefined): Device[] {
  if (index === undefined) return devices;
  return devices[index] ? [devices[index]] : [];
}

function filterDevices(devices: Device[], filter: DeviceFilter): Device[] {
  if (typeof filter === 'number') return pick(devices, filter);
  if (typeof filter !== 'string') {
    checkOptions(filter, 'A device filter', criteriaNames);
    if (filter.type !== undefined) checkChoice(filter.type, "A device's type", deviceTypes);
    const matches = devices.filter((device) => meets(device, filter));
    return pick(matches, filter.index);
  }
  const terms = filter.split(':').map((term) => term.trim().toLowerCase());
  const isIndex = (term: string): boolean => /^\d{1,2}$/.test(term);
  const matches = terms.filter((term) => !isIndex(term)).reduce(filterByTerm, devices);
  const index = terms.find(isIndex);
  return pick(matches, index === undefined ? undefined : Number(index));
}

function describe({ index, name, type, backend, platform, vendor }: Device): string {
  return `${index}: ${name} (${type}, ${backend}, platform ${platform.name}, vendor ${vendor})`;
}

/**
 * The devices that match a filter, best first, and at least one.
 *
 * @throws NoDriverError if there is no device at all, saying what to install.
 * @throws DeviceNotFoundError if none matches, listing those that there are.
 */
export async function findDevices(
  options: ListOptions & { readonly device?: DeviceFilter },
): Promise<[Device, ...Device[]]> {
  checkOptions(options ?? {}, 'findDevices', ['backends', 'device']);
  const { devices, problems } = await surveyDevices(options);
  if (devices.length === 0) {
    throw new NoDriverError(['No compute device was found.', ...problems].join('\n  '));
  }
  const [best, ...others] = filterDevices(devices, options.device ?? {});
  if (best) return [best, ...others];
  const heading = `No device matches ${show(options.device)}. These are the devices:`;
  throw new DeviceNotFoundError([heading, ...devices.map(describe), ...problems].join('\n  '));
}
