import { cutOff } from '../model/errors.js';
import type { ByteStore, Span } from './bytes.js';

/** Runs of cells that lie evenly spaced in a store, such as traces between their headers. */
export interface Records {
  readonly start: number;
  readonly count: number;
  /** The bytes from one record to the next. */
  readonly stride: number;
  /** The cells in a record. */
  readonly cells: number;
  readonly bitsPerCell: number;
}

/** How cells that no `Encoding` describes turn into ones that one does, and back. */
export interface Conversion {
  /** The size of a converted cell. */
  readonly cellBytes: number;
  /** @param skipped How many cells in the first byte of `stored` are not wanted. */
  read?(stored: Buffer, converted: Buffer, skipped: number): void;
  write?(converted: Buffer): Buffer;
}

/** Bounds the memory that conversion takes. */
const BYTES_AT_A_TIME = 2 ** 22;

function bufferOf({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** The records' cells as a store with no gaps. Spans must hold whole cells. */
export function recordStore(store: ByteStore, records: Records, conversion: Conversion): ByteStore {
  const { start, count, stride, cells, bitsPerCell } = records;
  const { cellBytes, read, write = (bytes: Buffer) => bytes } = conversion;
  const end = start + (count - 1) * stride + Math.ceil((cells * bitsPerCell) / 8);
  if (end > store.size) throw cutOff(store.name, end, store.size);

  /** The spans' parts that lie in one record, each with the bit at which it is stored. */
  function* batchesOf(spans: readonly Span[]): Generator<{ bit: number; bytes: Buffer }[]> {
    const batch = [];
    let size = 0;
    for (const { position, bytes } of spans) {
      for (let done = 0; done < bytes.length;) {
        const cell = (position + done) / cellBytes;
        const [record, first] = [Math.floor(cell / cells), cell % cells];
        const length = Math.min((cells - first) * cellBytes, bytes.length - done);
        const bit = 8 * (start + record * stride) + first * bitsPerCell;
        batch.push({ bit, bytes: bufferOf(bytes.subarray(done, done + length)) });
        done += length;
        if ((size += length) < BYTES_AT_A_TIME) continue;
        yield batch.splice(0);
        size = 0;
      }
    }
    yield batch;
  }

  return {
    ...store,
    size: count * cells * cellBytes,
    async read(spans) {
      for (const batch of batchesOf(spans)) {
        const stored = batch.map(({ bit, bytes }) => {
          const length = Math.ceil(((bit % 8) + (bytes.length / cellBytes) * bitsPerCell) / 8);
          return {
            position: Math.floor(bit / 8),
            bytes: read ? Buffer.allocUnsafe(length) : bytes,
          };
        });
        await store.read(stored);
        batch.forEach(({ bit, bytes }, at) =>
          read?.(stored[at]!.bytes, bytes, (bit % 8) / bitsPerCell),
        );
      }
    },
    async write(spans) {
      for (const batch of batchesOf(spans)) {
        await store.write(
          batch.map(({ bit, bytes }) => ({ position: bit / 8, bytes: write(bytes) })),
        );
      }
    },
  };
}
