import type { GridMetadata } from '../../model/grid.js';
import type { NiftiFields } from './header.js';

/** The fields that place a volume in space and time. An output repeats them exactly. */
const PLACING_FIELDS = [
  'sizeof_hdr',
  'dim_info',
  'pixdim',
  'xyzt_units',
  'toffset',
  'qform_code',
  'sform_code',
  'quatern',
  'srow',
];

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const ALIGNED_TO_ANOTHER_SCAN = 2;
const AXES = [0, 1, 2];

/** The spacing and orientation that a header states. */
export function geometryOf(fields: NiftiFields, rank: number): GridMetadata {
  const finite = (field: string): number[] =>
    fields[field]!.map((value) => (Number.isFinite(value) ? value : 0));
  const pixdim = finite('pixdim');
  const spacing = pixdim.slice(1, rank + 1).map((step) => Math.abs(step) || 1);
  const nifti = Object.fromEntries(PLACING_FIELDS.map((field) => [field, finite(field)]));
  if (fields.sform_code![0]! > 0)
    return { spacing, headers: { nifti }, ...fromMatrix(finite('srow')) };
  if (fields.qform_code![0]! > 0) {
    return {
      spacing,
      headers: { nifti },
      ...fromQuaternion(finite('quatern'), pixdim[0]! < 0 ? -1 : 1),
    };
  }
  return { spacing, headers: { nifti } };
}

function fromMatrix(rows: readonly number[]): GridMetadata {
  const at = (row: number, column: number): number => rows[4 * row + column]!;
  const lengths = AXES.map((column) => Math.hypot(...AXES.map((row) => at(row, column))) || 1);
  return {
    origin: AXES.map((row) => at(row, 3)),
    direction: AXES.flatMap((row) => AXES.map((column) => at(row, column) / lengths[column]!)),
  };
}

function fromQuaternion(quatern: readonly number[], handedness: number): GridMetadata {
  const [b = 0, c = 0, d = 0, ...origin] = quatern;
  const a = Math.sqrt(Math.max(0, 1 - b * b - c * c - d * d));
  const rotation = [
    [a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c)],
    [2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b)],
    [2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c],
  ];
  return { origin, direction: rotation.flatMap((row) => row.with(2, row[2]! * handedness)) };
}

/** The header fields that state a grid's spacing and orientation. */
export function placingFields(metadata: GridMetadata): NiftiFields {
  if (metadata.headers?.nifti) return metadata.headers.nifti as NiftiFields;
  const { spacing = [], origin = [], direction = IDENTITY } = metadata;
  const stepAlong = (axis: number): number => spacing[axis] ?? 1;
  return {
    pixdim: [1, ...Array.from({ length: 7 }, (_, axis) => stepAlong(axis))],
    sform_code: [ALIGNED_TO_ANOTHER_SCAN],
    srow: AXES.flatMap((row) => [
      ...AXES.map((column) => direction[3 * row + column]! * stepAlong(column)),
      origin[row] ?? 0,
    ]),
  };
}
