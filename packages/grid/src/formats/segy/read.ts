/** Seismic traces in SEG-Y. */
import { cutOff, damaged, GridInputError, unsupported } from '../../model/errors.js';
import { type ByteStore, closingOnFailure, openBytes, readUpTo } from '../../storage/bytes.js';
import { encodedSize, type Encoding } from '../../storage/encoding.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { type Conversion, type Records, recordStore } from '../../storage/records.js';
import type { Reader, StoredArray } from '../format.js';
import { rescale } from '../rescale.js';
import {
  BYTE_ORDER_MARK,
  FILE_HEADER_BYTES,
  fileFields,
  getField,
  plainFormats,
  TEXT_BYTES,
  TRACE_HEADER_BYTES,
  traceFields,
  viewOf,
} from './header.js';
import { commonValue, layoutOf, surveyFields, type TraceHeaders } from './survey.js';

const FORMAT = 'SEG-Y';
const HEADERS_AT_A_TIME = 4096;
/** `EndText`, the stanza that ends a varying number of text headers, in ASCII and in EBCDIC. */
const LAST_TEXT = [Buffer.from('EndText'), Buffer.from('c59584e385a7a3', 'hex')];

interface SampleFormat extends Conversion {
  readonly name: string;
  readonly bytes: number;
  readonly encoding: Encoding;
}

/** What one unit of an IBM float's fraction is worth, by the byte with its sign and power of 16. */
const IBM_FACTORS = Float64Array.from(
  { length: 256 },
  (_, head) => (head > 127 ? -1 : 1) * 16 ** ((head & 127) - 70),
);

function sampleFormatOf(path: string, code: number, bigEndian: boolean): SampleFormat {
  const stored = plainFormats[code];
  if (stored) {
    const bytes = encodedSize({ stored });
    return { name: stored, bytes, cellBytes: bytes, encoding: { stored, bigEndian } };
  }
  if (code === 1) {
    const read: Conversion['read'] = (words, cells) => {
      const [from, to] = [viewOf(words), viewOf(cells)];
      for (let at = 0; at < cells.length; at += 4) {
        const word = from.getUint32(at, !bigEndian);
        const value = (word & 0xffffff) * IBM_FACTORS[word >>> 24]!;
        if (Math.abs(value) >= 2 ** 128) {
          throw new GridInputError(
            `${path} holds the IBM float ${value.toPrecision(3)}, which is too large for f32. ` +
              'If its samples are IEEE floats, set its format code to 5.',
          );
        }
        to.setFloat32(at, value, true);
      }
    };
    return { name: 'IBM f32', bytes: 4, cellBytes: 4, encoding: { stored: 'f32' }, read };
  }
  if (code === 7 || code === 15) {
    const method = `read${code === 7 ? 'Int' : 'UInt'}${bigEndian ? 'BE' : 'LE'}` as const;
    const read: Conversion['read'] = (words, cells) => {
      for (let at = 0; 4 * at < cells.length; at++)
        cells.writeInt32LE(words[method](3 * at, 3), 4 * at);
    };
    return {
      name: code === 7 ? 'i24' : 'u24',
      bytes: 3,
      cellBytes: 4,
      encoding: { stored: 'i32' },
      read,
    };
  }
  if (code === 4)
    throw unsupported(path, 'fixed point with gain (format 4)', 'Save it with IEEE floats.');
  throw damaged(path, FORMAT, `its samples have the format code ${code}, which means nothing`);
}

async function afterTexts(store: ByteStore, count: number): Promise<number> {
  if (count >= 0) return FILE_HEADER_BYTES + count * TEXT_BYTES;
  for (let start = FILE_HEADER_BYTES; start < store.size; start += TEXT_BYTES) {
    const text = await readUpTo(store, start, TEXT_BYTES);
    if (LAST_TEXT.some((stanza) => text.includes(stanza))) return start + TEXT_BYTES;
  }
  throw damaged(store.name, FORMAT, 'its text headers never end');
}

async function readTraceHeaders(
  store: ByteStore,
  first: number,
  { count, stride }: Records,
  bigEndian: boolean,
): Promise<TraceHeaders> {
  const columns = surveyFields.map((name) => [name, new Int32Array(count)] as const);
  const buffers = Array.from(
    { length: Math.min(count, HEADERS_AT_A_TIME) },
    () => new Uint8Array(TRACE_HEADER_BYTES),
  );
  const views = buffers.map(viewOf);
  for (let done = 0; done < count; done += buffers.length) {
    const batch = buffers.slice(0, count - done);
    await store.read(batch.map((bytes, at) => ({ position: first + (done + at) * stride, bytes })));
    for (const [name, column] of columns) {
      batch.forEach(
        (_, at) => (column[done + at] = getField(views[at]!, traceFields[name], bigEndian)),
      );
    }
  }
  return Object.fromEntries(columns) as Record<keyof TraceHeaders, Int32Array>;
}

async function openTraces(store: ByteStore): Promise<StoredArray> {
  const { name: path, size } = store;
  if (size < FILE_HEADER_BYTES) throw cutOff(path, FILE_HEADER_BYTES, size);
  const header = viewOf(await readUpTo(store, 0, FILE_HEADER_BYTES));
  if (getField(header, fileFields.byteOrder, true) === 0x02010403) {
    throw unsupported(path, 'bytes that are swapped in pairs', 'Save it big-endian.');
  }
  const bigEndian =
    getField(header, fileFields.byteOrder, false) !== BYTE_ORDER_MARK &&
    getField(header, fileFields.format, true) < 256;
  const stated = (name: keyof typeof fileFields): number =>
    getField(header, fileFields[name], bigEndian);
  // Some writers take the two bytes for one number, and swap them or write 1 for 1.0.
  const version = stated('revision') || stated('minorRevision');
  const revision = version <= 2 ? version : 0;
  // Earlier revisions left these bytes to each writer.
  const since2 = (name: keyof typeof fileFields): number => (revision >= 2 ? stated(name) : 0);
  const format = sampleFormatOf(path, stated('format'), bigEndian);
  if (since2('trailers') < 0 && !since2('traces')) {
    throw unsupported(path, 'a trailer of unstated length', 'Save it without its trailer.');
  }
  if (since2('extraTraceHeaders') > 0 && stated('fixedLength') !== 1) {
    throw unsupported(
      path,
      'a varying number of trace headers',
      'Save it with traces of fixed length.',
    );
  }

  const first =
    since2('firstTrace') ||
    (await afterTexts(
      store,
      revision > 0 ? stated('extendedTexts') : Math.max(0, stated('extendedTexts')),
    ));
  // Revision 2.1 shortened this field to two bytes.
  const extra =
    stated('minorRevision') > 0 && revision === 2
      ? header.getUint16(3506, !bigEndian)
      : since2('extraTraceHeaders');
  const headerBytes = (1 + extra) * TRACE_HEADER_BYTES;
  if (first + headerBytes > size) throw cutOff(path, first + headerBytes, size);
  const own = getField(
    viewOf(await readUpTo(store, first, TRACE_HEADER_BYTES)),
    traceFields.samples,
    bigEndian,
  );
  const room = size - first - Math.max(0, since2('trailers')) * TEXT_BYTES;
  const strideOf = (samples: number): number => headerBytes + samples * format.bytes;
  const claims = [since2('extendedSamples'), stated('samples'), own].filter(Boolean);
  const samples = claims.find((claim) => since2('traces') || room % strideOf(claim) === 0);
  if (samples === undefined) {
    throw new GridInputError(
      `${path} does not hold a whole number of traces of ${claims[0] ?? 0} samples. It is cut off, ` +
        'or its traces vary in length. Copy it again, or pad the traces to one length.',
    );
  }
  const stride = strideOf(samples);
  const count = since2('traces') || room / stride;
  if (count < 1) throw damaged(path, FORMAT, 'it holds no traces');
  const records = {
    start: first + headerBytes,
    count,
    stride,
    cells: samples,
    bitsPerCell: 8 * format.bytes,
  };
  const cells = recordStore(store, records, format);

  const traces = await readTraceHeaders(store, first, records, bigEndian);
  if (
    stated('fixedLength') !== 1 &&
    traces.samples.some((length) => length !== own && length > 0 && own > 0)
  ) {
    throw unsupported(path, 'traces of different lengths', 'Pad them to one length.');
  }
  // The weighting gives the worth of an integer's lowest bit.
  const weighting = format.encoding.stored.startsWith('f') ? 0 : commonValue(traces.weighting);
  if (weighting === undefined) {
    throw unsupported(
      path,
      'trace weighting factors that differ',
      'Apply them, and save it with IEEE floats.',
    );
  }
  const { shape, metadata } = layoutOf({
    traces,
    samples,
    revision,
    interval: since2('extendedInterval') || stated('interval'),
    lengthUnit: [undefined, 'm', 'ft'][stated('measurementSystem')],
  });
  const grid = rescale(flatGrid(cells, { start: 0, shape, encoding: format.encoding }), {
    slope: 2 ** -weighting,
    intercept: 0,
  });
  return {
    grid: { ...grid, metadata },
    format: FORMAT,
    numberType: format.name,
    close: store.close,
  };
}

export const read: Reader = async ({ path }) => {
  const store = await openBytes(path);
  return closingOnFailure(store, () => openTraces(store));
};
