import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { cellCount } from '../../model/box.js';
import { decoding } from '../../model/errors.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../../storage/bytes.js';
import { encodedSize } from '../../storage/encoding.js';
import type { FlatArray } from '../../storage/flat-grid.js';
import { inflate, isGzip, peekGzip } from '../../storage/inflate.js';
import type { Reader } from '../format.js';
import { arrayOf, niftiArray } from './array.js';
import {
  type Extension,
  headerSizes,
  type NiftiHeader,
  parseExtensions,
  parseHeader,
} from './header.js';

const MAX_EXTENSION_BYTES = 2 ** 27;

async function readHeader(path: string): Promise<NiftiHeader> {
  const store = await openBytes(path);
  try {
    const packed = await isGzip(store);
    return parseHeader(path, await (packed ? peekGzip(store) : readUpTo(store, 0, headerSizes[2])));
  } finally {
    await store.close();
  }
}

async function openCells(path: string, { start, shape, encoding }: FlatArray): Promise<ByteStore> {
  const store = await openBytes(path);
  // A bare .img starts with cells, which could look like anything.
  if (/\.img$/i.test(path) || !(await isGzip(store))) return store;
  const size = start + cellCount(shape) * encodedSize(encoding);
  return closingOnFailure(store, () => inflate(store, 'gzip', size));
}

/** The `.hdr` or the `.img` of the pair that a path belongs to, in that path's letter case. */
function fileOfPair(path: string, extension: 'hdr' | 'img'): string {
  const alike = path.replace(/(?<=\.)(hdr|img)(?=(\.gz)?$)/i, (given) =>
    given === given.toUpperCase() ? extension.toUpperCase() : extension,
  );
  // One of the two may be compressed alone.
  return [alike, `${alike}.gz`, alike.replace(/\.gz$/i, '')].find(existsSync) ?? alike;
}

/** @param cells Holds the extensions too, unless the header has a file of its own. */
async function extensionsOf(
  path: string,
  header: NiftiHeader,
  cells: ByteStore,
  start: number,
): Promise<Extension[]> {
  const { isAnalyze, detached, version, bigEndian } = header;
  if (isAnalyze) return [];
  const from = headerSizes[version];
  if (!detached) {
    return parseExtensions(
      await readUpTo(cells, from, Math.min(start - from, MAX_EXTENSION_BYTES)),
      bigEndian,
    );
  }
  return decoding(path, 'NIfTI', async () => {
    const bytes = await readFile(path);
    const plain =
      bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: MAX_EXTENSION_BYTES }) : bytes;
    return parseExtensions(plain.subarray(from), bigEndian);
  });
}

export const read: Reader = async ({ path, options }) => {
  const headerPath = fileOfPair(path, 'hdr');
  const header = await readHeader(headerPath);
  const array = arrayOf(path, header);
  const cellsPath = header.detached ? fileOfPair(path, 'img') : path;
  const store = await openCells(cellsPath, array);
  return closingOnFailure(store, async () => {
    const extensions = await extensionsOf(headerPath, header, store, array.start);
    return {
      ...niftiArray(store, header, array, extensions, options),
      files: [headerPath, cellsPath],
    };
  });
};
