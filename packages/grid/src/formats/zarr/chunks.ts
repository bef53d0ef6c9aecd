/** From a file of an array to the cells of its chunks, through a chain of codecs. */
import { cellCount, denseLayout, type Shape } from '../../model/box.js';
import type { Region } from '../../model/copy.js';
import { formatBytes, GridInputError } from '../../model/errors.js';
import { type ByteStore, readUpTo, windowOf } from '../../storage/bytes.js';
import { memoryBytes } from '../../storage/memory-bytes.js';
import { decode, encodedSize, type Encoding, reverseEach } from '../../storage/encoding.js';
import { aligned, byteStep, filterOf, type Step, unknownCodec } from './codecs.js';
import { type Codec, codecsIn } from './description.js';

/** A tile's cells, or undefined for one that is left out. Lists here are fastest axis first. */
export type TileReader = (index: readonly number[]) => Promise<Region | undefined>;

export interface Chain {
  /** The cells that are decoded at a time: all in a file, or one chunk of a shard. */
  readonly tile: Shape;
  open(file: ByteStore): Promise<TileReader>;
}

/** A chunk is decoded into one array. */
const MAX_CHUNK_BYTES = 2 ** 31;
const LEFT_OUT = 2 ** 64;

async function undo(steps: readonly Step[], file: ByteStore, limit: number): Promise<Uint8Array> {
  let bytes: Uint8Array = await readUpTo(file, 0, file.size);
  for (const step of steps.toReversed()) bytes = await step(bytes, limit);
  return bytes;
}

/** Which of the given axes each stored one is, after a `transpose`. */
function transposed(axes: readonly number[], order: unknown): number[] {
  if (order === 'C' || order === 'F') return order === 'C' ? [...axes] : axes.toReversed();
  const listed = (order as number[]).map((axis) => axes.at(-1 - axis)!).reverse();
  if (listed.toSorted().join() !== axes.toSorted().join())
    throw new Error('a transpose is no permutation');
  return listed;
}

/** Puts a list for the stored axes in the order of the given ones. */
function restored(axes: readonly number[], values: readonly number[]): number[] {
  return axes.map((_, axis) => values[axes.indexOf(axis)]!);
}

/**
 * How to read files whose cells have been through some codecs.
 *
 * @param encoding That of the cells before the first codec.
 * @param meant What the same bytes are read as.
 */
export function chainOf(
  folder: string,
  codecs: readonly Codec[],
  shape: Shape,
  encoding: Encoding,
  meant = encoding,
): Chain {
  let [axes, stored] = [[...shape.keys()], encoding];
  const steps: Step[] = [];
  const filters: Codec[] = [];
  for (const [place, codec] of codecs.entries()) {
    const { name, configuration } = codec;
    const filter = filterOf(folder, codec, stored);
    if (name === 'transpose') {
      axes = transposed(axes, configuration.order);
    } else if (name === 'sharding_indexed') {
      const ordered = filters.find((other) => filterOf(folder, other, stored)!.isOrdered);
      if (ordered) throw unknownCodec(folder, `${ordered.name} before sharding`);
      const chunk = (configuration.chunk_shape as number[]).toReversed();
      const inner = chainOf(
        folder,
        [...filters, ...codecsIn(configuration.codecs)],
        chunk,
        encoding,
        meant,
      );
      const outer = codecs.slice(place + 1).map((other) => byteStep(folder, other));
      const storedShape = axes.map((axis) => shape[axis]!);
      return untransposed(shardOf(folder, codec, storedShape, inner, outer), axes);
    } else if (name === 'bytes') {
      const size = encodedSize(stored);
      if (configuration.endian === 'big') steps.push((bytes) => reverseEach(bytes, size));
    } else if (filter) {
      filters.push(codec);
      steps.push(filter.step);
      stored = filter.encoded;
    } else {
      steps.push(byteStep(folder, codec));
    }
  }

  const size = cellCount(shape) * encodedSize(encoding);
  if (size > MAX_CHUNK_BYTES) {
    throw new GridInputError(
      `${folder} has compressed chunks of ${formatBytes(size)}; the limit is ` +
        `${formatBytes(MAX_CHUNK_BYTES)}. Save it with smaller chunks.`,
    );
  }
  // Filters may widen numbers, and an inner codec may not have shrunk them.
  const limit = Math.min(2 ** 32 - 1, 16 * cellCount(shape) + 2 ** 16);
  const tile = axes.map((axis) => shape[axis]!);
  const open: Chain['open'] = async (file) => async () => {
    const bytes = await undo(steps, file, limit);
    if (bytes.length !== size) throw new Error(`it holds ${bytes.length} bytes, and not ${size}`);
    return { cells: decode(meant, aligned(bytes)), layout: denseLayout(tile) };
  };
  return untransposed({ tile, open }, axes);
}

/** A chain over stored axes, as one over the given ones. */
function untransposed(chain: Chain, axes: readonly number[]): Chain {
  return {
    tile: restored(axes, chain.tile),
    async open(file) {
      const read = await chain.open(file);
      return async (index) => {
        const tile = await read(axes.map((axis) => index[axis]!));
        return (
          tile && { ...tile, layout: { offset: 0, strides: restored(axes, tile.layout.strides) } }
        );
      };
    },
  };
}

/** A shard holds chunks, and an index with the start and length of each. */
function shardOf(
  folder: string,
  { configuration }: Codec,
  shape: Shape,
  inner: Chain,
  outer: readonly Step[],
): Chain {
  const chunk = (configuration.chunk_shape as number[]).toReversed();
  const counts = shape.map((length, axis) => length / chunk[axis]!);
  if (
    chunk.length !== shape.length ||
    !counts.every((count) => Number.isInteger(count) && count > 0)
  ) {
    throw new Error('its chunks do not divide its shards');
  }
  const indexCodecs = codecsIn(configuration.index_codecs ?? ['bytes', 'crc32c']);
  const indexChain = chainOf(folder, indexCodecs, [2, ...counts], { stored: 'u64' });
  const checksums = indexCodecs.filter(({ name }) => !['bytes', 'transpose'].includes(name));
  const indexBytes = 16 * cellCount(counts) + 4 * checksums.length;
  const tilesInChunk = chunk.map((length, axis) => length / inner.tile[axis]!);

  async function open(file: ByteStore): Promise<TileReader> {
    const shard =
      outer.length > 0 ? memoryBytes(file.name, await undo(outer, file, MAX_CHUNK_BYTES)) : file;
    const start =
      configuration.index_location === 'start' ? 0 : Math.max(0, shard.size - indexBytes);
    const readIndex = await indexChain.open(windowOf(shard, start, indexBytes));
    const { cells: entries, layout } = (await readIndex([0, ...counts.map(() => 0)]))!;
    const [pairStride, ...strides] = layout.strides;
    return async (index) => {
      const entry = index.reduce(
        (sum, place, axis) => sum + Math.floor(place / tilesInChunk[axis]!) * strides[axis]!,
        0,
      );
      if (entries[entry] === LEFT_OUT) return undefined;
      const read = await inner.open(
        windowOf(shard, entries[entry]!, entries[entry + pairStride!]!),
      );
      return read(index.map((place, axis) => place % tilesInChunk[axis]!));
    };
  }
  return { tile: inner.tile, open };
}
