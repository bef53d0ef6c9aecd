/** What holds a streamed grid's chunks between their visits. Sizes and places are in home order. */
import type { Command, DeviceBuffer, Queue } from '@halocline/core';
import type { MemoryGrid } from '@halocline/grid';
import type { FieldType } from '../../ir/model.js';
import type { Vector } from '../../ir/space.js';

/** A box of cells that is both in a chunk and in a staging buffer. */
export interface Piece<Room> {
  readonly room: Room;
  readonly size: Vector;
  readonly inRoom: Vector;
  readonly inBuffer: Vector;
}

/** Cells on their way between some chunks and a buffer that holds a box of `size` with no gaps. */
export interface Transfer<Room> {
  readonly buffer: DeviceBuffer;
  readonly type: FieldType;
  readonly size: Vector;
  readonly pieces: readonly Piece<Room>[];
  readonly queue: Queue;
  readonly waitFor: readonly Command<unknown>[];
}

/** A transfer's last command, in an object so that a promise does not wait for it. */
export interface Queued {
  readonly last: Command<unknown>;
}

/** A room holds one chunk of one field, as a grid of the largest chunk's size. */
export interface Medium<Room extends MemoryGrid = MemoryGrid> {
  allocate(type: FieldType, count: number): Promise<Room[]>;
  /** Resolves once the upload is queued. The rooms may be reused by a download that waits for it. */
  upload(transfer: Transfer<Room>): Promise<Queued>;
  /** Resolves once the download is queued. The cells are in their rooms when it has `landed`. */
  download(transfer: Transfer<Room>): Promise<Queued & { readonly landed: PromiseLike<unknown> }>;
  close(): Promise<void>;
}
