/** A probe's record as SEG-Y: a trace for each point, and a field record for each member of a batch. */
import { dirname } from 'node:path';
import { cellCount } from '../../model/box.js';
import { bytesPerCell, type ElementType } from '../../model/element-type.js';
import { GridInputError } from '../../model/errors.js';
import { evenStepOf } from '../../model/even-step.js';
import type { RecordOptions } from '../../model/options.js';
import { convertUnit, quantityOf } from '../../model/units.js';
import {
  type ByteStore,
  closingOnFailure,
  requireSpace,
  writableBytes,
} from '../../storage/bytes.js';
import { flatGrid } from '../../storage/flat-grid.js';
import { recordStore } from '../../storage/records.js';
import type { Writer } from '../format.js';
import {
  BYTE_ORDER_MARK,
  ebcdic,
  FILE_HEADER_BYTES,
  fileFields,
  plainFormats,
  setFields,
  TRACE_HEADER_BYTES,
  traceFields,
} from './header.js';

/** Many readers take the fields of two bytes as signed. */
const MAX_SHORT = 2 ** 15 - 1;
const FORMATS_OF_REVISION_1 = [2, 3, 5, 8];
const HEADERS_AT_A_TIME = 4096;

interface Gather {
  readonly name: string;
  readonly samples: number;
  /** In each field record. */
  readonly traces: number;
  readonly format: number;
  readonly record: RecordOptions;
  /** In metres, unless they were in feet or in no unit of length. */
  readonly points: readonly (readonly number[])[];
  /** In microseconds, or 0 if unknown. */
  readonly interval: number;
}

/** A value for a field of two bytes: 0, which means unknown, unless it fits exactly. */
function short(value: number): number {
  return Number.isInteger(value) && value <= MAX_SHORT ? value : 0;
}

/** Old readers know only whole microseconds, which serve them if that is close. */
function shortInterval(interval: number): number {
  const rounded = Math.round(interval);
  return Math.abs(rounded - interval) <= interval / 100 ? short(rounded) : 0;
}

function lengthUnitFor({ unit }: RecordOptions): 'm' | 'ft' | undefined {
  return unit === 'ft' ? unit : quantityOf(unit) === 'length' ? 'm' : undefined;
}

/** The scalar that keeps coordinates exact, or else as fine as four bytes allow. */
function scalarFor(coordinates: readonly number[]): number {
  const largest = coordinates.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const divisors = [1, 10, 100, 1000, 10000].filter((divisor) => largest * divisor < 2 ** 31 - 1);
  const isExact = (divisor: number): boolean =>
    coordinates.every((value) => Math.abs(value * divisor - Math.round(value * divisor)) < 1e-6);
  const divisor = divisors.find(isExact) ?? divisors.at(-1);
  if (divisor === undefined) return 10 ** Math.ceil(Math.log10(largest / (2 ** 31 - 1)));
  return divisor === 1 ? 1 : -divisor;
}

function fileHeaderOf({ name, samples, traces, format, record, interval }: Gather): Uint8Array {
  const { steps, timeStep, unit } = record;
  const lengthUnit = lengthUnitFor(record);
  const fitsRevision1 =
    short(samples) === samples &&
    short(interval) === interval &&
    FORMATS_OF_REVISION_1.includes(format);
  const revision = fitsRevision1 ? 1 : 2;
  const lines = [
    `Synthetic traces from Halocline, of the probe ${name}`,
    `${traces} traces of ${samples} samples in each field record`,
    interval
      ? `Sample interval: ${interval} microseconds, taking dt to be in seconds`
      : 'Sample interval: unknown',
    `First sample: step ${steps[0]}${timeStep ? `, at ${Number((steps[0]! * timeStep).toPrecision(12))} seconds` : ''}`,
    'Group X (byte 81), group Y (85) and group elevation (41) hold x, y and z',
    `Unit of coordinates: ${lengthUnit ?? unit ?? 'unknown'}`,
  ];
  lines[38] = revision === 1 ? 'SEG Y REV1' : 'SEG-Y_REV2.0';
  lines[39] = 'END TEXTUAL HEADER';
  const header = new Uint8Array(FILE_HEADER_BYTES);
  for (let line = 0; line < 40; line++) {
    const text = `C${String(line + 1).padStart(2)} ${lines[line] ?? ''}`.padEnd(80);
    header.set(ebcdic(text).subarray(0, 80), 80 * line);
  }
  setFields(header, fileFields, {
    tracesInEnsemble: short(traces),
    interval: shortInterval(interval),
    samples: samples < 2 ** 16 ? samples : 0,
    format,
    measurementSystem: [undefined, 'm', 'ft'].indexOf(lengthUnit),
    revision,
    fixedLength: 1,
    ...(revision === 2 && {
      extendedSamples: samples,
      extendedInterval: interval,
      byteOrder: BYTE_ORDER_MARK,
    }),
  });
  return header;
}

async function writeTraceHeaders(
  store: ByteStore,
  gather: Gather,
  count: number,
  stride: number,
): Promise<void> {
  const { samples, traces, record, points, interval } = gather;
  const scalar = scalarFor(points.flat());
  const stored = (value = 0): number => Math.round(scalar < 0 ? value * -scalar : value / scalar);
  // Few readers heed the scalar for times, so the delay is in whole milliseconds.
  const delay = short(Math.round(1e3 * record.steps[0]! * (record.timeStep ?? 0)));
  for (let done = 0; done < count; done += HEADERS_AT_A_TIME) {
    const spans = Array.from({ length: Math.min(HEADERS_AT_A_TIME, count - done) }, (_, at) => {
      const [trace, bytes] = [done + at, new Uint8Array(TRACE_HEADER_BYTES)];
      const [x, y, z] = points[trace % points.length]!;
      setFields(bytes, traceFields, {
        numberInLine: trace + 1,
        numberInFile: trace + 1,
        record: Math.floor(trace / traces) + 1,
        numberInRecord: (trace % traces) + 1,
        kind: 1,
        groupX: stored(x),
        groupY: stored(y),
        groupElevation: stored(z),
        coordinateScalar: scalar,
        elevationScalar: scalar,
        coordinateUnits: record.unit === 'cells' ? 0 : 1,
        delay,
        samples: samples < 2 ** 16 ? samples : 0,
        interval: shortInterval(interval),
      });
      return { position: FILE_HEADER_BYTES + trace * stride, bytes };
    });
    await store.write(spans);
  }
}

function bigEndianCopy(bytes: Buffer, cellBytes: number): Buffer {
  const copy = Buffer.from(bytes);
  return cellBytes === 1 ? copy : copy[`swap${(8 * cellBytes) as 16 | 32 | 64}`]();
}

export const writer: Writer = {
  joinable: false,
  arrange: (axes) => `yx${axes.replace(/[xy]/g, '')}`,
  async create({ name, path, shape, type, options }) {
    const { record, arrayName = '', storedType } = options;
    if (!record?.points) {
      throw new GridInputError(
        `Cannot write ${name}: SEG-Y holds the record of a probe. Name a probe, or write .nrrd or .npy.`,
      );
    }
    // Few programs read doubles, so they are written only when asked for.
    const stored: ElementType = type === 'f64' && !storedType ? 'f32' : type;
    const [samples, count, cellBytes] = [
      shape[0]!,
      cellCount(shape.slice(1)),
      bytesPerCell(stored),
    ];
    const every = evenStepOf(Array.from(record.steps)) ?? 0;
    const unit = lengthUnitFor(record);
    const gather: Gather = {
      name: arrayName,
      samples,
      traces: shape[1] ?? 1,
      format: Number(Object.entries(plainFormats).find(([, plain]) => plain === stored)![0]),
      record,
      points: record.points.map((point) =>
        point.map((place) => convertUnit(place, record.unit, unit) ?? place),
      ),
      interval: Number((1e6 * every * (record.timeStep ?? 0)).toPrecision(12)),
    };
    const stride = TRACE_HEADER_BYTES + samples * cellBytes;
    const size = FILE_HEADER_BYTES + count * stride;
    await requireSpace(dirname(path), name, size);
    const store = await writableBytes(path, name, size);
    return closingOnFailure(store, async () => {
      await store.write([{ position: 0, bytes: fileHeaderOf(gather) }]);
      await writeTraceHeaders(store, gather, count, stride);
      const cells = recordStore(
        store,
        {
          start: FILE_HEADER_BYTES + TRACE_HEADER_BYTES,
          count,
          stride,
          cells: samples,
          bitsPerCell: 8 * cellBytes,
        },
        { cellBytes, write: (bytes) => bigEndianCopy(bytes, cellBytes) },
      );
      return {
        grid: flatGrid(cells, { start: 0, shape, encoding: { stored } }),
        close: store.close,
      };
    });
  },
};
