/** Parses a DICOM file as far as its pixels. */
import { promisify } from 'node:util';
import { inflateRaw } from 'node:zlib';
import dicomParser, { type DataSet, type Element } from 'dicom-parser';
import { decoding } from '../../model/errors.js';
import { type ByteStore, openBytes, readUpTo, windowOf } from '../../storage/bytes.js';
import { memoryBytes } from '../../storage/memory-bytes.js';
import { hasPreamble, isBare, META_START } from './signature.js';

/** The attributes that we read. None says who the patient is. */
const tags = {
  TransferSyntaxUID: 'x00020010',
  ImageType: 'x00080008',
  Modality: 'x00080060',
  SeriesDescription: 'x0008103e',
  EchoNumbers: 'x00180086',
  SpacingBetweenSlices: 'x00180088',
  TriggerTime: 'x00181060',
  FrameTime: 'x00181063',
  FrameTimeVector: 'x00181065',
  ImagerPixelSpacing: 'x00181164',
  NominalScannedPixelSpacing: 'x00182010',
  SeriesInstanceUID: 'x0020000e',
  SeriesNumber: 'x00200011',
  AcquisitionNumber: 'x00200012',
  InstanceNumber: 'x00200013',
  ImagePositionPatient: 'x00200032',
  ImageOrientationPatient: 'x00200037',
  TemporalPositionIdentifier: 'x00200100',
  FrameContentSequence: 'x00209111',
  PlanePositionSequence: 'x00209113',
  PlaneOrientationSequence: 'x00209116',
  TemporalPositionIndex: 'x00209128',
  DimensionIndexValues: 'x00209157',
  SamplesPerPixel: 'x00280002',
  PhotometricInterpretation: 'x00280004',
  PlanarConfiguration: 'x00280006',
  NumberOfFrames: 'x00280008',
  FrameIncrementPointer: 'x00280009',
  Rows: 'x00280010',
  Columns: 'x00280011',
  PixelSpacing: 'x00280030',
  BitsAllocated: 'x00280100',
  BitsStored: 'x00280101',
  HighBit: 'x00280102',
  PixelRepresentation: 'x00280103',
  RescaleIntercept: 'x00281052',
  RescaleSlope: 'x00281053',
  RedPaletteDescriptor: 'x00281101',
  RedPaletteData: 'x00281201',
  GreenPaletteData: 'x00281202',
  BluePaletteData: 'x00281203',
  ModalityLUTSequence: 'x00283000',
  LUTDescriptor: 'x00283002',
  LUTData: 'x00283006',
  PixelMeasuresSequence: 'x00289110',
  PixelValueTransformationSequence: 'x00289145',
  CsaImageHeader: 'x00291010',
  TotalPixelMatrixColumns: 'x00480006',
  ImagePlanePixelSpacing: 'x30020011',
  GridFrameOffsetVector: 'x3004000c',
  DoseGridScaling: 'x3004000e',
  SharedFunctionalGroupsSequence: 'x52009229',
  PerFrameFunctionalGroupsSequence: 'x52009230',
  FloatPixelData: 'x7fe00008',
  DoubleFloatPixelData: 'x7fe00009',
  PixelData: 'x7fe00010',
} as const;

export type Keyword = keyof typeof tags;

/** A data set, or an item of a sequence in one. What is absent is empty. */
export interface Attributes {
  element(keyword: Keyword): Element | undefined;
  text(keyword: Keyword): string;
  /** Of decimal and integer strings. */
  numbers(keyword: Keyword): number[];
  /** Of binary integers. */
  words(keyword: Keyword, bits?: 16 | 32): number[];
  bytes(keyword: Keyword): Buffer;
  items(keyword: Keyword): Attributes[];
}

export interface DicomFile {
  readonly attributes: Attributes;
  readonly syntax: string;
  readonly bigEndian: boolean;
  /** Its data set, to which the offsets of elements refer. */
  readonly body: ByteStore;
}

export const IMPLICIT = '1.2.840.10008.1.2';
const [EXPLICIT, BIG_ENDIAN, DEFLATED] = ['1', '2', '1.99'].map((end) => `${IMPLICIT}.${end}`) as [
  string,
  string,
  string,
];
/** Most headers end within this many bytes. */
const FIRST_BYTES = 2 ** 14;

function attributesOf(set: DataSet): Attributes {
  const element = (keyword: Keyword): Element | undefined => set.elements[tags[keyword]];
  const text = (keyword: Keyword): string => set.string(tags[keyword]) ?? '';
  return {
    element,
    text,
    numbers(keyword) {
      const numbers = text(keyword)
        .split('\\')
        .filter((part) => part.trim());
      // Some programs write the decimal comma of their locale.
      return numbers.map((part) => Number(part.replace(',', '.')));
    },
    words: (keyword, bits = 16) =>
      Array.from(
        { length: Math.min(element(keyword)?.length ?? 0, set.byteArray.length) / (bits / 8) },
        (_, index) => set[`uint${bits}`](tags[keyword], index)!,
      ),
    bytes(keyword) {
      const { dataOffset = 0, length = 0 } = element(keyword) ?? {};
      return Buffer.from(set.byteArray.subarray(dataOffset, dataOffset + length));
    },
    items: (keyword) => (element(keyword)?.items ?? []).map((item) => attributesOf(item.dataSet!)),
  };
}

/** The library throws strings and objects, and may quote the file's bytes in them. */
function parsing<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch {
    throw new Error('its attributes break off, or overrun one another');
  }
}

/** A file's transfer syntax, if it states one, and its data set. */
async function split(store: ByteStore): Promise<{ syntax: string; body: ByteStore }> {
  const start = await readUpTo(store, 0, FIRST_BYTES);
  if (!hasPreamble(start) && !isBare(start)) throw new Error('it does not start like one');
  const stream = new dicomParser.ByteStream(
    dicomParser.littleEndianByteArrayParser,
    start,
    hasPreamble(start) ? META_START : 0,
  );
  let syntax = '';
  while (start[stream.position] === 2 && start[stream.position + 1] === 0) {
    const { tag, dataOffset, length } = parsing(() => dicomParser.readDicomElementExplicit(stream));
    if (tag === tags.TransferSyntaxUID)
      syntax = dicomParser.readFixedString(start, dataOffset, length).trim();
  }
  if (stream.position >= store.size) throw new Error('it ends before its attributes');
  const body = windowOf(store, stream.position, store.size - stream.position);
  if (syntax !== DEFLATED) return { syntax, body };
  const unpacked = await promisify(inflateRaw)(await readUpTo(body, 0, body.size), {
    maxOutputLength: 2 ** 31,
  });
  return { syntax, body: memoryBytes(store.name, unpacked) };
}

async function parse(store: ByteStore): Promise<DicomFile> {
  const { syntax, body } = await split(store);
  for (let length = FIRST_BYTES; ; length *= 8) {
    const bytes = await readUpTo(body, 0, length);
    // Files misstate whether they spell out their types, or state no syntax at all.
    const isExplicit = /^[A-Z]{2}$/.test(bytes.toString('latin1', 4, 6));
    const bigEndian = syntax ? syntax === BIG_ENDIAN : isExplicit && bytes[0] === 0;
    const options = {
      TransferSyntaxUID: bigEndian ? BIG_ENDIAN : isExplicit ? EXPLICIT : IMPLICIT,
      untilTag: tags.PixelData,
    };
    const isWhole = bytes.length === body.size;
    try {
      const set = parsing(() => dicomParser.parseDicom(bytes, options));
      if (isWhole || set.elements[tags.PixelData])
        return { attributes: attributesOf(set), syntax, bigEndian, body };
    } catch (error) {
      if (isWhole) throw error;
    }
  }
}

/** Opens a file for as long as `use` takes. A series has too many to keep open. */
export async function withDicom<Result>(
  path: string,
  use: (file: DicomFile) => Result | Promise<Result>,
): Promise<Result> {
  const store = await openBytes(path);
  return decoding(path, 'DICOM', async () => use(await parse(store))).finally(store.close);
}

/** Opens the data sets of files that were parsed before, each for as long as `use` takes. */
export function bodyOpener(): <Result>(
  path: string,
  use: (body: ByteStore) => Promise<Result>,
) => Promise<Result> {
  // A deflated one is unpacked whole, so it is kept for its other frames.
  let unpacked: ByteStore | undefined;
  return (path, use) =>
    decoding(path, 'DICOM', async () => {
      if (unpacked?.name === path) return use(unpacked);
      const store = await openBytes(path);
      try {
        const { syntax, body } = await split(store);
        if (syntax === DEFLATED) unpacked = body;
        return await use(body);
      } finally {
        await store.close();
      }
    });
}
