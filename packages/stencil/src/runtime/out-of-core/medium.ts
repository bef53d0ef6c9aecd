/** What holds a streamed grid's chunks between their visits. Sizes and places are in page order. */
import type { Command, DeviceBuffer, Queue } from '@halocline/core';
import type { MemoryGrid } from '@halocline/grid';
import type { FieldType } from '../../ir/model.js';
import type { Vector } from '../../ir/space.js';

/** A box of cells that is both in a chunk and in a staging buffer. */
export interface Piece<Frame> {
  readonly frame: Frame;
  readonly size: Vector;
  readonly inFrame: Vector;
  readonly inBuffer: Vector;
}

/** Cells on their way between some chunks and a buffer that holds a box of `size` with no gaps. */
export interface Transfer<Frame> {
  readonly buffer: DeviceBuffer;
  readonly type: FieldType;
  readonly size: Vector;
  readonly pieces: readonly Piece<Frame>[];
  readonly queue: Queue;
  readonly waitFor: readonly Command<unknown>[];
}

/** A transfer's last command, in an object so that a promise does not wait for it. */
export interface Queued {
  readonly last: Command<unknown>;
}

/** A frame holds one chunk of one field, as a grid of the largest chunk's size. */
export interface Medium<Frame extends MemoryGrid = MemoryGrid> {
  allocate(type: FieldType, count: number): Promise<Frame[]>;
  /** Resolves once the upload is queued. The frames may be reused by a download that waits for it. */
  upload(transfer: Transfer<Frame>): Promise<Queued>;
  /** Resolves once the download is queued. The cells are in their frames when it has `landed`. */
  download(transfer: Transfer<Frame>): Promise<Queued & { readonly landed: PromiseLike<unknown> }>;
  close(): Promise<void>;
}
