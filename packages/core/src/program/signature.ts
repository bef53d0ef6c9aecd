/** The scalar types of OpenCL C that can cross between host and device. */
export type ScalarName =
  | 'char'
  | 'uchar'
  | 'short'
  | 'ushort'
  | 'int'
  | 'uint'
  | 'long'
  | 'ulong'
  | 'half'
  | 'float'
  | 'double';

/** A member of a struct or union, `offset` bytes from its start. */
export interface FieldLayout {
  readonly name: string;
  readonly offset: number;
  readonly type: ValueType;
}

/** A type with its typedefs resolved, and all that is needed to lay a value of it out in bytes. */
export type ValueType =
  | { readonly kind: 'scalar'; readonly scalar: ScalarName }
  | { readonly kind: 'vector'; readonly scalar: ScalarName; readonly width: number }
  | { readonly kind: 'array'; readonly element: ValueType; readonly length: number }
  | {
      readonly kind: 'struct' | 'union';
      readonly size: number;
      readonly fields: readonly FieldLayout[];
    }
  /** `void`, an image, a sampler, or a type that only the driver understands. */
  | { readonly kind: 'opaque' };

/** One parameter of a kernel. */
export interface KernelParameter {
  readonly name: string;
  /** What it takes. Every pointer is a `buffer`; one to `local` memory takes only a size. */
  readonly kind: 'buffer' | 'value' | 'image' | 'sampler';
  /** The type without qualifiers, such as `float4*`, `uint` or `image2d_t`. */
  readonly typeName: string;
  /** The value's type, or the type that a pointer points to. */
  readonly type: ValueType;
  readonly addressSpace: 'global' | 'constant' | 'local' | 'private';
  /** What the kernel may do with the argument. */
  readonly access: 'read' | 'write' | 'read-write';
}

/** A kernel's name and parameters: plain data that `JSON.stringify` can write. */
export interface KernelSignature {
  readonly name: string;
  readonly parameters: readonly KernelParameter[];
  /** The kernel's `reqd_work_group_size`, if it has one. */
  readonly requiredWorkGroupSize?: readonly [number, number, number];
}
