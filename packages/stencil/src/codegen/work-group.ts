import type { Device, DeviceInfo, DeviceLimits, Kernel } from '@halocline/core';
import { perAxis, roundUp, type Vector } from '../ir/space.js';

export type GroupLimits = Pick<DeviceLimits, 'maxWorkGroupSize' | 'maxWorkItemSizes'>;

/** A software driver that runs work-items as lanes of a subgroup has a GPU's rules at a CPU's speed. */
export const imitatesGpu = (device: DeviceInfo): boolean =>
  device.type === 'cpu' && device.subgroupSize !== undefined;

/** A kernel's own limit may be below its device's. */
export function groupLimitsOf(kernel: Kernel, device: Device): GroupLimits {
  const { maxWorkGroupSize, maxWorkItemSizes } = device.limits;
  const own = kernel.info(device).maxWorkGroupSize;
  return { maxWorkGroupSize: Math.min(own, maxWorkGroupSize), maxWorkItemSizes };
}

/** As much of a work-group as the limits allow, in powers of two, x first. */
export function fitGroup(wanted: Vector, limits: GroupLimits): Vector {
  let room = limits.maxWorkGroupSize;
  return perAxis((axis) => {
    const most = Math.min(wanted[axis], limits.maxWorkItemSizes[axis], room);
    const extent = 2 ** Math.floor(Math.log2(most));
    room /= extent;
    return extent;
  });
}

/** A work-item for each cell of a box, for a kernel that guards its accesses and takes any group. */
export function coverBox(
  size: Vector,
  wanted: Vector,
  limits: GroupLimits,
): { global: Vector; local: Vector } {
  const local = fitGroup(wanted, limits);
  return { global: perAxis((axis) => roundUp(size[axis], local[axis])), local };
}
