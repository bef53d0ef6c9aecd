import { inflateSync } from 'node:zlib';
import { XMLParser } from 'fast-xml-parser';
import { arrayGrid } from '../../memory/memory-grid.js';
import { cellCount } from '../../model/box.js';
import { decoding } from '../../model/errors.js';
import type { ReadableGrid } from '../../model/grid.js';
import {
  type ByteStore,
  closingOnFailure,
  memoryBytes,
  openBytes,
  readUpTo,
  windowOf,
} from '../../storage/bytes.js';
import { decodedType, encodedSize, unreadableType } from '../../storage/encoding.js';
import { type FlatArray, flatGrid } from '../../storage/flat-grid.js';
import { requirePlausible, unpackingStore } from '../../storage/inflate.js';
import {
  checkedShape,
  chooseMember,
  type Reader,
  type ReadRequest,
  type StoredArray,
} from '../format.js';
import { vtkTypes } from './types.js';

/** An XML element: its attributes as text, its own text as `#text`, and lists of children. */
type Element = Readonly<Record<string, unknown>>;

/** Text is held as one string, and Node's longest is about twice this. */
const MAX_TEXT_BYTES = 2 ** 28;
const USUAL_HEADER_BYTES = 2 ** 20;

function childrenOf(element: Element | undefined, tag: string): Element[] {
  return [element?.[tag] ?? []].flat() as Element[];
}

function numbersOf(text: unknown): number[] {
  const words = String(text ?? '')
    .split(/\s+/)
    .filter(Boolean);
  return words.map((word) => Number(word.replace(/inf$/i, 'Infinity')));
}

/** The file's XML, and the bytes appended to it, which are not XML. */
async function split(
  store: ByteStore,
): Promise<{ root: Element; appended?: ByteStore; isRaw: boolean }> {
  let head = await readUpTo(store, 0, USUAL_HEADER_BYTES);
  if (!head.includes('<AppendedData')) head = await readUpTo(store, 0, MAX_TEXT_BYTES);
  const tag = head.indexOf('<AppendedData');
  const start = tag < 0 ? head.length : head.indexOf('_', tag) + 1;
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
  });
  const text = tag < 0 ? head.toString() : `${head.toString('utf8', 0, tag)}</VTKFile>`;
  const [root] = childrenOf(parser.parse(text), 'VTKFile');
  if (root?.type !== 'ImageData') throw new Error('it holds no ImageData');
  const isRaw = head.subarray(tag, start).includes('raw');
  return {
    root,
    isRaw,
    appended: tag < 0 ? undefined : windowOf(store, start, store.size - start),
  };
}

/** VTK encodes a size and its data apart, so padding can turn up in the middle. */
function fromBase64(name: string, text: string): ByteStore {
  const parts = text.split('<', 1)[0]!.split(/(?<==)(?!=)/);
  return memoryBytes(name, Buffer.concat(parts.map((part) => Buffer.from(part, 'base64'))));
}

/** An array's bytes follow their size, or, if compressed, a table of the sizes of their blocks. */
async function binaryGrid(
  data: ByteStore,
  root: Element,
  array: FlatArray,
): Promise<[ReadableGrid, ByteStore]> {
  const word = root.header_type === 'UInt64' ? 8 : 4;
  if (!root.compressor) return [flatGrid(data, { ...array, start: word }), data];
  if (root.compressor !== 'vtkZLibDataCompressor')
    throw new Error(`${root.compressor} is not zlib`);
  const wordsAt = async (start: number, count: number): Promise<Float64Array> => {
    const encoding = { ...array.encoding, stored: word === 8 ? 'u64' : 'u32' } as const;
    const table = flatGrid(data, { start: start * word, shape: [count], encoding });
    const words = new Float64Array(count);
    await table.read({ origin: [0], size: [count] }, words);
    return words;
  };
  const size = cellCount(array.shape) * encodedSize(array.encoding);
  requirePlausible(data.name, size, data.size);
  const blockSizes = await wordsAt(3, (await wordsAt(0, 1))[0]!);
  const unpacked = await unpackingStore(data.name, size);
  return closingOnFailure(unpacked, async () => {
    let [from, position] = [(3 + blockSizes.length) * word, 0];
    for (const blockSize of blockSizes) {
      const bytes = inflateSync(await readUpTo(data, from, blockSize), {
        maxOutputLength: size - position,
      });
      await unpacked.write([{ position, bytes }]);
      [from, position] = [from + blockSize, position + bytes.length];
    }
    return [flatGrid({ ...unpacked, size: position }, array), unpacked];
  });
}

async function openImage(request: ReadRequest, store: ByteStore): Promise<StoredArray> {
  const { name } = store;
  const { root, appended, isRaw } = await split(store);
  const [image] = childrenOf(root, 'ImageData');
  const pieces = childrenOf(image, 'Piece');
  if (!image || pieces.length !== 1) throw new Error(`it has ${pieces.length} pieces, not one`);
  const arrays = ['PointData', 'CellData'].flatMap((place) =>
    childrenOf(childrenOf(pieces[0], place)[0], 'DataArray').map((element) => ({
      name: String(element.Name),
      rank: 0,
      place,
      element,
    })),
  );
  const { place, element } = chooseMember(request, arrays);
  const stored = vtkTypes[String(element.type)];
  if (!stored) throw unreadableType(name, String(element.type));

  const extent = numbersOf(pieces[0]!.Extent);
  const lengths = [0, 2, 4].map((low) =>
    Math.max(1, extent[low + 1]! - extent[low]! + (place === 'PointData' ? 1 : 0)),
  );
  const rank = Math.max(1, lengths.findLastIndex((length) => length > 1) + 1);
  const components =
    Number(element.NumberOfComponents ?? 1) > 1 ? [Number(element.NumberOfComponents)] : [];
  const shape = checkedShape(name, [...components, ...lengths.slice(0, rank)]);
  const array = {
    start: 0,
    shape,
    encoding: { stored, bigEndian: root.byte_order === 'BigEndian' },
  };

  async function cells(): Promise<[ReadableGrid, ByteStore]> {
    if (element.format === 'ascii') {
      const values = arrayGrid(Float64Array.from(numbersOf(element['#text'])), shape);
      return [{ ...values, type: decodedType(array.encoding) }, store];
    }
    if (element.format === 'binary')
      return binaryGrid(fromBase64(name, String(element['#text'])), root, array);
    if (!appended) throw new Error('its appended data is missing');
    const data = windowOf(appended, Number(element.offset), appended.size - Number(element.offset));
    if (isRaw) return binaryGrid(data, root, array);
    return binaryGrid(
      fromBase64(name, (await readUpTo(data, 0, MAX_TEXT_BYTES)).toString('latin1')),
      root,
      array,
    );
  }

  const [grid, held] = await cells();
  const stated = (key: string): number[] | undefined =>
    image[key] ? numbersOf(image[key]) : undefined;
  const metadata = {
    axes: 'c'.repeat(components.length) + 'xyz'.slice(0, rank),
    spacing: [...components.map(() => 1), ...(stated('Spacing') ?? [1, 1, 1]).slice(0, rank)],
    origin: stated('Origin'),
    direction: stated('Direction'),
  };
  const close = (): Promise<void> => held.close().finally(store.close);
  return { grid: { ...grid, name, metadata }, format: 'VTK image data', numberType: stored, close };
}

export const read: Reader = async (request) => {
  const store = await openBytes(request.path);
  return closingOnFailure(store, () =>
    decoding(request.path, 'VTK image data', () => openImage(request, store)),
  );
};
