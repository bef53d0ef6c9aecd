/** ITK's MetaImage: a text header with the cells after it (`.mha`) or in other files (`.mhd`). */
import { damaged, decoding } from '../model/errors.js';
import { DEFAULT_AXES, geometryOfAxes, placement } from '../model/geometry.js';
import type { GridMetadata } from '../model/grid.js';
import type { StoredType } from '../storage/encoding.js';
import { checkedShape, type Reader } from './format.js';
import { HeaderFields } from './header-fields.js';
import { type Header, numberedFiles, openPayload, type Payload, readHeader } from './payload.js';
import { rescale } from './rescale.js';

const FORMAT = 'MetaImage';
const LAST_FIELD = /^[^\S\r\n]*ElementDataFile\s*[=:].*(\r*\n|\r)?/im;

const scalarTypes: Readonly<Record<string, StoredType>> = {
  MET_CHAR: 'i8',
  MET_UCHAR: 'u8',
  MET_SHORT: 'i16',
  MET_USHORT: 'u16',
  MET_INT: 'i32',
  MET_UINT: 'u32',
  MET_LONG: 'i32',
  MET_ULONG: 'u32',
  MET_LONG_LONG: 'i64',
  MET_ULONG_LONG: 'u64',
  MET_FLOAT: 'f32',
  MET_DOUBLE: 'f64',
};
const types = {
  ...scalarTypes,
  ...Object.fromEntries(Object.entries(scalarTypes).map(([name, type]) => [`${name}_ARRAY`, type])),
};
const truths = { True: true, False: false, T: true, F: false, 1: true, 0: false };

function fieldsOf({ path, lines }: Header): HeaderFields {
  const fields = new HeaderFields(path);
  for (const [index, line] of lines.entries()) {
    const [, name, value] = /^(\w[^=:]*)[=:](.*)$/.exec(line) ?? [];
    if (name && !/^Comment\b/.test(name)) fields.add(index + 1, name, value!);
  }
  if (fields.text('NDims') === undefined) throw damaged(path, FORMAT, 'it has no NDims');
  return fields;
}

async function filesOf(fields: HeaderFields, header: Header, slices: number): Promise<string[]> {
  const stated = fields.text('ElementDataFile');
  if (!stated) throw fields.fault('ElementDataFile', 'but it must name a file, or be LOCAL');
  if (/^LOCAL$/i.test(stated)) return [];
  if (/^LIST(\s+\d+D?)?$/i.test(stated)) {
    const names = (await header.rest())
      .split(/[\r\n]+/)
      .map((name) => name.trim())
      .filter(Boolean);
    if (names.length === 0) throw fields.fault('ElementDataFile', 'but no files follow');
    return names;
  }
  const [, pattern, ...counts] =
    /^(.*%\d*[diu].*?)(?:\s+(\d+))?(?:\s+(\d+))?(?:\s+(\d+))?$/.exec(stated) ?? [];
  if (!pattern) return [stated];
  const [first = 1, last = first + slices - 1, step = 1] = counts.filter(Boolean).map(Number);
  return numberedFiles(pattern, first, last, step).slice(0, slices);
}

function geometryOf(fields: HeaderFields, rank: number, hasChannels: boolean): GridMetadata {
  const spacing = fields.numbers(fields.oneOf('ElementSpacing', 'ElementSize'), rank);
  const origin = fields.numbers(fields.oneOf('Offset', 'Position', 'Origin'), rank);
  const matrix = fields.numbers(
    fields.oneOf('TransformMatrix', 'Rotation', 'Orientation'),
    rank * rank,
  );
  const space = [...Array(Math.min(3, rank)).keys()];
  const signs = space.map((axis) => Math.sign(spacing?.[axis] || 1));
  const vectors = space.map((axis) =>
    space.map((row) => signs[axis]! * (matrix?.[axis * rank + row] ?? Number(row === axis))),
  );
  // ITK's frame is a patient's LPS. VTK, which has no such frame, writes question marks.
  const isPatient = rank >= 3 && matrix && !fields.text('AnatomicalOrientation')?.includes('?');
  const axes = [...DEFAULT_AXES.slice(0, rank)].map((axis, index) => ({
    axis,
    spacing: spacing?.[index],
    unit: index < 3 ? fields.text('DistanceUnits') : undefined,
  }));
  return {
    ...geometryOfAxes(hasChannels ? [{ axis: 'c' }, ...axes] : axes),
    ...placement(
      { origin: origin?.slice(0, 3), vectors: matrix || signs.includes(-1) ? vectors : undefined },
      isPatient ? 'LPS' : undefined,
    ),
  };
}

export const read: Reader = async ({ path }) => {
  const header = await readHeader(path, LAST_FIELD);
  const fields = fieldsOf(header);
  fields.choice('ObjectType', { Image: true }, 'Image');
  const rank = fields.whole('NDims', 1);
  const sizes = fields.numbers('DimSize', rank);
  if (!sizes) throw fields.fault('DimSize', '');
  const channels = fields.whole('ElementNumberOfChannels', 1, 1);
  const isTrue = (name: string, otherwise = 'False'): boolean =>
    fields.choice(name, truths, otherwise);
  const payload: Payload = {
    shape: checkedShape(path, channels > 1 ? [channels, ...sizes] : sizes),
    encoding: {
      stored: fields.choice('ElementType', types),
      bigEndian: isTrue(fields.oneOf('BinaryDataByteOrderMSB', 'ElementByteOrderMSB')),
    },
    packing: !isTrue('BinaryData', 'True') ? 'text' : isTrue('CompressedData') ? 'gzip' : 'raw',
    files: await decoding(path, FORMAT, () => filesOf(fields, header, sizes.at(-1)!)),
    skip: { bytes: fields.whole('HeaderSize', -1, 0) },
  };
  const metadata = geometryOf(fields, rank, channels > 1);
  const scaling = {
    slope: fields.numbers('ElementToIntensityFunctionSlope', 1)?.[0] ?? 1,
    intercept: fields.numbers('ElementToIntensityFunctionOffset', 1)?.[0] ?? 0,
  };
  // HeaderSize counts from the start of the file, also where that is the header's own.
  const counted = payload.skip.bytes! > 0 ? { ...header, end: 0 } : header;
  const { grid, files, close } = await openPayload(counted, FORMAT, payload);
  const numberType = payload.encoding.stored;
  return {
    grid: { ...rescale(grid, scaling), metadata },
    format: FORMAT,
    numberType,
    files,
    close,
  };
};
