import { randomUUID } from 'node:crypto';
import { readSync, writeSync } from 'node:fs';
import { constants, type FileHandle, open, statfs, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { cutOff, formatBytes, GridInputError, GridStorageError } from '../model/errors.js';
import { onFile } from './system-errors.js';

/** Bytes in memory, and their place in a store. */
export interface Span {
  readonly position: number;
  readonly bytes: Uint8Array;
}

/** Bytes that are read and written at any position: a file, or what stands in for one. */
export interface ByteStore {
  /** How messages refer to the store. */
  readonly name: string;
  readonly size: number;
  read(spans: readonly Span[]): Promise<void>;
  write(spans: readonly Span[]): Promise<void>;
  close(): Promise<void>;
}

/** Below this, the trip to Node's thread pool costs more than the system call. */
const BLOCKING_BYTES = 2 ** 17;
/** The most that one call moves, so that several threads share a large span. */
const CALL_BYTES = 2 ** 24;

type Direction = 'read' | 'write';
type BlockingCall = (
  file: number,
  bytes: Uint8Array,
  offset: number,
  length: number,
  position: number,
) => number;

function fileStore(handle: FileHandle, name: string, size: number): ByteStore {
  async function moveInBackground(direction: Direction, span: Span): Promise<void> {
    for (let done = 0; done < span.bytes.length;) {
      const [rest, position] = [span.bytes.subarray(done), span.position + done];
      const moved =
        direction === 'read'
          ? (await handle.read(rest, 0, rest.length, position)).bytesRead
          : (await handle.write(rest, 0, rest.length, position)).bytesWritten;
      if (moved === 0) throw cutOff(name, position + rest.length, position);
      done += moved;
    }
  }

  async function move(direction: Direction, spans: readonly Span[]): Promise<void> {
    const moveNow: BlockingCall = direction === 'read' ? readSync : writeSync;
    const deferred: Span[] = [];
    for (const { position, bytes } of spans) {
      const small = bytes.length > 0 && bytes.length < BLOCKING_BYTES;
      const done = small ? moveNow(handle.fd, bytes, 0, bytes.length, position) : 0;
      for (let start = done; start < bytes.length; start += CALL_BYTES) {
        deferred.push({
          position: position + start,
          bytes: bytes.subarray(start, start + CALL_BYTES),
        });
      }
    }
    // Writes to one file take turns in the kernel anyway.
    if (direction === 'write') {
      for (const span of deferred) await moveInBackground(direction, span);
      return;
    }
    // The caller's memory must not be written to after a failure is reported.
    const results = await Promise.allSettled(
      deferred.map((span) => moveInBackground('read', span)),
    );
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  return {
    name,
    size,
    read: (spans) => onFile('read', name, () => move('read', spans)),
    write: (spans) => onFile('write', name, () => move('write', spans)),
    close: () => onFile('write', name, () => handle.close()),
  };
}

/** Opens a file to read. */
export function openBytes(path: string, name: string = path): Promise<ByteStore> {
  return onFile('read', name, async () => {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = await handle.stat();
    if (stats.isFile()) return fileStore(handle, name, stats.size);
    await handle.close();
    throw new GridInputError(`Cannot read ${name}: it is not a regular file.`);
  });
}

/** Opens a file of `size` bytes to write. It is created if need be, and keeps what it holds. */
export function writableBytes(path: string, name: string, size: number): Promise<ByteStore> {
  return onFile('write', name, async () => {
    const handle = await open(path, constants.O_RDWR | constants.O_CREAT);
    return closingOnFailure(handle, async () => {
      if ((await handle.stat()).size < size) await handle.truncate(size);
      return fileStore(handle, name, size);
    });
  });
}

/** A file of zeros with no name, whose space returns when it is closed or the process ends. */
export async function scratchBytes(folder: string, name: string, size: number): Promise<ByteStore> {
  await requireSpace(folder, name, size);
  const path = join(folder, `.halocline-${randomUUID()}`);
  try {
    return await writableBytes(path, name, size);
  } finally {
    await unlink(path).catch(() => undefined);
  }
}

/** Refuses at once what would fill the disk later. */
export async function requireSpace(folder: string, name: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await onFile('write', name, () => statfs(folder));
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < bytes) {
    throw new GridStorageError(
      `Cannot write ${name}: the disk is too full. It needs ${formatBytes(bytes)}, and ` +
        `${formatBytes(bavail * bsize)} are free in ${folder}.`,
    );
  }
}

/** Part of a store, as a store. */
export function windowOf(store: ByteStore, start: number, size: number): ByteStore {
  if (start + size > store.size) throw cutOff(store.name, start + size, store.size);
  const moved = (spans: readonly Span[]): Span[] =>
    spans.map(({ position, bytes }) => ({ position: start + position, bytes }));
  return {
    ...store,
    size,
    read: (spans) => store.read(moved(spans)),
    write: (spans) => store.write(moved(spans)),
  };
}

/** Up to `length` bytes from a position: fewer where the store ends. */
export async function readUpTo(
  store: ByteStore,
  position: number,
  length: number,
): Promise<Buffer> {
  const bytes = Buffer.alloc(Math.max(0, Math.min(length, store.size - position)));
  await store.read([{ position, bytes }]);
  return bytes;
}

/** A store's bytes from start to end. */
export async function* streamOf(store: ByteStore): AsyncGenerator<Uint8Array> {
  const step = 2 ** 20;
  for (let start = 0; start < store.size; start += step) yield await readUpTo(store, start, step);
}

/** Runs a step that hands `resource` on if it succeeds, and closes the resource if it fails. */
export async function closingOnFailure<Result>(
  resource: { close(): Promise<void> },
  step: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    await resource.close();
    throw error;
  }
}
