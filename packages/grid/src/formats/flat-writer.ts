import { createWriteStream } from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { cellCount } from '../model/box.js';
import { bytesPerCell } from '../model/element-type.js';
import {
  type ByteStore,
  closingOnFailure,
  requireSpace,
  scratchBytes,
  streamOf,
  writableBytes,
} from '../storage/bytes.js';
import { flatGrid } from '../storage/flat-grid.js';
import { onFile } from '../storage/system-errors.js';
import type { ArraySink, WriteRequest } from './format.js';

/** What a format puts around the cells. */
export interface Frame {
  readonly header?: Uint8Array;
  readonly trailer?: Uint8Array;
}

export function cellBytesOf({ shape, type }: WriteRequest): number {
  return cellCount(shape) * bytesPerCell(type);
}

/** Writes a file that is a header, all cells in order, and a trailer. */
export async function createFlat(request: WriteRequest, frame: Frame): Promise<ArraySink> {
  const { name, path, joining } = request;
  const size = framedSize(request, frame);
  if (!joining) await requireSpace(dirname(path), name, size);
  return framedSink(await writableBytes(path, name, size), request, frame);
}

/** Writes a flat file to a scratch file, and packs that into the output at the end. */
export async function createPacked(
  request: WriteRequest,
  frame: Frame,
  pack: (bytes: Readable, size: number) => NodeJS.ReadableStream,
): Promise<ArraySink> {
  const { name, path } = request;
  const store = await scratchBytes(dirname(path), name, framedSize(request, frame));
  const finish = (): Promise<void> =>
    pipeline(
      pack(Readable.from(streamOf(store), { objectMode: false }), store.size),
      createWriteStream(path),
    );
  return {
    ...(await framedSink(store, request, frame)),
    finish: () => onFile('write', name, finish),
  };
}

function framedSize(request: WriteRequest, { header, trailer }: Frame): number {
  return (header?.length ?? 0) + cellBytesOf(request) + (trailer?.length ?? 0);
}

function framedSink(store: ByteStore, request: WriteRequest, frame: Frame): Promise<ArraySink> {
  const { header = new Uint8Array(), trailer = new Uint8Array() } = frame;
  return closingOnFailure(store, async () => {
    if (!request.joining) {
      await store.write([
        { position: 0, bytes: header },
        { position: store.size - trailer.length, bytes: trailer },
      ]);
    }
    const array = {
      start: header.length,
      shape: request.shape,
      encoding: { stored: request.type },
    };
    return { grid: flatGrid(store, array), close: store.close };
  });
}
