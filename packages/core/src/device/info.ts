/** What kind of processor a device is. A software rasteriser counts as a `cpu`. */
export type DeviceType = 'gpu' | 'accelerator' | 'cpu' | 'other';

/** A version of OpenCL or of OpenCL C. */
export interface Version {
  readonly major: number;
  readonly minor: number;
}

/** The driver that offers a device. */
export interface PlatformInfo {
  readonly name: string;
  readonly vendor: string;
  readonly version: string;
}

/** The real differences between devices. All else works the same everywhere. */
export interface Capabilities {
  /** Kernels can use `double`. */
  readonly fp64: boolean;
  /** Kernels can compute with `half`. Storing halves with `vstore_half` needs no capability. */
  readonly fp16: boolean;
  /** Images and samplers. */
  readonly images: boolean;
  /** `context.pinned` gives page-locked memory. Without it, it gives an ordinary array. */
  readonly pinnedMemory: boolean;
  /** `context.wrap` can lay a buffer over the caller's own array. */
  readonly hostMemory: boolean;
  /** The build option `correctlyRoundedDivideSqrt` has an effect. */
  readonly correctlyRoundedDivideSqrt: boolean;
  /**
   * Kernels can call `sub_group_shuffle`, `sub_group_shuffle_up`, `sub_group_shuffle_down`,
   * `sub_group_shuffle_xor`, `get_sub_group_local_id` and `get_sub_group_size`.
   */
  readonly subgroupShuffle: boolean;
  /** Programs can be saved as binaries and loaded again. */
  readonly binaries: boolean;
  /** A queue with `profiling` reports the device's own timings. */
  readonly timings: boolean;
  /** Devices, contexts, queues, memory, programs and kernels have a `handle`. */
  readonly nativeHandles: boolean;
  /** One context can hold this device together with others of its platform. */
  readonly multiDevice: boolean;
}

/** Sizes that a device cannot exceed. Memory is in bytes. */
export interface DeviceLimits {
  /** The largest buffer. */
  readonly maxAllocation: number;
  /** The largest buffer or sub-buffer that can be a kernel's argument. */
  readonly maxBinding: number;
  /** The most buffers that one kernel can take. */
  readonly maxBufferArguments: number;
  /** Local memory for each work-group. */
  readonly localMemory: number;
  /** The most work-items in a work-group. */
  readonly maxWorkGroupSize: number;
  /** The most work-items in a work-group along x, y and z. */
  readonly maxWorkItemSizes: readonly [number, number, number];
  /** A sub-buffer starts at a multiple of this many bytes. */
  readonly subBufferAlignment: number;
  /** The largest width and height of a 2-D image; zeros without images. */
  readonly maxImage2d: readonly [number, number];
  /** The largest width, height and depth of a 3-D image; zeros without images. */
  readonly maxImage3d: readonly [number, number, number];
}

/** What a backend says about a device: plain data that `JSON.stringify` can write. */
export interface DeviceInfo {
  readonly name: string;
  readonly vendor: string;
  readonly type: DeviceType;
  readonly platform: PlatformInfo;
  readonly driverVersion: string;
  /** The OpenCL version that the device implements, or that its backend imitates. */
  readonly version: Version;
  /** The version of OpenCL C that its kernels are written in. */
  readonly languageVersion: Version;
  /** OpenCL extensions. Each is also a macro in the device's kernels. */
  readonly extensions: readonly string[];
  /** Cores or multiprocessors; an estimate where the driver does not say. */
  readonly computeUnits: number;
  /** Bytes of global memory; an estimate where the driver does not say. */
  readonly memory: number;
  /** Bytes of cache in front of global memory, or 0 if unknown. */
  readonly cacheSize: number;
  /** Whether the device works in the host's own memory, as a CPU or an integrated GPU does. */
  readonly unifiedMemory: boolean;
  /** Work-items in a subgroup, if every kernel on the device has the same number. */
  readonly subgroupSize?: number;
  /** Set where `prefetch` in a kernel is known to do nothing. */
  readonly ignoresPrefetch?: boolean;
  /** Set where kernels have `async_item_copy`, `async_item_commit`, `async_item_wait` and `async_item_barrier`. */
  readonly hasAsyncCopies?: boolean;
  /** Set where the arrays that a kernel declares may outgrow `limits.localMemory`: the most bytes. */
  readonly mostLocalArrays?: number;
  readonly limits: DeviceLimits;
  readonly capabilities: Capabilities;
}
