import type { Device } from '@halocline/core';

/**
 * How work is cut up on a device. A work-group takes a tile of elements. Its work-items take rows of
 * quads, which are four neighbouring elements, and its teams exchange values by shuffles.
 */
export interface Tuning {
  /** A CPU driver runs plain loops best, so there a tile is one work-item's. */
  readonly isSerial: boolean;
  /** Work-items in a work-group: a power of two, up to 256. */
  readonly group: number;
  /** Work-items in a team: a subgroup or a part of one, or 1 on a device without shuffles. */
  readonly team: number;
  /** Whether a work-group may wait for one that started before it. */
  readonly mayWait: boolean;
  /** Whether a buffer's last quad can be accessed whole, where the buffer ends within it. */
  readonly hasPaddedBuffers: boolean;
  /** Bytes of local memory to use at most. */
  readonly localBytes: number;
  /** Bytes of a kernel's argument at most. */
  readonly bindingBytes: number;
  /** Rows of a tile, for elements of up to 4 bytes. */
  readonly rows: Readonly<
    Record<'map' | 'random' | 'reduce' | 'scan' | 'histogram' | 'sortKeys' | 'sortPairs', number>
  >;
  /** The most tiles that a work-group sorts. With one, groups that run together fill cache lines together. */
  readonly sortTiles: number;
}

const GPU_ROWS = {
  map: 2,
  random: 4,
  reduce: 8,
  scan: 8,
  histogram: 32,
  sortKeys: 16,
  sortPairs: 16,
};

/** A software driver compiles long kernels slowly, and cuts loops short after 65,535 rounds in all. */
const SOFTWARE_ROWS = {
  map: 1,
  random: 1,
  reduce: 2,
  scan: 2,
  histogram: 16,
  sortKeys: 4,
  sortPairs: 4,
};

const SERIAL_ROWS = {
  map: 1024,
  random: 1024,
  reduce: 1024,
  scan: 512,
  histogram: 16384,
  sortKeys: 65536,
  sortPairs: 65536,
};

function tune(device: Device): Tuning {
  const { type, backend, limits, capabilities, subgroupSize = 1 } = device;
  const isWebGpu = backend === 'webgpu';
  const isNvidia = type === 'gpu' && /nvidia/i.test(device.vendor);
  const isSerial = type === 'cpu' && !isWebGpu;
  const largest = Math.min(
    type === 'cpu' ? 64 : 256,
    limits.maxWorkGroupSize,
    limits.maxWorkItemSizes[0],
  );
  const group = isSerial ? 1 : 2 ** Math.floor(Math.log2(largest));
  const hasTeams = capabilities.subgroupShuffle && subgroupSize >= 8 && subgroupSize <= group;
  const team = hasTeams ? Math.min(subgroupSize, 32) : 1;
  const gpuRows = isNvidia && !isWebGpu ? { ...GPU_ROWS, sortKeys: 24 } : GPU_ROWS;
  return {
    isSerial,
    group,
    team,
    // NVIDIA's GPUs keep running every work-group that has started.
    mayWait: isNvidia && hasTeams && group === 256,
    hasPaddedBuffers: isWebGpu,
    localBytes: Math.min(limits.localMemory, 48 * 1024) - 256,
    bindingBytes: limits.maxBinding,
    rows: isSerial ? SERIAL_ROWS : type === 'cpu' ? SOFTWARE_ROWS : gpuRows,
    sortTiles: type === 'cpu' ? 8 : 1,
  };
}

const tunings = new WeakMap<Device, Tuning>();

export function tuningFor(device: Device): Tuning {
  if (!tunings.has(device)) tunings.set(device, tune(device));
  return tunings.get(device)!;
}
