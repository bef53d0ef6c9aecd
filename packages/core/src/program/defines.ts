/** Turns the values of `defines` into OpenCL C. */
import { show } from '../checks.js';
import type { DeviceInfo } from '../device/info.js';
import { vendorOf } from '../device/vendor.js';
import { ArgumentError } from '../errors.js';

function spellNumber(value: number): string {
  if (Number.isNaN(value)) return 'NAN';
  const magnitude = Math.abs(value);
  // Digits alone would be an integer literal that no type holds.
  const digits = magnitude >= 2 ** 63 ? magnitude.toExponential() : String(magnitude);
  return (value < 0 ? '-' : '') + (magnitude === Infinity ? 'INFINITY' : digits);
}

function spellBigint(value: bigint): string {
  // Its digits alone are too large for a long.
  if (value === -(2n ** 63n)) return 'LONG_MIN';
  return value >= 2n ** 63n ? `${value}UL` : String(value);
}

function spellDefine(name: string, value: unknown): string {
  if (!/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/.test(name) || name.includes('\n')) {
    throw new ArgumentError(`${show(name)} is not a name that a macro can have.`);
  }
  if (typeof value === 'number') return spellNumber(value);
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value === 'bigint') return spellBigint(value);
  if (typeof value === 'string' && !/[\r\n]|\\\s*$/.test(value)) return value;
  throw new ArgumentError(
    `The define ${name} must be a number, a boolean or one line of text, not ${show(value)}.`,
  );
}

/** A vendor's macro is defined only where it is true of every device. */
function vendorDefines(devices: readonly DeviceInfo[]): [string, string][] {
  const vendors = [...new Set(devices.map(vendorOf))];
  return vendors.length === 1 ? [[`DEVICE_VENDOR_${vendors[0]}`, '1']] : [];
}

/** Each macro's replacement text, the vendor's among them. The last of a name counts. */
export function spellDefines(
  defines: readonly (readonly [name: string, value: unknown])[],
  devices: readonly DeviceInfo[],
): Record<string, string> {
  const spelled = defines
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, spellDefine(name, value)]);
  return Object.fromEntries([...vendorDefines(devices), ...spelled]);
}
