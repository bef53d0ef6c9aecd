import { cutOff, damaged, unsupported } from '../../model/errors.js';
import type { StoredType } from '../../storage/encoding.js';

/** A NIfTI header's numbers, by the standard's names for them. */
export type NiftiFields = Readonly<Record<string, readonly number[]>>;

/** An extension's code, and its bytes in base64. */
export type Extension = readonly [code: number, content: string];

/** What passes from a NIfTI input to a NIfTI output, in `metadata.headers`. */
export interface NiftiHeaders {
  readonly nifti?: NiftiFields;
  readonly niftiExtensions?: readonly Extension[];
  /** The number of axes, if the user named them. */
  readonly niftiNamedAxes?: number;
}

export interface NiftiHeader {
  /** Analyze 7.5, from which NIfTI grew, has no orientation or units. */
  readonly isAnalyze: boolean;
  readonly version: 1 | 2;
  readonly bigEndian: boolean;
  /** Whether the cells are in a separate `.img` file. */
  readonly detached: boolean;
  readonly fields: NiftiFields;
}

export const typesByCode: Readonly<Record<number, StoredType>> = {
  2: 'u8',
  4: 'i16',
  8: 'i32',
  16: 'f32',
  64: 'f64',
  256: 'i8',
  512: 'u16',
  768: 'u32',
  1024: 'i64',
  1280: 'u64',
};

const numberSizes = { Uint8: 1, Int16: 2, Int32: 4, BigInt64: 8, Float32: 4, Float64: 8 } as const;
type NumberType = keyof typeof numberSizes;
type Place = readonly [offset: number, type: NumberType];

/** Each field's count, and its place in versions 1 and 2. `quatern` runs on through `qoffset`. */
const fieldPlaces: Readonly<Record<string, readonly [number, Place, Place]>> = {
  sizeof_hdr: [1, [0, 'Int32'], [0, 'Int32']],
  dim_info: [1, [39, 'Uint8'], [524, 'Uint8']],
  dim: [8, [40, 'Int16'], [16, 'BigInt64']],
  intent_p: [3, [56, 'Float32'], [80, 'Float64']],
  intent_code: [1, [68, 'Int16'], [504, 'Int32']],
  datatype: [1, [70, 'Int16'], [12, 'Int16']],
  bitpix: [1, [72, 'Int16'], [14, 'Int16']],
  slice_start: [1, [74, 'Int16'], [224, 'BigInt64']],
  pixdim: [8, [76, 'Float32'], [104, 'Float64']],
  vox_offset: [1, [108, 'Float32'], [168, 'BigInt64']],
  scl_slope: [1, [112, 'Float32'], [176, 'Float64']],
  scl_inter: [1, [116, 'Float32'], [184, 'Float64']],
  slice_end: [1, [120, 'Int16'], [232, 'BigInt64']],
  slice_code: [1, [122, 'Uint8'], [496, 'Int32']],
  xyzt_units: [1, [123, 'Uint8'], [500, 'Int32']],
  cal: [2, [124, 'Float32'], [192, 'Float64']],
  slice_duration: [1, [132, 'Float32'], [208, 'Float64']],
  toffset: [1, [136, 'Float32'], [216, 'Float64']],
  descrip: [80, [148, 'Uint8'], [240, 'Uint8']],
  aux_file: [24, [228, 'Uint8'], [320, 'Uint8']],
  qform_code: [1, [252, 'Int16'], [344, 'Int32']],
  sform_code: [1, [254, 'Int16'], [348, 'Int32']],
  quatern: [6, [256, 'Float32'], [352, 'Float64']],
  srow: [12, [280, 'Float32'], [400, 'Float64']],
  intent_name: [16, [328, 'Uint8'], [508, 'Uint8']],
};
const ANALYZE_FIELDS = [
  'dim',
  'datatype',
  'pixdim',
  'vox_offset',
  'scl_slope',
  'scl_inter',
  'cal',
  'descrip',
];
/** Where version 1 keeps `glmax` and `glmin`, which the standard leaves unused. */
const GLMAX_OFFSET = 140;
const EXTENSION_ALIGNMENT = 16;

export const headerSizes = { 1: 348, 2: 540 } as const;
const magicOffsets = { 1: 344, 2: 4 } as const;
/** Four bytes after the header say whether extensions follow. */
export const EXTENSION_FLAG_BYTES = 4;

export function parseHeader(name: string, bytes: Uint8Array): NiftiHeader {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const textAt = (start: number, length: number): string =>
    String.fromCharCode(...bytes.subarray(start, start + length));
  const claims = bytes.length < 4 ? [] : [view.getInt32(0, true), view.getInt32(0)];
  const version = ([1, 2] as const).find((candidate) => claims.includes(headerSizes[candidate]));
  if (textAt(0, 4) === 'ENVI') {
    throw unsupported(
      name,
      'the format ENVI',
      'Read its cells as raw binary, or convert it to TIFF.',
    );
  }
  if (!version) throw damaged(name, 'NIfTI', 'it does not start with a NIfTI header');
  if (bytes.length < headerSizes[version]) throw cutOff(name, headerSizes[version], bytes.length);
  const magic = textAt(magicOffsets[version], 3);
  const isAnalyze = magic !== `n+${version}` && magic !== `ni${version}`;
  if (isAnalyze && !(version === 1 && /\.hdr(\.gz)?$/i.test(name))) {
    throw damaged(name, 'NIfTI', 'its header lacks the NIfTI mark');
  }

  const bigEndian = claims[0] !== headerSizes[version];
  const fields = Object.entries(fieldPlaces).map(([field, places]) => {
    const [offset, type] = places[version];
    const numberAt = (index: number): number =>
      Number(view[`get${type}`](offset + index * numberSizes[type], !bigEndian));
    return [field, Array.from({ length: places[0] }, (_, index) => numberAt(index))];
  });
  const own = fields.filter(([field]) => !isAnalyze || ANALYZE_FIELDS.includes(field as string));
  const gl =
    version === 1 ? [0, 4].map((step) => view.getInt32(GLMAX_OFFSET + step, !bigEndian)) : [];
  const detached = isAnalyze || magic[1] === 'i';
  return { isAnalyze, version, bigEndian, detached, fields: { ...Object.fromEntries(own), gl } };
}

/** The extensions in the bytes between a header and the cells. */
export function parseExtensions(bytes: Buffer, bigEndian: boolean): Extension[] {
  const extensions: Extension[] = [];
  const numberAt = (offset: number): number =>
    bigEndian ? bytes.readInt32BE(offset) : bytes.readInt32LE(offset);
  for (let start = EXTENSION_FLAG_BYTES; bytes[0] && start + 8 <= bytes.length;) {
    const end = start + numberAt(start);
    if (end < start + 8 || end > bytes.length) break;
    extensions.push([numberAt(start + 4), bytes.toString('base64', start + 8, end)]);
    start = end;
  }
  return extensions;
}

function formatExtension([code, content]: Extension): Buffer {
  const data = Buffer.from(content, 'base64');
  const bytes = Buffer.alloc(
    Math.ceil((8 + data.length) / EXTENSION_ALIGNMENT) * EXTENSION_ALIGNMENT,
  );
  bytes.writeInt32LE(bytes.length);
  bytes.writeInt32LE(code, 4);
  bytes.set(data, 8);
  return bytes;
}

/** A little-endian header, and its extensions. */
export function formatHeader(
  version: 1 | 2,
  fields: NiftiFields,
  extensions: readonly Extension[],
): Buffer {
  const flag = Uint8Array.of(extensions.length > 0 ? 1 : 0, 0, 0, 0);
  const bytes = Buffer.concat([
    Buffer.alloc(headerSizes[version]),
    flag,
    ...extensions.map(formatExtension),
  ]);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const complete: NiftiFields = {
    ...fields,
    sizeof_hdr: [headerSizes[version]],
    vox_offset: [bytes.length],
  };
  for (const [field, places] of Object.entries(fieldPlaces)) {
    const [offset, type] = places[version];
    complete[field]?.slice(0, places[0]).forEach((value, index) => {
      const position = offset + index * numberSizes[type];
      if (type === 'BigInt64') view.setBigInt64(position, BigInt(value), true);
      else view[`set${type}`](position, value, true);
    });
  }
  bytes.write(version === 1 ? 'n+1\0' : 'n+2\0\r\n\x1a\n', magicOffsets[version], 'latin1');
  return bytes;
}
