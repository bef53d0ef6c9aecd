import type { PlatformInfo } from '@halocline/core';

/** Where a driver departs from the specification, or goes beyond what it declares. */
export interface Quirks {
  /** A non-blocking transfer from or to ordinary memory blocks until the device has done it. */
  readonly pageableTransfersBlock: boolean;
  /** A fill counts patterns from the buffer's start in an `int`, and is safe only up to this. */
  readonly fillLimit: number;
  /** A rectangle is refused unless its last slice, at its full pitch, lies in the buffer too. */
  readonly rectsNeedWholePitches: boolean;
  /** A sub-buffer that a kernel fills, and that is then released, can cost most of a second per GiB. */
  readonly subBuffersAreDear: boolean;
  /** It declares no subgroups, but kernels can reach the warp's shuffles by inline PTX. */
  readonly hasInlinePtx: boolean;
  /** `tanh` of a large float is one unit in the last place below 1. */
  readonly tanhStopsShortOfOne: boolean;
  /** Its CPU devices compute in the very memory that a buffer is laid over, at no cost. */
  readonly computesInHostMemory: boolean;
  /** Bytes that it may add to a kernel's local memory, without counting them at launch. */
  readonly localMemorySlack: number;
}

export function quirksOf(platform: PlatformInfo): Quirks {
  const isNvidia = platform.name === 'NVIDIA CUDA';
  const isPocl = platform.name === 'Portable Computing Language';
  return {
    pageableTransfersBlock: isNvidia,
    fillLimit: isNvidia ? 2 ** 30 : Infinity,
    rectsNeedWholePitches: isNvidia,
    subBuffersAreDear: isNvidia,
    hasInlinePtx: isNvidia,
    localMemorySlack: isNvidia ? 32 : 0,
    tanhStopsShortOfOne: isPocl,
    computesInHostMemory: isPocl,
  };
}
