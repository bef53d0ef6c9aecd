import type { DeviceBuffer } from '../memory/buffer.js';
import type { DeviceImage } from '../memory/image.js';
import type { MirroredArray, MirroredImage } from '../memory/mirror.js';
import type { Sampler } from '../memory/sampler.js';
import type { TypedArray } from '../memory/typed-array.js';
import type { LocalMemory } from './local-memory.js';

/** A scalar, an array for a vector, an object for a struct, or a struct's own bytes. */
export type ValueArgument =
  | number
  | bigint
  | ArrayBufferView
  | readonly ValueArgument[]
  | { readonly [member: string]: ValueArgument };

/** What a `global` or `constant` pointer takes. */
export type BufferArgument<T extends TypedArray = TypedArray> =
  DeviceBuffer<T> | MirroredArray<T> | null;

/** What an image parameter takes. */
export type ImageArgument = DeviceImage | MirroredImage;

/** Anything that a kernel can be given. */
export type Argument = ValueArgument | BufferArgument | ImageArgument | Sampler | LocalMemory;

/** The types of one kernel's arguments, by name and by position. */
export interface ArgumentTypes {
  readonly named: object;
  readonly positional: readonly unknown[];
}

/** The arguments of a kernel whose types are not declared. They are checked as it runs. */
export interface AnyArguments extends ArgumentTypes {
  readonly named: Readonly<Record<string, Argument>>;
  readonly positional: readonly Argument[];
}
