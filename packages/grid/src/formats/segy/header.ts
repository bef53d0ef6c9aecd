/** The headers of SEG-Y, revisions 0 to 2. */
import type { StoredType } from '../../storage/encoding.js';

export const TEXT_BYTES = 3200;
export const FILE_HEADER_BYTES = 3600;
export const TRACE_HEADER_BYTES = 240;
export const BYTE_ORDER_MARK = 0x01020304;

/** A field's first byte, counted from 1 as the standard does, and its type. */
export type Field = readonly [
  byte: number,
  type: 'Uint8' | 'Int16' | 'Uint16' | 'Int32' | 'Uint32' | 'Float64' | 'BigUint64',
];

export const fileFields = {
  tracesInEnsemble: [3213, 'Uint16'],
  interval: [3217, 'Uint16'],
  samples: [3221, 'Uint16'],
  format: [3225, 'Uint16'],
  measurementSystem: [3255, 'Int16'],
  extendedSamples: [3269, 'Uint32'],
  extendedInterval: [3273, 'Float64'],
  byteOrder: [3297, 'Uint32'],
  revision: [3501, 'Uint8'],
  minorRevision: [3502, 'Uint8'],
  fixedLength: [3503, 'Int16'],
  extendedTexts: [3505, 'Int16'],
  extraTraceHeaders: [3507, 'Uint32'],
  traces: [3513, 'BigUint64'],
  firstTrace: [3521, 'BigUint64'],
  trailers: [3529, 'Int32'],
} as const satisfies Record<string, Field>;

export const traceFields = {
  numberInLine: [1, 'Int32'],
  numberInFile: [5, 'Int32'],
  record: [9, 'Int32'],
  numberInRecord: [13, 'Int32'],
  kind: [29, 'Int16'],
  groupElevation: [41, 'Int32'],
  elevationScalar: [69, 'Int16'],
  coordinateScalar: [71, 'Int16'],
  sourceX: [73, 'Int32'],
  sourceY: [77, 'Int32'],
  groupX: [81, 'Int32'],
  groupY: [85, 'Int32'],
  coordinateUnits: [89, 'Int16'],
  delay: [109, 'Int16'],
  samples: [115, 'Uint16'],
  interval: [117, 'Uint16'],
  weighting: [169, 'Int16'],
  cdpX: [181, 'Int32'],
  cdpY: [185, 'Int32'],
  inline: [189, 'Int32'],
  crossline: [193, 'Int32'],
  timeScalar: [215, 'Int16'],
} as const satisfies Record<string, Field>;

/** The formats of samples that are plain numbers, by their codes. */
export const plainFormats: Readonly<Record<number, StoredType>> = {
  2: 'i32',
  3: 'i16',
  5: 'f32',
  6: 'f64',
  8: 'i8',
  9: 'i64',
  10: 'u32',
  11: 'u16',
  12: 'u64',
  16: 'u8',
};

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

export function getField(header: DataView, [byte, type]: Field, bigEndian: boolean): number {
  return Number(header[`get${type}`](byte - 1, !bigEndian));
}

/** Fills a header, big-endian. */
export function setFields<Name extends string>(
  header: Uint8Array,
  fields: Readonly<Record<Name, Field>>,
  values: Partial<Record<Name, number>>,
): void {
  const view = viewOf(header);
  for (const [name, value] of Object.entries(values) as [Name, number][]) {
    const [byte, type] = fields[name];
    if (type === 'BigUint64') view.setBigUint64(byte - 1, BigInt(value));
    else view[`set${type}`](byte - 1, value);
  }
}

/** A negative scalar divides, and 0 stands for 1. */
export function scaled(value: number, scalar: number): number {
  return scalar < 0 ? value / -scalar : value * (scalar || 1);
}

/** Runs of ASCII, and the code in EBCDIC at which each starts. */
const EBCDIC_RUNS = {
  ABCDEFGHI: 0xc1,
  JKLMNOPQR: 0xd1,
  STUVWXYZ: 0xe2,
  '0123456789': 0xf0,
  '.<(+': 0x4b,
  ');': 0x5d,
  '-/': 0x60,
  ',%_': 0x6b,
  ':': 0x7a,
  '=': 0x7e,
};

/** Text in EBCDIC's capitals. Any other character is a space. */
export function ebcdic(text: string): Uint8Array {
  const runs = Object.entries(EBCDIC_RUNS);
  return Uint8Array.from(text.toUpperCase(), (sign) => {
    const run = runs.find(([signs]) => signs.includes(sign));
    return run ? run[1] + run[0].indexOf(sign) : 0x40;
  });
}
