import type { GeoTIFFImage } from 'geotiff';
import { cellCount, denseLayout } from '../../model/box.js';
import { decoding, formatBytes, GridInputError } from '../../model/errors.js';
import type { Region } from '../../model/copy.js';
import { type ByteStore, closingOnFailure, openBytes } from '../../storage/bytes.js';
import {
  decodedType,
  encodedSize,
  type Encoding,
  storedTypeOf,
  unreadableType,
} from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { checkedShape, type Reader, type StoredArray } from '../format.js';
import { tiledGrid } from '../tiled-grid.js';
import { type Hyperstack, hyperstackOf } from './hyperstack.js';
import { pagesOf, tagOf } from './pages.js';

const MAX_PAGE_BYTES = 2 ** 32;

function encodingOf(name: string, image: GeoTIFFImage): Encoding {
  const [bits, format] = [image.getBitsPerSample(), image.getSampleFormat()];
  const wholeBytes = 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
  const stored = storedTypeOf('uif'.charAt(format - 1), wholeBytes);
  if (!stored) throw unreadableType(name, format >= 5 ? 'complex' : `TIFF ${format}`);
  return { stored, bigEndian: !image.littleEndian };
}

function signatureOf(image: GeoTIFFImage): string {
  return `${image.getWidth()}x${image.getHeight()} with ${image.getSamplesPerPixel()} × ${image.getBitsPerSample()} bits`;
}

async function arrangementOf(
  image: GeoTIFFImage,
  pageCells: number,
): Promise<Hyperstack | undefined> {
  const description = String(
    (await image.fileDirectory.loadValue('ImageDescription')) ?? '',
  ).replaceAll('\0', '');
  const resolutionOf = async (tag: string): Promise<number> => {
    const [pixels = 1, units = 1] = await tagOf(image, tag);
    return pixels > 0 && units > 0 ? pixels / units : 1;
  };
  const resolution = [
    await resolutionOf('XResolution'),
    await resolutionOf('YResolution'),
  ] as const;
  return hyperstackOf({ description, pageCells, resolution });
}

async function openStack(store: ByteStore): Promise<StoredArray> {
  const { name } = store;
  const pages = await pagesOf(store);
  const first = pages[0]!.image;
  const odd = pages.findIndex(({ image }) => signatureOf(image) !== signatureOf(first));
  if (odd >= 0) {
    throw new GridInputError(
      `${name} is not a stack: page 1 is ${signatureOf(first)}, but page ${odd + 1} is ${signatureOf(pages[odd]!.image)}.`,
    );
  }
  const samples = first.getSamplesPerPixel();
  const pageShape = checkedShape(name, [
    ...(samples > 1 ? [samples] : []),
    first.getWidth(),
    first.getHeight(),
  ]);
  const encoding = encodingOf(name, first);
  const pageBytes = cellCount(pageShape) * encodedSize(encoding);
  const isWholeBytes = first.getBitsPerSample() === 8 * encodedSize(encoding);

  const stated = await arrangementOf(first, cellCount(pageShape));
  const start = pages[0]!.flatStart;
  const isFlat =
    isWholeBytes &&
    start !== undefined &&
    pages.every(({ flatStart }, page) => flatStart === start + page * pageBytes);
  // Past 4 GB, ImageJ describes only the first page, and the others follow it.
  const usable =
    stated && (cellCount(stated.shape) === pages.length || (isFlat && pages.length === 1));
  const plain = pages.length > 1 ? { axes: 'z', shape: [pages.length] } : { axes: '', shape: [] };
  const stack: Hyperstack = usable && !(samples > 1 && stated.axes.includes('c')) ? stated : plain;

  const shape = checkedShape(name, [...pageShape, ...stack.shape]);
  const axes = `${samples > 1 ? 'c' : ''}xy${stack.axes}`;
  const metadata = {
    axes,
    yDown: true,
    pixelType: decodedType(encoding),
    spacing: stack.spacing && [...axes].map((axis) => stack.spacing![axis] ?? 1),
  };
  const array = { format: 'TIFF', numberType: encoding.stored, close: store.close };
  if (isFlat)
    return { ...array, grid: { ...flatGrid(store, { start, shape, encoding }), metadata } };

  if (pageBytes > MAX_PAGE_BYTES) {
    throw new GridInputError(
      `${name} claims pages of ${formatBytes(pageBytes)}; the limit is ${formatBytes(MAX_PAGE_BYTES)}.`,
    );
  }
  const tile = [...pageShape, ...stack.shape.map(() => 1)];
  const decodePage = (index: readonly number[]): Promise<Region> =>
    decoding(name, 'TIFF', async () => {
      const page = pages[denseLayout(stack.shape, index.slice(pageShape.length)).offset]!;
      const cells = await page.decode();
      return { cells, layout: denseLayout(tile) };
    });
  return {
    ...array,
    grid: tiledGrid({ name, shape, type: decodedType(encoding), metadata }, tile, decodePage),
  };
}

export const read: Reader = async ({ path }) => {
  const store = await openBytes(path);
  return closingOnFailure(store, () => decoding(path, 'TIFF', () => openStack(store)));
};
