/** How a DICOM file stores its pixels, and the refusal of those that we cannot read. */
import type { ElementType } from '../../model/element-type.js';
import { cutOff, GridInputError, unsupported } from '../../model/errors.js';
import { type ByteStore, readUpTo } from '../../storage/bytes.js';
import { storedTypeOf } from '../../storage/encoding.js';
import { checkedShape } from '../format.js';
import { requireDecodableSize } from '../image/codecs.js';
import type { FrameCodec } from '../image/frames.decoder.js';
import { type Attributes, type DicomFile, IMPLICIT, type Keyword } from './dataset.js';
import { frameCountOf } from './frames.js';
import { type Mosaic, mosaicOf } from './mosaic.js';

export interface Extent {
  readonly position: number;
  readonly length: number;
}

/** Values for stored numbers, with a list for each channel. */
export interface LookUpTable {
  /** The stored number of its first entry. */
  readonly first: number;
  readonly channels: readonly (Uint8Array | Uint16Array)[];
}

export interface PixelFormat {
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly type: ElementType;
  readonly bitsAllocated: number;
  readonly bitsStored: number;
  readonly highBit: number;
  readonly photometric: string;
  readonly inPlanes: boolean;
  readonly bigEndian: boolean;
  /** Whether bytes are stored two to a big-endian word. */
  readonly inSwappedPairs: boolean;
  readonly table: LookUpTable | undefined;
  readonly mosaic: Mosaic | undefined;
  /** Where uncompressed pixels start. */
  readonly start: number;
  /** The pieces of each frame, if they are compressed. */
  readonly packed: { readonly codec: FrameCodec; readonly frames: readonly Extent[][] } | undefined;
}

const CONVERT = 'Convert it to uncompressed DICOM or to NIfTI, with gdcmconv or dcm2niix.';
const UNDEFINED_LENGTH = 2 ** 32 - 1;
const [ITEM, SEQUENCE_END] = [0xe000fffe, 0xe0ddfffe];
const PHOTOMETRICS = /^(MONOCHROME[12]|PALETTE COLOR|RGB|YBR_(FULL(_422)?|[IR]CT)|)$/;

/** By how their transfer syntaxes end. */
const codecs: readonly (readonly [RegExp, FrameCodec])[] = [
  [/^\.5$/, 'RLE'],
  [/^\.4\.(5[01357]|70)$/, 'JPEG'],
  [/^\.4\.8[01]$/, 'JPEG-LS'],
  [/^\.4\.(9[01]|20[123])$/, 'JPEG 2000'],
];

function codecOf(name: string, syntax: string): FrameCodec | undefined {
  if (!/^[\d.]*$/.test(syntax)) throw new Error('its transfer syntax is no UID');
  const ending = syntax.startsWith(IMPLICIT) ? syntax.slice(IMPLICIT.length) : syntax;
  const codec = codecs.find(([pattern]) => pattern.test(ending))?.[1];
  if (codec || ['', '.1', '.2', '.1.99'].includes(ending)) return codec;
  const kind = /^\.4\.10\d/.test(ending)
    ? 'video, in '
    : /^\.4\.11\d/.test(ending)
      ? 'JPEG XL, in '
      : '';
  throw unsupported(name, `${kind}the transfer syntax ${syntax}`, CONVERT);
}

/** The fragments of compressed pixels, by frame. */
async function fragmentsOf(body: ByteStore, start: number, count: number): Promise<Extent[][]> {
  const items: (Extent & { opening: number })[] = [];
  for (let position = start; ;) {
    if (position + 8 > body.size) throw cutOff(body.name, position + 8, body.size);
    const head = Buffer.concat([await readUpTo(body, position, 10)], 10);
    if (head.readUInt32LE(0) === SEQUENCE_END) break;
    if (head.readUInt32LE(0) !== ITEM) throw new Error('its compressed pixels are not in items');
    items.push({
      position: position + 8,
      length: head.readUInt32LE(4),
      opening: head.readUInt16BE(8),
    });
    position += 8 + items.at(-1)!.length;
  }
  const [table, ...fragments] = items;
  if (!table || fragments.length < count)
    throw new Error(`it holds fewer than its ${count} frames`);
  if (count === 1) return [fragments];
  if (fragments.length === count) return fragments.map((fragment) => [fragment]);

  // A table of offsets says where frames start. With none, they start as the first does.
  const bytes = await readUpTo(body, table.position, table.length);
  const offsets = new Set(
    Array.from({ length: bytes.length / 4 }, (_, index) => bytes.readUInt32LE(4 * index)),
  );
  const frames: Extent[][] = [[]];
  for (const [index, fragment] of fragments.entries()) {
    const isFirst =
      offsets.size > 0
        ? offsets.has(fragment.position - fragments[0]!.position)
        : fragment.opening === fragments[0]!.opening;
    if (isFirst && index > 0) frames.push([]);
    frames.at(-1)!.push(fragment);
  }
  if (frames.length !== count)
    throw new Error(`it holds ${frames.length} frames, and not ${count}`);
  return frames;
}

function tableOf(
  holder: Attributes,
  descriptor: Keyword,
  data: readonly Keyword[],
  isSigned: boolean,
): LookUpTable {
  const [stated = 1, first = 0, bits = 16] = holder.words(descriptor);
  const count = stated || 2 ** 16;
  const channels = data.map((keyword) => {
    const words = Uint16Array.from(holder.words(keyword));
    // Entries of 8 bits are usually two to a word.
    const entries = bits <= 8 && words.length < count ? new Uint8Array(words.buffer) : words;
    if (entries.length < count) throw new Error('a look-up table is too short');
    return entries.subarray(0, count);
  });
  return { first: isSigned ? (first << 16) >> 16 : first, channels };
}

function lookUpTableOf(
  name: string,
  attributes: Attributes,
  isSigned: boolean,
): LookUpTable | undefined {
  const [modality] = attributes.items('ModalityLUTSequence');
  if (attributes.text('PhotometricInterpretation') !== 'PALETTE COLOR') {
    return modality && tableOf(modality, 'LUTDescriptor', ['LUTData'], isSigned);
  }
  if (!attributes.element('RedPaletteData'))
    throw unsupported(name, 'a segmented palette', 'Convert it to RGB.');
  return tableOf(
    attributes,
    'RedPaletteDescriptor',
    ['RedPaletteData', 'GreenPaletteData', 'BluePaletteData'],
    isSigned,
  );
}

export function isImage(attributes: Attributes): boolean {
  return attributes.element('Rows') !== undefined || attributes.element('PixelData') !== undefined;
}

/** The bits that a frame takes when it is not compressed. Two pixels of 4:2:2 share their colour. */
export function frameBitsOf(format: Omit<PixelFormat, 'packed'>): number {
  const { width, height, samples, bitsAllocated, photometric } = format;
  return width * height * (photometric === 'YBR_FULL_422' ? 2 : samples) * bitsAllocated;
}

export async function pixelFormatOf({
  attributes,
  syntax,
  bigEndian,
  body,
}: DicomFile): Promise<PixelFormat> {
  const { name } = body;
  const wordOf = (keyword: Keyword): number | undefined => attributes.words(keyword)[0];
  const [codec, count] = [codecOf(name, syntax), frameCountOf(attributes)];
  const floats = attributes.element('FloatPixelData') ?? attributes.element('DoubleFloatPixelData');
  const pixels = attributes.element('PixelData') ?? floats;
  if (!pixels) {
    throw new GridInputError(
      `${name} describes an image, but holds no pixels. If it was not saved as a header alone, copy it again.`,
    );
  }
  if (attributes.element('TotalPixelMatrixColumns') && count > 1) {
    throw unsupported(name, 'the tiles of a whole slide', 'Convert it to OME-TIFF.');
  }
  const photometric = attributes.text('PhotometricInterpretation');
  if (!PHOTOMETRICS.test(photometric)) {
    throw unsupported(
      name,
      `the colours ${photometric.replace(/\W/g, ' ').slice(0, 16)}`,
      'Convert it to RGB.',
    );
  }

  const [width = 1, height = 1, samples = 1] = checkedShape(name, [
    wordOf('Columns'),
    wordOf('Rows'),
    wordOf('SamplesPerPixel') ?? 1,
  ]);
  const bitsAllocated = wordOf('BitsAllocated') ?? 0;
  const isSigned = wordOf('PixelRepresentation') === 1;
  if (
    !(floats ? [32, 64] : [1, 8, 16, 32]).includes(bitsAllocated) ||
    (codec && bitsAllocated === 1)
  ) {
    throw unsupported(
      name,
      `pixels of ${bitsAllocated} bits${codec ? ` in ${codec}` : ''}`,
      CONVERT,
    );
  }
  const type = storedTypeOf(
    floats ? 'f' : isSigned ? 'i' : 'u',
    Math.ceil(bitsAllocated / 8),
  ) as ElementType;
  const bitsStored = Math.min(wordOf('BitsStored') || bitsAllocated, bitsAllocated);
  const highBit = Math.max(bitsStored - 1, Math.min(wordOf('HighBit') ?? 0, bitsAllocated - 1));
  if (samples !== (/^(RGB|YBR)/.test(photometric) ? 3 : 1) && photometric !== '') {
    throw new Error(`it has ${samples} samples in a pixel of ${photometric}`);
  }
  requireDecodableSize(name, (width * height * samples * bitsAllocated) / 8);
  const format = {
    ...{ width, height, samples, type, bitsAllocated, bitsStored, highBit, photometric, bigEndian },
    inPlanes: wordOf('PlanarConfiguration') === 1,
    inSwappedPairs: bigEndian && bitsAllocated <= 8 && pixels.vr === 'OW',
    table: lookUpTableOf(name, attributes, isSigned),
    mosaic: mosaicOf(name, attributes),
    start: pixels.dataOffset,
  };
  if ((pixels.length === UNDEFINED_LENGTH) !== (codec !== undefined)) {
    throw new Error('its pixels are not stored as its transfer syntax says');
  }
  if (codec)
    return { ...format, packed: { codec, frames: await fragmentsOf(body, format.start, count) } };

  const needed = Math.ceil((frameBitsOf(format) * count) / 8);
  const present = Math.min(pixels.length, body.size - format.start);
  if (needed > present) throw cutOff(name, needed, present);
  // Some converters unpack 4:2:2, and leave its name.
  const isUnpacked = photometric === 'YBR_FULL_422' && present >= 1.5 * needed;
  return { ...format, ...(isUnpacked && { photometric: 'YBR_FULL' }), packed: undefined };
}
