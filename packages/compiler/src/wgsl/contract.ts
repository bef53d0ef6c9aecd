/** What a WebGPU device offers beyond core WGSL. Everything is off unless stated. */
export interface WgslFeatures {
  /** The device has the `subgroups` feature. */
  readonly subgroups?: boolean;
  /** How many bytes `setImmediates` takes. A larger launch block goes in a uniform buffer. */
  readonly immediateBytes?: number;
  /**
   * The device accepts `chromium_disable_uniformity_analysis`. Without it, WGSL rejects a barrier
   * that it cannot prove every work-item reaches.
   */
  readonly uncheckedBarriers?: boolean;
  /** The device's `fma` rounds twice, so OpenCL's is computed exactly, and slowly, instead. */
  readonly unfusedFma?: boolean;
  /** WGSL's `exp2` is within 2 ulp on this device, so that `exp` can be built on it. */
  readonly accurateExp2?: boolean;
  /** WGSL's packing of halves rounds to nearest even, and keeps subnormals and infinities. */
  readonly exactHalves?: boolean;
  /** The kernel meets no NaN or infinity, so the driver may fold `a - a` and `a * 0`. */
  readonly finiteMath?: boolean;
}

/** What one translation of a kernel is specialised for. Parameters are named by position. */
export interface WgslOptions {
  readonly features?: WgslFeatures;
  /**
   * Groups of buffer parameters that lie in one `GPUBuffer`. A group shares one binding, and each
   * of its members gets a `bufferOffset` word. A group of one serves a sub-buffer that does not
   * start where a binding may.
   */
  readonly aliases?: readonly (readonly number[])[];
  /** Buffer parameters that are passed a null pointer. They get no binding. */
  readonly nullBuffers?: readonly number[];
}

/** One entry of bind group 0. Whatever the kernel never touches has none. */
export type WgslBinding =
  | {
      /** A storage buffer that holds a buffer, or an image behind its header. */
      readonly kind: 'memory';
      readonly binding: number;
      /** One parameter, or a group of `aliases`. */
      readonly parameters: readonly number[];
      readonly access: 'read' | 'read_write';
      /** The size of one array element, 16 at most. The kernel sees whole elements only. */
      readonly elementBytes: number;
    }
  /** A uniform buffer that holds the launch block. */
  | { readonly kind: 'launch'; readonly binding: number }
  /** A writable storage buffer of 4 KiB for 64-bit atomics. Zero it once; it may be shared. */
  | { readonly kind: 'locks'; readonly binding: number }
  /** A writable storage buffer whose first word is 0 before the launch. */
  | { readonly kind: 'printf'; readonly binding: number };

/** A number that describes a dispatch along one axis. */
export type LaunchQuantity =
  /** The launch's global size; 1 on an unused axis. */
  | 'globalSize'
  /** The launch's global offset. */
  | 'globalOffset'
  /** The work-groups of the whole launch, however it is split. */
  | 'groupCount'
  /** The work-groups that come before this dispatch; 0 unless the launch is split. */
  | 'firstGroup'
  /** `globalOffset + firstGroup * localSize`. */
  | 'firstItem'
  /** `globalSize - firstGroup * localSize`. */
  | 'itemsLeft';

/** The meaning of one 32-bit word of the launch block. */
export type LaunchWord =
  /**
   * Bytes `4 * word` to `4 * word + 3` of a scalar, vector or struct in OpenCL's layout, padded
   * with anything. A sampler is one word: its `CLK_` flags.
   */
  | { readonly kind: 'argument'; readonly parameter: number; readonly word: number }
  /** Bytes from the start of the binding to the parameter's data: a multiple of `elementBytes`. */
  | { readonly kind: 'bufferOffset'; readonly parameter: number }
  | { readonly kind: 'geometry'; readonly quantity: LaunchQuantity; readonly axis: 0 | 1 | 2 }
  | { readonly kind: 'dimensions' };

/** An `override` constant that the pipeline must set. */
export type WgslOverride =
  | { readonly kind: 'localSize'; readonly name: string; readonly axis: 0 | 1 | 2 }
  | {
      /** The length of a `local` argument: its bytes over `elementBytes`, rounded up, at least 1. */
      readonly kind: 'localLength';
      readonly name: string;
      readonly parameter: number;
      readonly elementBytes: number;
    };

/** One argument of a `printf` call, as it lies in the print buffer. */
export interface PrintfArgument {
  readonly kind: 'signed' | 'unsigned' | 'float' | 'pointer';
  /** 1 for a scalar. */
  readonly lanes: number;
  readonly wordsPerLane: 1 | 2;
}

/** What is needed to turn a kernel's print buffer into text. */
export interface PrintfTable {
  readonly calls: readonly {
    readonly format: string;
    readonly arguments: readonly PrintfArgument[];
  }[];
  /** The strings that `%s` may meet, by the high word of their address. */
  readonly strings: Readonly<Record<number, string>>;
}

/** One kernel as a WGSL module, with all that is needed to launch it. */
export interface WgslKernel {
  readonly code: string;
  readonly entryPoint: string;
  readonly bindings: readonly WgslBinding[];
  /** The launch block: word `i` lies at byte `4 * i`. */
  readonly launchWords: readonly LaunchWord[];
  /** Whether the launch block goes to `setImmediates`, or to the `launch` binding. */
  readonly launchBlock: 'none' | 'immediate' | 'uniform';
  readonly overrides: readonly WgslOverride[];
  /** From `reqd_work_group_size`. Such a kernel has no `localSize` overrides. */
  readonly requiredLocalSize?: readonly [number, number, number];
  /**
   * The kernel cannot tell how it is cut into work-groups, and its surplus work-items return at
   * once: any local size will do, with the number of groups rounded up.
   */
  readonly allowsPartialGroups: boolean;
  /**
   * The kernel may tell whether two buffer arguments overlap. All that lie in one `GPUBuffer` must
   * then be `aliases`, even those that it only reads or never touches.
   */
  readonly seesAddresses: boolean;
  /** Work-group memory of fixed size, in bytes. */
  readonly localMemoryBytes: number;
  /** Present if the kernel calls `printf`. */
  readonly printf?: PrintfTable;
}
