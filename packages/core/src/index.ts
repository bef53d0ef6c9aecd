export { localMemory, type LocalMemory } from './arguments/local-memory.js';
export type * from './arguments/types.js';
export { cacheDirectory } from './cache/directory.js';
export type { Range } from './checks.js';
export type { Context } from './context/context.js';
export { openContext, sharedContext, type ContextOptions } from './context/open.js';
export type { Resource } from './context/resource.js';
export type { Device } from './device/device.js';
export type * from './device/info.js';
export { listDevices, listPlatforms, type ListOptions, type Platform } from './device/list.js';
export { findDevices, type DeviceCriteria, type DeviceFilter } from './device/select.js';
export * from './errors.js';
export type { Counter } from './kernel/turns.js';
export type { WorkRange, WorkSize } from './kernel/geometry.js';
export type {
  Arguments,
  Kernel,
  KernelLimits,
  LaunchOptions,
  RepeatOptions,
} from './kernel/kernel.js';
export { KernelManager } from './kernel/manager.js';
export type { TuneOptions, TuneResult, TuneTrial } from './kernel/tune.js';
export type { AccessOptions } from './memory/access.js';
export type { BufferOptions } from './memory/allocate.js';
export type { CopyOptions, DeviceBuffer, ReadOptions, WriteOptions } from './memory/buffer.js';
export type { DeviceImage, ImageOptions, ImageRegion, Pixels } from './memory/image.js';
export type { ChannelOrder, ChannelType, ImageFormat, PixelArrays } from './memory/image-format.js';
export type { Mirror, MirroredArray, MirroredImage, MirrorLoan } from './memory/mirror.js';
export type { PinnedArray } from './memory/pinned.js';
export type { Region, RegionPlace } from './memory/region.js';
export type { Sampler } from './memory/sampler.js';
export { scalarArrays } from './memory/typed-array.js';
export type { ElementOf, SameKind, TypedArray, TypedArrayType } from './memory/typed-array.js';
export { declareKernels } from './program/declarations.js';
export { Library } from './program/library.js';
export type { AnyKernels, KernelTypes, Program } from './program/program.js';
export type { BuildOptions, ProgramSource, Source } from './program/request.js';
export type * from './program/signature.js';
export type { Command, CommandOptions, Timings } from './queue/command.js';
export type { Queue, QueueOptions } from './queue/queue.js';

// For those who write a backend.
export type * from './backend/backend.js';
export type * from './backend/memory.js';
export type * from './backend/program.js';
export type * from './backend/queue.js';
export { pixelLayoutOf, type PixelLayout } from './memory/image-format.js';
export { signaturesOf } from './program/describe.js';
export { parseRequest } from './program/front-end.js';
