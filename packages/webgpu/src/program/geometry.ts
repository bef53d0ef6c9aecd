import type { LaunchQuantity, WgslKernel } from '@halocline/compiler';
import {
  UnsupportedError,
  type DeviceLimits,
  type LaunchCommand,
  type Triple,
} from '@halocline/core';

const preferredGroupSize = 256;

/** Leaves room for several rows, so that a group's neighbouring reads share cache lines. */
const preferredRowLength = 64;

/** One `dispatchWorkgroups` of a launch. */
export interface Dispatch {
  readonly firstGroup: Triple;
  readonly groups: Triple;
}

/** How a launch is cut into work-groups, and those into dispatches. */
export interface Geometry {
  readonly global: Triple;
  readonly offset: Triple;
  readonly local: Triple;
  readonly groups: Triple;
}

export function geometryOf(
  { global, offset, local: chosen }: LaunchCommand,
  kernel: WgslKernel,
  limits: DeviceLimits,
): Geometry {
  const end = Math.max(...global.map((size, axis) => size + offset[axis]!));
  if (end >= 2 ** 32) {
    throw new UnsupportedError(
      `The launch reaches work-item ${end} along one axis, but WebGPU counts only to ` +
        `${2 ** 32 - 1}. Spread the work over two dimensions.`,
    );
  }
  const local = chosen ?? kernel.requiredLocalSize ?? chooseLocalSize(global, kernel, limits);
  const groups = perAxis((axis) => Math.ceil(global[axis] / local[axis]));
  return { global, offset, local, groups };
}

/** Each local size costs a pipeline, so where the kernel allows it, few are ever chosen. */
function chooseLocalSize(global: Triple, kernel: WgslKernel, limits: DeviceLimits): Triple {
  const isLine = global[1] === 1 && global[2] === 1;
  let room = Math.min(preferredGroupSize, limits.maxWorkGroupSize);
  return perAxis((axis) => {
    const rowLimit = axis === 0 && !isLine ? preferredRowLength : Infinity;
    const most = Math.min(room, rowLimit, limits.maxWorkItemSizes[axis]);
    const wanted = isLine && axis === 0 ? most : 2 ** Math.ceil(Math.log2(global[axis]));
    const size = kernel.allowsPartialGroups
      ? Math.min(most, wanted)
      : largestDivisor(global[axis], most);
    room = Math.floor(room / size);
    return size;
  });
}

function largestDivisor(value: number, most: number): number {
  let divisor = Math.min(value, most);
  while (value % divisor !== 0) divisor--;
  return divisor;
}

/** Covers the work-groups with dispatches of at most `limit` along each axis. */
export function dispatchesOf({ groups }: Geometry, limit: number): Dispatch[] {
  const dispatches: Dispatch[] = [];
  for (let z = 0; z < groups[2]; z += limit) {
    for (let y = 0; y < groups[1]; y += limit) {
      for (let x = 0; x < groups[0]; x += limit) {
        const firstGroup: Triple = [x, y, z];
        const count = perAxis((axis) => Math.min(limit, groups[axis] - firstGroup[axis]));
        dispatches.push({ firstGroup, groups: count });
      }
    }
  }
  return dispatches;
}

/** The value of one of the numbers through which a kernel learns its place. */
export function measure(
  quantity: LaunchQuantity,
  axis: 0 | 1 | 2,
  geometry: Geometry,
  { firstGroup }: Dispatch,
): number {
  const itemsBefore = firstGroup[axis] * geometry.local[axis];
  switch (quantity) {
    case 'globalSize':
      return geometry.global[axis];
    case 'globalOffset':
      return geometry.offset[axis];
    case 'groupCount':
      return geometry.groups[axis];
    case 'firstGroup':
      return firstGroup[axis];
    case 'firstItem':
      return geometry.offset[axis] + itemsBefore;
    case 'itemsLeft':
      return geometry.global[axis] - itemsBefore;
  }
}

function perAxis(value: (axis: 0 | 1 | 2) => number): Triple {
  return [value(0), value(1), value(2)];
}
