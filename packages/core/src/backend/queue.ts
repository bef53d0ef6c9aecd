import type { BackendResource } from './backend.js';
import type { BackendBuffer, BackendImage, BackendSampler } from './memory.js';
import type { BackendKernel } from './program.js';

/** Along x, y and z. */
export type Triple = readonly [number, number, number];

/** An argument is immutable: one that is the same object as in the last launch has not changed. */
export type BackendArgument =
  /** The value in OpenCL C's layout, little-endian. */
  | { readonly kind: 'value'; readonly bytes: Uint8Array }
  | { readonly kind: 'buffer'; readonly buffer: BackendBuffer | null }
  | { readonly kind: 'local'; readonly byteLength: number }
  | { readonly kind: 'image'; readonly image: BackendImage }
  | { readonly kind: 'sampler'; readonly sampler: BackendSampler };

/** Runs exactly `global` work-items. Axes past `dimensions` have size 1 and offset 0. */
export interface LaunchCommand {
  readonly kind: 'launch';
  readonly kernel: BackendKernel;
  readonly args: readonly BackendArgument[];
  readonly dimensions: number;
  readonly global: Triple;
  readonly offset: Triple;
  /** Divides `global`. If absent, the backend chooses. */
  readonly local: Triple | undefined;
}

/** Where a block lies in linear memory, in bytes. `slicePitch` is a multiple of `rowPitch`. */
export interface Placement {
  readonly offset: number;
  readonly rowPitch: number;
  readonly slicePitch: number;
}

/** A block of bytes to move. One run of bytes has the size `[n, 1, 1]`. Nothing is aligned. */
export interface Block {
  /** Bytes in a row, rows in a slice, and slices. */
  readonly size: Triple;
  readonly from: Placement;
  readonly to: Placement;
}

/** Moves a block between a buffer and host memory, which is borrowed until the command ends. */
export interface TransferCommand {
  readonly kind: 'write' | 'read';
  readonly buffer: BackendBuffer;
  /** The block's host offset counts from the start of this view. */
  readonly host: ArrayBufferView;
  readonly block: Block;
}

/** Moves a block between buffers, or between parts of one buffer whose spans are disjoint. */
export interface CopyCommand {
  readonly kind: 'copy';
  readonly source: BackendBuffer;
  readonly target: BackendBuffer;
  readonly block: Block;
}

/** Repeats a pattern of 1, 2, 4 or 8 bytes. The offset and length are multiples of its size. */
export interface FillCommand {
  readonly kind: 'fill';
  readonly buffer: BackendBuffer;
  readonly pattern: Uint8Array;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** Moves a box of pixels between an image and packed host memory, which is borrowed. */
export interface ImageTransferCommand {
  readonly kind: 'writeImage' | 'readImage';
  readonly image: BackendImage;
  readonly host: ArrayBufferView;
  readonly origin: Triple;
  readonly size: Triple;
}

/** Moves a box of pixels between two different images of one format. */
export interface ImageCopyCommand {
  readonly kind: 'copyImage';
  readonly source: BackendImage;
  readonly target: BackendImage;
  readonly sourceOrigin: Triple;
  readonly targetOrigin: Triple;
  readonly size: Triple;
}

/** Holds later commands back until events of the context's other queues, if any, have ended. */
export interface BarrierCommand {
  readonly kind: 'barrier';
  readonly events: readonly BackendEvent[];
}

/** All that a queue can be asked to do. Commands are immutable, so a backend may keep them. */
export type BackendCommand =
  | LaunchCommand
  | TransferCommand
  | CopyCommand
  | FillCommand
  | ImageTransferCommand
  | ImageCopyCommand
  | BarrierCommand;

/** When a command ran, in nanoseconds on its device's clock. */
export interface DeviceTimes {
  readonly start: bigint;
  readonly end: bigint;
}

/** The end of one command. It is never released, so it must cost nothing once it is dropped. */
export interface BackendEvent {
  /**
   * Submits what is batched, and resolves when the command has ended, without blocking the event
   * loop. Rejects if the command failed, or an earlier one whose failure no event has reported.
   * Called at most once. On a profiling queue the result has the times, except for a barrier.
   */
  completion(): Promise<DeviceTimes | undefined>;
}

/** Runs commands in order, as far as anyone can observe. Enqueueing never waits for the device. */
export interface BackendQueue extends BackendResource {
  readonly profiling: boolean;
  /** The cheap path, for commands whose end nobody has asked about. */
  enqueue(command: BackendCommand): void;
  /** Core takes this path for host transfers, for waits, and for all on a profiling queue. */
  enqueueWithEvent(command: BackendCommand): BackendEvent;
  /** Starts what is batched. Core calls it in a microtask after each burst. It must not throw. */
  flush(): void;
}
