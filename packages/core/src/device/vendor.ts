import type { DeviceInfo } from './info.js';

const vendorPatterns: Readonly<Record<Exclude<Vendor, 'OTHER'>, RegExp>> = {
  NVIDIA: /nvidia/i,
  AMD: /advanced micro devices|\bamd\b|authenticamd/i,
  INTEL: /intel/i,
  APPLE: /apple/i,
  ARM: /\barm\b/i,
  QUALCOMM: /qualcomm/i,
  IMAGINATION: /imagination|img-tec/i,
};

/** A vendor's short name, the same however a driver spells it. */
export type Vendor =
  'NVIDIA' | 'AMD' | 'INTEL' | 'APPLE' | 'ARM' | 'QUALCOMM' | 'IMAGINATION' | 'OTHER';

/** The name that follows `DEVICE_VENDOR_` in a device's kernels. */
export function vendorOf(device: Pick<DeviceInfo, 'vendor'>): Vendor {
  const known = Object.entries(vendorPatterns).find(([, pattern]) => pattern.test(device.vendor));
  return (known?.[0] as Vendor | undefined) ?? 'OTHER';
}
