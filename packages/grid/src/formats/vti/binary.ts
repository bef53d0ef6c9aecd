/** The bytes of one of VTK's binary arrays. */
import { readAll } from '../../memory/transfer.js';
import { unsupported } from '../../model/errors.js';
import { type ByteStore, closingOnFailure, readUpTo, windowOf } from '../../storage/bytes.js';
import { decompressors } from '../../storage/decompress.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { requirePlausible, unpackingStore } from '../../storage/inflate.js';
import type { Element } from './xml.js';

/** How much more tightly than deflate LZMA can pack. */
const LZMA_GAIN = 8;

/** @param size The bytes that a block unpacks to. */
type Unpack = (block: Uint8Array, size: number) => Uint8Array | Promise<Uint8Array>;

const compressors: Readonly<Record<string, Unpack>> = {
  vtkZLibDataCompressor: decompressors.zlib,
  vtkLZMADataCompressor: decompressors.xz,
  vtkLZ4DataCompressor: (block, size) =>
    decompressors.lz4(Buffer.concat([new Uint8Array(Uint32Array.of(size).buffer), block]), size),
};

/**
 * The `size` bytes that start `data`. They follow their size or, if compressed, a table of the
 * sizes of their blocks.
 */
export async function arrayBytes(data: ByteStore, root: Element, size: number): Promise<ByteStore> {
  const word = root.header_type === 'UInt64' ? 8 : 4;
  const encoding = {
    stored: word === 8 ? 'u64' : 'u32',
    bigEndian: root.byte_order === 'BigEndian',
  } as const;
  const wordsAt = async (start: number, count: number): Promise<number[]> => [
    ...(await readAll(flatGrid(data, { start: start * word, shape: [count], encoding }))),
  ];
  const mismatch = (stated: number): Error =>
    new Error(`an array has ${stated} bytes, and its extent needs ${size}`);
  if (!root.compressor) {
    const [stated] = await wordsAt(0, 1);
    if (stated !== size % 2 ** (8 * word)) throw mismatch(stated!);
    return windowOf(data, word, size);
  }

  const unpack = compressors[String(root.compressor)];
  if (!unpack)
    throw unsupported(data.name, `the compressor ${root.compressor}`, 'Save it with zlib.');
  requirePlausible(data.name, size, data.size * (unpack === decompressors.xz ? LZMA_GAIN : 1));
  const [count = 0, full = 0, last = 0] = await wordsAt(0, 3);
  const stated = (count - 1) * full + (last || full);
  if (stated !== size) throw mismatch(stated);
  const blockSizes = await wordsAt(3, count);
  const unpacked = await unpackingStore(data.name, size);
  return closingOnFailure(unpacked, async () => {
    let [from, position] = [(3 + count) * word, 0];
    for (const blockSize of blockSizes) {
      const expected = Math.min(full, size - position);
      const bytes = await unpack(
        await readUpTo(windowOf(data, from, blockSize), 0, blockSize),
        expected,
      );
      if (bytes.length !== expected) throw new Error('a block has the wrong size');
      await unpacked.write([{ position, bytes }]);
      [from, position] = [from + blockSize, position + expected];
    }
    return unpacked;
  });
}
