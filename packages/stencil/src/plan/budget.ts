/** How much memory a run may use, and where. */
import type { DeviceInfo } from '@halocline/core';
import type { Model } from '../ir/model.js';
import { volumeOf } from '../ir/region.js';
import { perAxis, type Vector } from '../ir/space.js';
import { fusionOf, handWrittenOf } from './fusion.js';
import { MAX_BLOCK_CELLS } from './layout.js';

/** What the machine and the user allow, in bytes. */
export interface Limits {
  readonly device: number;
  readonly host: number;
  /** The folder for a grid that host memory cannot hold. Only such a grid asks what is free there. */
  readonly scratch: { readonly name: string; free(): number };
}

export interface Budget extends Limits {
  /** The largest buffer that a kernel can take. */
  readonly buffer: number;
  /** The device's buffers lie in host memory, and so count against both limits. */
  readonly shared: boolean;
}

/** Of the memory that a machine reports, the rest is left to drivers and other programs. */
export const USABLE_SHARE = 0.9;

export function budgetOf(device: DeviceInfo, limits: Limits): Budget {
  return {
    ...limits,
    device: Math.min(limits.device, USABLE_SHARE * device.memory),
    buffer: Math.min(device.limits.maxAllocation, device.limits.maxBinding),
    shared: device.unifiedMemory,
  };
}

/** What the device's buffers may take while the host holds `hostBytes` of its own. */
export function deviceRoom(budget: Budget, hostBytes = 0): number {
  if (hostBytes > budget.host) return 0;
  return budget.shared ? Math.min(budget.device, budget.host - hostBytes) : budget.device;
}

/** What is left when some bytes of the device are set aside. */
export function budgetWithout(budget: Budget, bytes: number): Budget {
  const { device, host, shared } = budget;
  return { ...budget, device: device - bytes, host: shared ? host - bytes : host };
}

export function mostCellsInBuffer(model: Model, budget: Budget): number {
  return Math.min(MAX_BLOCK_CELLS, budget.buffer / fusionOf(model).storage.widest);
}

/** A hand-written kernel works between two buffers of its own, each of a chunk with its halo. */
export const HAND_WRITTEN_BYTES = 2 * Float32Array.BYTES_PER_ELEMENT;

export function handWrittenCells(model: Model, chunk: Vector): number {
  const halo = handWrittenOf(model)?.halo;
  return halo === undefined ? 0 : volumeOf(perAxis((axis) => chunk[axis] + 2 * halo));
}
