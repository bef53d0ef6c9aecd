/** The words of NRRD headers. */
import type { PatientFrame } from '../../model/geometry.js';
import type { StoredType } from '../../storage/encoding.js';
import type { Packing } from '../payload.js';

/** The first spelling of each is the one to write. */
export const typeNames = {
  i8: ['int8', 'int8_t', 'signed char'],
  u8: ['uint8', 'uint8_t', 'uchar', 'unsigned char'],
  i16: ['int16', 'int16_t', 'short', 'short int', 'signed short', 'signed short int'],
  u16: ['uint16', 'uint16_t', 'ushort', 'unsigned short', 'unsigned short int'],
  i32: ['int32', 'int32_t', 'int', 'signed int'],
  u32: ['uint32', 'uint32_t', 'uint', 'unsigned int'],
  i64: [
    'int64',
    'int64_t',
    'long long',
    'long long int',
    'signed long long',
    'signed long long int',
  ],
  u64: ['uint64', 'uint64_t', 'ulonglong', 'unsigned long long', 'unsigned long long int'],
  f32: ['float'],
  f64: ['double'],
} as const satisfies Partial<Record<StoredType, readonly string[]>>;

export const types: Readonly<Record<string, StoredType>> = Object.fromEntries(
  [0, 1, 2, 3, 4, 5].flatMap((choice) =>
    Object.entries(typeNames).flatMap(([type, names]) =>
      names[choice] ? [[names[choice], type as StoredType]] : [],
    ),
  ),
);

export const packings: Readonly<Record<string, Packing>> = {
  raw: 'raw',
  gzip: 'gzip',
  bzip2: 'bzip2',
  text: 'text',
  hex: 'hex',
  gz: 'gzip',
  bz2: 'bzip2',
  txt: 'text',
  ascii: 'text',
};

export interface Space {
  /** With 4, the last is time. */
  readonly dimension: number;
  readonly frame?: PatientFrame;
}

export const spaces: Readonly<Record<string, Space>> = Object.fromEntries(
  (
    [
      ['left-posterior-superior', 'LPS'],
      ['right-anterior-superior', 'RAS'],
      ['left-anterior-superior', 'LAS'],
      ['scanner-xyz'],
      ['3D-right-handed'],
      ['3D-left-handed'],
    ] as const
  ).flatMap(([name, frame]): [string, Space][] => [
    [name, { dimension: 3, frame }],
    [`${name}-time`, { dimension: 4, frame }],
    ...(frame ? [3, 4] : []).map((dimension): [string, Space] => [
      frame + 'T'.repeat(dimension - 3),
      { dimension, frame },
    ]),
  ]),
);

/** All the fields of the format. Those at the end say nothing of values or places. */
export const fieldNames = [
  'type, dimension, sizes, encoding, endian, data file, line skip, byte skip',
  'kinds, spacings, units, axis mins, axis maxs, centers, centerings, measurement frame',
  'space, space dimension, space units, space origin, space directions',
  'content, labels, thicknesses, number, block size, min, max, old min, old max, sample units',
].flatMap((line) => line.split(', '));

/** What an output repeats of an NRRD input, under `headers.nrrd`. */
export interface NrrdHeaders {
  /** The kind of each axis that is not space, by its letter. */
  readonly kinds: Readonly<Record<string, string>>;
  /** In LPS: the vectors of the frame in which cells that are vectors or tensors are measured. */
  readonly measurementFrame?: readonly (readonly number[])[] | undefined;
  /** The lines of diffusion MRI, without which its volumes mean nothing. */
  readonly pairs: readonly string[];
}
