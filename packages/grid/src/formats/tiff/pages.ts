import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import type { CellArray } from '../../model/element-type.js';
import { cutOff } from '../../model/errors.js';
import { type ByteStore, readUpTo } from '../../storage/bytes.js';
import { numbersIn } from '../cf/variable.js';

const UNCOMPRESSED = 1;
const INTERLEAVED = 1;
const REDUCED_RESOLUTION = 1;
const [BITS_PER_SAMPLE, PREDICTOR] = [258, 317];
const [NO_PREDICTOR, DIFFERENCES, FLOAT_DIFFERENCES] = [1, 2, 3];
/** The library reads ahead by a few blocks, also past the end of the file. */
const READ_AHEAD_BYTES = 2 ** 13;

export interface Page {
  readonly image: GeoTIFFImage;
  /** Where the page's cells start, if they are stored plainly in one piece. */
  readonly flatStart: number | undefined;
  /** The page's cells, with the samples of a pixel side by side. */
  decode(): Promise<CellArray>;
}

function sourceOf(store: ByteStore): Parameters<typeof GeoTIFF.fromSource>[0] {
  const fetchSlice = async (slice: {
    offset: number;
    length: number;
  }): Promise<typeof slice & { data: ArrayBuffer }> => {
    const { offset, length } = slice;
    if (offset >= store.size || offset + length > store.size + READ_AHEAD_BYTES) {
      throw cutOff(store.name, offset + length, store.size);
    }
    const bytes = new Uint8Array(length);
    bytes.set(await readUpTo(store, offset, length));
    return { ...slice, data: bytes.buffer };
  };
  return {
    fetchSlice,
    fetch: (slices) => Promise.all(slices.map(async (slice) => (await fetchSlice(slice)).data)),
    fileSize: store.size,
    close: async () => {},
  };
}

export async function tagOf(image: GeoTIFFImage, tag: string): Promise<number[]> {
  return numbersIn(await image.fileDirectory.loadValue(tag as 'StripOffsets'));
}

/** Every full-size page, each checked to lie inside the file. */
export async function pagesOf(store: ByteStore): Promise<Page[]> {
  const tiff = await GeoTIFF.fromSource(sourceOf(store));
  const pages: Page[] = [];
  const visited = new Set<number>();
  for (let next = tiff.firstIFDOffset; next !== 0;) {
    if (visited.has(next)) throw new Error('its pages form a loop');
    const image = await tiff.getImage(visited.size);
    visited.add(next);
    next = image.fileDirectory.nextIFDByteOffset;
    // The library does not know the standard's default.
    if (!image.fileDirectory.hasTag(BITS_PER_SAMPLE)) setTag(image, BITS_PER_SAMPLE, [1]);
    const block = image.isTiled ? 'Tile' : 'Strip';
    const starts = await tagOf(image, `${block}Offsets`);
    const ends = (await tagOf(image, `${block}ByteCounts`)).map(
      (size, index) => starts[index]! + size,
    );
    const end = ends.reduce((last, position) => Math.max(last, position), 0);
    if (end > store.size) throw cutOff(store.name, end, store.size);
    if (starts.length === 0) throw new Error('a page has no data');
    const [[compression = UNCOMPRESSED], [kind = 0]] = [
      await tagOf(image, 'Compression'),
      await tagOf(image, 'NewSubfileType'),
    ];
    const isFlat =
      compression === UNCOMPRESSED &&
      !image.isTiled &&
      (image.planarConfiguration === INTERLEAVED || image.getSamplesPerPixel() === 1) &&
      starts.slice(1).every((start, index) => start === ends[index]);
    if (pages.length === 0 || !(kind & REDUCED_RESOLUTION)) {
      pages.push({
        image,
        decode: await decoderOf(image),
        flatStart: isFlat ? starts[0] : undefined,
      });
    }
  }
  if (pages.length === 0) throw new Error('it has no pages');
  return pages;
}

function setTag(image: GeoTIFFImage, tag: number, value: number | number[]): void {
  image.fileDirectory.actualizedFields.set(tag, value);
}

/** The library undoes predictors as if every file were little-endian, so we see to the others. */
async function decoderOf(image: GeoTIFFImage): Promise<Page['decode']> {
  const decode = async (): Promise<CellArray> =>
    (await image.readRasters({ interleave: true })) as CellArray;
  const [predictor] = image.littleEndian ? [] : await tagOf(image, 'Predictor');
  if (predictor === FLOAT_DIFFERENCES) image.littleEndian = true;
  if (predictor !== DIFFERENCES) return decode;

  setTag(image, PREDICTOR, NO_PREDICTOR);
  return async () => {
    const [cells, samples] = [await decode(), image.getSamplesPerPixel()];
    const [width, blockWidth] = [image.getWidth(), image.getTileWidth()];
    for (let index = 0; index < cells.length; index++) {
      const x = Math.floor(index / samples) % width;
      if (x % blockWidth !== 0) cells[index]! += cells[index - samples]!;
    }
    return cells;
  };
}
