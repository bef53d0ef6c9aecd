/** From a NIfTI header to the array that it describes. */
import { damaged, unsupported } from '../../model/errors.js';
import { DEFAULT_AXES, selectAxes, withoutUnknown } from '../../model/geometry.js';
import type { OpenOptions } from '../../model/options.js';
import type { ByteStore } from '../../storage/bytes.js';
import { unreadableType } from '../../storage/encoding.js';
import { type FlatArray, flatGrid } from '../../storage/flat-grid.js';
import { checkedShape, type StoredArray } from '../format.js';
import { rescale, type Scaling } from '../rescale.js';
import { geometryOf } from './geometry.js';
import {
  type Extension,
  EXTENSION_FLAG_BYTES,
  headerSizes,
  type NiftiFields,
  type NiftiHeader,
  type NiftiHeaders,
  typesByCode,
} from './header.js';

type NiftiCells = FlatArray & { readonly inColour: boolean };

const channelsByCode: Readonly<Record<number, number>> = { 128: 3, 2304: 4 };
const COMPLEX_CODES = [32, 1792, 2048];
const unsupportedTypes: Readonly<Record<number, string>> = { 1: 'BINARY', 1536: 'FLOAT128' };
/** The fields that say how the cells are stored, which an output states for itself. */
const STORAGE_FIELDS = ['dim', 'datatype', 'bitpix', 'vox_offset', 'scl_slope', 'scl_inter', 'gl'];

export function arrayOf(path: string, header: NiftiHeader): NiftiCells {
  const { fields, bigEndian, detached, version } = header;
  const [rank = 0, ...lengths] = fields.dim!;
  if (rank < 1 || rank > lengths.length) throw damaged(path, 'NIfTI', `it claims ${rank} axes`);
  // FreeSurfer keeps the length of a long vector in glmin.
  if (lengths[0] === -1 && fields.gl![1]) lengths[0] = fields.gl![1];
  const shape = checkedShape(path, lengths.slice(0, rank));
  const code = fields.datatype![0]!;
  const channels = channelsByCode[code];
  const stored = channels ? 'u8' : typesByCode[code];
  if (code in unsupportedTypes) {
    throw unsupported(path, `the type ${unsupportedTypes[code]}`, 'Save it as integers or floats.');
  }
  if (!stored) {
    throw unreadableType(path, COMPLEX_CODES.includes(code) ? 'complex' : `NIfTI ${code}`);
  }
  const offset = fields.vox_offset![0]!;
  if (!(offset >= 0 && Number.isFinite(offset))) {
    throw damaged(path, 'NIfTI', `its cells are said to start at byte ${offset}`);
  }
  // Some writers leave the offset at 0, which the standard reads as "right after the header".
  const earliest = detached ? 0 : headerSizes[version] + EXTENSION_FLAG_BYTES;
  return {
    start: Math.max(earliest, Math.floor(offset)),
    shape: channels ? checkedShape(path, [channels, ...shape]) : shape,
    encoding: { stored, bigEndian },
    inColour: channels !== undefined,
  };
}

function scalingOf({ fields, isAnalyze }: NiftiHeader): Scaling {
  const [slope, intercept] = [fields.scl_slope![0]!, fields.scl_inter![0]!];
  if (slope !== 0 && Number.isFinite(slope)) {
    return { slope, intercept: Number.isFinite(intercept) ? intercept : 0 };
  }
  // SPM maps an Analyze file's stored range to its calibrated one.
  const [[calMax = 0, calMin = 0], [glMax = 0, glMin = 0]] = [fields.cal!, fields.gl!];
  const ratio = (calMax - calMin) / (glMax - glMin);
  const isCalibrated = isAnalyze && ratio !== 0 && Number.isFinite(ratio);
  return isCalibrated
    ? { slope: ratio, intercept: calMin - ratio * glMin }
    : { slope: 1, intercept: 0 };
}

/** The fields that an output repeats, as JSON can hold them. */
function keptFields(fields: NiftiFields): NiftiFields {
  const kept = Object.entries(fields).filter(([field]) => !STORAGE_FIELDS.includes(field));
  return Object.fromEntries(
    kept.map(([field, values]) => [
      field,
      values.map((value) => (Number.isFinite(value) ? value : 0)),
    ]),
  );
}

export function niftiArray(
  store: ByteStore,
  header: NiftiHeader,
  array: NiftiCells,
  extensions: readonly Extension[],
  options: OpenOptions,
): StoredArray {
  const stored = flatGrid(store, array);
  const nifti = keptFields(header.fields);
  const { inColour, shape } = array;
  const headers: NiftiHeaders = withoutUnknown({
    nifti,
    niftiExtensions: extensions.length > 0 ? extensions : undefined,
    niftiNamedAxes: options.axes === undefined || inColour ? undefined : shape.length,
  });
  // The standard gives the fifth axis to the components of a vector.
  const axes = inColour
    ? DEFAULT_AXES.slice(0, shape.length - 1)
    : 'xyztcuv'.slice(0, shape.length);
  const geometry = geometryOf({ ...nifti, dim: header.fields.dim! }, axes);
  const colour = inColour && {
    axes: `c${axes}`,
    ...selectAxes(geometry, [undefined, ...[...axes].keys()]),
  };
  const grid = { ...stored, metadata: { ...geometry, ...colour, headers: { ...headers } } };
  return {
    grid: inColour ? grid : rescale(grid, scalingOf(header)),
    format: header.isAnalyze ? 'Analyze' : `NIfTI-${header.version}`,
    numberType: array.encoding.stored,
    listsFastestFirst: true,
    close: store.close,
  };
}
