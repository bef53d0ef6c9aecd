/** The cells that a text header describes, as NRRD's and MetaImage's do: after it, or in other files. */
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { cellCount, type Shape } from '../model/box.js';
import { allocateCells, bytesOf, integerRangeOf } from '../model/element-type.js';
import { cutOff, decoding, GridInputError, unsupported } from '../model/errors.js';
import type { ReadableGrid } from '../model/grid.js';
import {
  type ByteStore,
  closingOnFailure,
  openBytes,
  readUpTo,
  streamOf,
  windowOf,
} from '../storage/bytes.js';
import { memoryBytes } from '../storage/memory-bytes.js';
import { decodedType, encodedSize, type Encoding } from '../storage/encoding.js';
import { flatGrid } from '../storage/flat-grid.js';
import { inflate, isGzip, unpackingStore } from '../storage/inflate.js';
import { readText } from '../storage/text.js';
import { plainNumberIn } from './text/numbers.js';

/** `gzip` stands for zlib too. */
export type Packing = 'raw' | 'gzip' | 'bzip2' | 'hex' | 'text';

export interface Payload {
  readonly shape: Shape;
  readonly encoding: Encoding;
  readonly packing: Packing;
  /** As the header names them. Each holds an equal share. With none, the cells follow the header. */
  readonly files: readonly string[];
  /** What to skip in each file, in this order. -1 bytes puts the cells at its end. */
  readonly skip: { readonly lines?: number; readonly bytes?: number; readonly unpacked?: number };
}

export interface Header {
  readonly path: string;
  readonly lines: readonly string[];
  /** What follows it in its file, as text. */
  readonly rest: () => Promise<string>;
  /** Where that starts. */
  readonly end: number;
}

const MAX_HEADER_BYTES = 2 ** 22;
const MAX_BZIP2_BYTES = 2 ** 30;
const MAX_FILES = 2 ** 20;

/** @param ending Matches the end of the header, if anything may follow. */
export async function readHeader(path: string, ending: RegExp): Promise<Header> {
  const store = await openBytes(path);
  const bytes = await readUpTo(store, 0, MAX_HEADER_BYTES).finally(store.close);
  const endIn = (text: string): number => {
    const match = ending.exec(text);
    return match ? match.index + match[0].length : text.length;
  };
  const text = legacyHookDecode(bytes);
  const length = endIn(text);
  const rest = async (): Promise<string> => {
    const whole = await openBytes(path);
    return (await readText(whole).finally(whole.close)).slice(length);
  };
  const lines = text.slice(0, length).split(/\r*\n|\r/);
  return {
    path,
    lines: lines.map((line) => line.trim()),
    rest,
    end: endIn(bytes.toString('latin1')),
  };
}

/** The names that a pattern such as `slice%03d.raw` gives, counting from `first` to `last`. */
export function numberedFiles(
  pattern: string,
  first: number,
  last: number,
  step: number,
): string[] {
  const count = Math.floor((last - first) / step) + 1;
  if (!(count > 0 && count <= MAX_FILES)) {
    throw new Error(`${pattern} cannot count from ${first} to ${last} in steps of ${step}`);
  }
  return Array.from({ length: count }, (_, index) =>
    pattern.replace(/%(0?)(\d?\d?)[diu]/, (_, zero: string, width: string) =>
      String(first + index * step).padStart(Number(width), zero || ' '),
    ),
  );
}

function from(store: ByteStore, start: number, size = store.size - start): ByteStore {
  if (start < 0) throw cutOff(store.name, store.size - start, store.size);
  return windowOf(store, start, Math.max(0, size));
}

async function afterLines(store: ByteStore, count: number): Promise<ByteStore> {
  let [position, left] = [0, count];
  if (left === 0) return store;
  for await (const bytes of streamOf(store)) {
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, end + 1)) {
      if (--left === 0) return from(store, position + end + 1);
    }
    position += bytes.length;
  }
  throw new Error(`${store.name} has fewer than the ${count} lines that are to be skipped`);
}

function parsedText(name: string, text: string, count: number, { encoding }: Payload): ByteStore {
  const type = decodedType(encoding);
  const range = integerRangeOf(type);
  const cells = allocateCells(type, Math.min(count, text.length));
  let found = 0;
  for (const [word] of text.replaceAll('\u2212', '-').matchAll(/[^\s,]+/g)) {
    if (word === '\x1a') break;
    const value = plainNumberIn(word);
    const fits = !range || (Number.isInteger(value) && value! >= range.min && value! <= range.max);
    if (value === undefined || !fits) {
      throw new GridInputError(
        `${name}: value ${found + 1}, ${JSON.stringify(word.slice(0, 40))}, is not a number of ` +
          `the header's type, ${encoding.stored}. Correct one or the other.`,
      );
    }
    cells[found++] = value;
  }
  if (found === count) return memoryBytes(name, bytesOf(cells));
  throw new GridInputError(
    `${name} holds ${found} numbers, but its header promises ${count}. ` +
      'Check the sizes, and that numbers are written as in 1234.5.',
  );
}

async function unpackBzip2(store: ByteStore, size: number): Promise<ByteStore> {
  if (size > MAX_BZIP2_BYTES) {
    throw unsupported(store.name, 'bzip2 on more than 1 GiB', 'Save it raw, or with gzip.');
  }
  // The package has no types.
  const { decode } = createRequire(import.meta.url)('seek-bzip') as {
    decode(packed: Buffer, size: number, multistream: boolean): Buffer;
  };
  return memoryBytes(store.name, decode(await readUpTo(store, 0, store.size), size, true));
}

/** One file's share of the cells, as plain bytes. */
async function unpacked(file: ByteStore, count: number, payload: Payload): Promise<ByteStore> {
  const { encoding, packing, skip } = payload;
  const size = count * encodedSize(encoding);
  const body = await afterLines(file, skip.lines ?? 0);
  if (packing === 'raw')
    return from(body, skip.bytes === -1 ? body.size - size : (skip.bytes ?? 0), size);
  if (skip.bytes === -1 || (skip.unpacked === -1 && !(await isGzip(body)))) {
    throw unsupported(file.name, `a skip of -1 with ${packing}`, 'State how many bytes to skip.');
  }
  const store = from(body, skip.bytes ?? 0);
  if (packing === 'text') return parsedText(file.name, await readText(store), count, payload);
  if (packing === 'hex') {
    const bytes = Buffer.from((await readText(store)).replace(/\s/g, ''), 'hex');
    return from(memoryBytes(file.name, bytes), 0, size);
  }
  // gzip ends with the size of its contents, modulo 2³².
  const ending = skip.unpacked === -1 && (await readUpTo(store, store.size - 4, 4)).readUInt32LE();
  const start = ending === false ? (skip.unpacked ?? 0) : (ending - size) >>> 0;
  const whole =
    packing === 'gzip' ? inflate(store, 'gzip', start + size) : unpackBzip2(store, start + size);
  return from(await whole, start, size);
}

async function openShare(
  path: string,
  start: number,
  count: number,
  payload: Payload,
): Promise<ByteStore> {
  const file = await openBytes(path);
  return closingOnFailure(file, async () => {
    const share = await unpacked(from(file, start), count, payload);
    return { ...share, close: () => share.close().finally(file.close) };
  });
}

/** Equal shares as one store. Each is open only while it is read, as there may be thousands. */
function joined(
  name: string,
  count: number,
  size: number,
  open: (index: number) => Promise<ByteStore>,
): ByteStore {
  const read: ByteStore['read'] = async (spans) => {
    const shares = new Map<number, (typeof spans)[number][]>();
    for (const { position, bytes } of spans) {
      for (let done = 0; done < bytes.length;) {
        const [index, start] = [Math.floor((position + done) / size), (position + done) % size];
        const part = bytes.subarray(done, done + size - start);
        if (!shares.has(index)) shares.set(index, []);
        shares.get(index)!.push({ position: start, bytes: part });
        done += part.length;
      }
    }
    for (const [index, parts] of shares) {
      const share = await open(index);
      await share.read(parts).finally(share.close);
    }
  };
  return { ...memoryBytes(name, new Uint8Array()), size: count * size, read };
}

async function openFiles(header: Header, payload: Payload): Promise<ByteStore> {
  const { path } = header;
  const { files, packing, shape, skip } = payload;
  const count = cellCount(shape) / Math.max(1, files.length);
  if (!Number.isInteger(count)) {
    throw new Error(`its ${cellCount(shape)} cells cannot be shared among ${files.length} files`);
  }
  if (files.length === 0) {
    // Only as text does it survive an editor, which may change its encoding.
    const isPlainText = packing === 'text' && !skip.lines && !skip.bytes;
    if (isPlainText) return parsedText(path, await header.rest(), count, payload);
    return openShare(path, header.end, count, payload);
  }
  const open = (index: number): Promise<ByteStore> => openShare(files[index]!, 0, count, payload);
  const first = await open(0);
  if (files.length === 1) return first;
  await first.close();
  const { size } = first;
  if (packing === 'raw') {
    for (const index of files.keys()) await (await open(index)).close();
    return joined(path, files.length, size, open);
  }
  const whole = await unpackingStore(path, size * files.length);
  return closingOnFailure(whole, async () => {
    for (const index of files.keys()) {
      const share = await open(index);
      const bytes = await readUpTo(share, 0, size).finally(share.close);
      await whole.write([{ position: index * size, bytes }]);
    }
    return whole;
  });
}

export async function openPayload(
  header: Header,
  format: string,
  payload: Payload,
): Promise<{ grid: ReadableGrid; files: string[]; close(): Promise<void> }> {
  const { shape, encoding, packing } = payload;
  const files = payload.files.map((file) =>
    isAbsolute(file) ? file : join(dirname(header.path), file),
  );
  const store = await decoding(header.path, format, () => openFiles(header, { ...payload, files }));
  return closingOnFailure(store, () => {
    const plain = packing === 'text' ? { stored: decodedType(encoding) } : encoding;
    return {
      grid: flatGrid(store, { start: 0, shape, encoding: plain }),
      files,
      close: store.close,
    };
  });
}
