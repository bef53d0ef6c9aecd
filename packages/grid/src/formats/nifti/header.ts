import { cutOff, damaged } from '../../model/errors.js';

/** A NIfTI header's numbers, by the standard's names for them. */
export type NiftiFields = Readonly<Record<string, readonly number[]>>;

export interface NiftiHeader {
  readonly version: 1 | 2;
  readonly bigEndian: boolean;
  /** Whether the cells are in a separate `.img` file. */
  readonly detached: boolean;
  readonly fields: NiftiFields;
}

const numberSizes = { Uint8: 1, Int16: 2, Int32: 4, BigInt64: 8, Float32: 4, Float64: 8 } as const;
type NumberType = keyof typeof numberSizes;
type Place = readonly [offset: number, type: NumberType];

/** Each field's count, and its place in versions 1 and 2. `quatern` runs on through `qoffset`. */
const fieldPlaces: Readonly<Record<string, readonly [number, Place, Place]>> = {
  sizeof_hdr: [1, [0, 'Int32'], [0, 'Int32']],
  dim_info: [1, [39, 'Uint8'], [524, 'Uint8']],
  dim: [8, [40, 'Int16'], [16, 'BigInt64']],
  datatype: [1, [70, 'Int16'], [12, 'Int16']],
  bitpix: [1, [72, 'Int16'], [14, 'Int16']],
  pixdim: [8, [76, 'Float32'], [104, 'Float64']],
  vox_offset: [1, [108, 'Float32'], [168, 'BigInt64']],
  scl_slope: [1, [112, 'Float32'], [176, 'Float64']],
  scl_inter: [1, [116, 'Float32'], [184, 'Float64']],
  xyzt_units: [1, [123, 'Uint8'], [500, 'Int32']],
  toffset: [1, [136, 'Float32'], [216, 'Float64']],
  qform_code: [1, [252, 'Int16'], [344, 'Int32']],
  sform_code: [1, [254, 'Int16'], [348, 'Int32']],
  quatern: [6, [256, 'Float32'], [352, 'Float64']],
  srow: [12, [280, 'Float32'], [400, 'Float64']],
};

export const headerSizes = { 1: 348, 2: 540 } as const;
const magicOffsets = { 1: 344, 2: 4 } as const;
/** Four bytes after the header say whether extensions follow. */
export const EXTENSION_FLAG_BYTES = 4;

export function parseHeader(name: string, bytes: Buffer): NiftiHeader {
  const claims = bytes.length < 4 ? [] : [bytes.readInt32LE(), bytes.readInt32BE()];
  const version = ([1, 2] as const).find((candidate) => claims.includes(headerSizes[candidate]));
  if (!version) throw damaged(name, 'NIfTI', 'it does not start with a NIfTI header');
  if (bytes.length < headerSizes[version]) throw cutOff(name, headerSizes[version], bytes.length);
  const magic = bytes.toString('latin1', magicOffsets[version], magicOffsets[version] + 3);
  if (magic !== `n+${version}` && magic !== `ni${version}`) {
    throw damaged(name, 'NIfTI', 'its header lacks the NIfTI mark, as Analyze files do');
  }

  const bigEndian = claims[0] !== headerSizes[version];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const fields = Object.entries(fieldPlaces).map(([field, places]) => {
    const [offset, type] = places[version];
    const numberAt = (index: number): number =>
      Number(view[`get${type}`](offset + index * numberSizes[type], !bigEndian));
    return [field, Array.from({ length: places[0] }, (_, index) => numberAt(index))];
  });
  return { version, bigEndian, detached: magic[1] === 'i', fields: Object.fromEntries(fields) };
}

/** A little-endian header, and the flag that no extensions follow. */
export function formatHeader(version: 1 | 2, fields: NiftiFields): Buffer {
  const bytes = Buffer.alloc(headerSizes[version] + EXTENSION_FLAG_BYTES);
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
