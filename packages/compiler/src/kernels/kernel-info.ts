import type { Span } from '../source/source.js';
import type { AddressSpace, ImageAccess, Type } from '../types/types.js';

/** What a host needs to know to launch a kernel. */
export interface KernelInfo {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  readonly parameters: readonly ParameterInfo[];
  /** From `reqd_work_group_size`. */
  readonly requiredWorkGroupSize: readonly [number, number, number] | undefined;
  /** From `work_group_size_hint`. */
  readonly workGroupSizeHint: readonly [number, number, number] | undefined;
}

/** One parameter of a kernel, with macros and typedefs resolved. */
export interface ParameterInfo {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  /** A `buffer` is a global or constant pointer; a `local` pointer takes a size at launch. */
  readonly kind: 'buffer' | 'local' | 'value' | 'image' | 'sampler';
  /** With sizes, alignments and members' offsets. A pointer's `target` is its element. */
  readonly type: Type;
  /** As `clGetKernelArgInfo` spells it, without qualifiers: `float4*`, `uint`, `image2d_t`. */
  readonly typeName: string;
  /** What a pointer points into; `global` for an image, and else `private`. */
  readonly addressSpace: AddressSpace;
  /** Set for images only. */
  readonly access: ImageAccess | undefined;
  /** Whether a pointer's target is `const` or `constant`. */
  readonly isConst: boolean;
  readonly isRestrict: boolean;
  readonly isVolatile: boolean;
  /** False only where it is certain that the kernel never writes through this parameter. */
  readonly mayWrite: boolean;
}
