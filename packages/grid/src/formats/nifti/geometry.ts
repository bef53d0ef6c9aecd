import { disagreement } from '../../model/agreement.js';
import {
  axisOf,
  DEFAULT_AXES,
  type Geometry,
  geometryOfAxes,
  inLengthUnit,
  lengthUnitOf,
  type Placement,
  placement,
  placementIn,
  SPACE,
} from '../../model/geometry.js';
import { convertUnit, quantityOf } from '../../model/units.js';
import type { NiftiFields } from './header.js';

const ALIGNED_TO_ANOTHER_SCAN = 2;
const AXES = [0, 1, 2];
/** The codes in `xyzt_units`: the low three bits for space, and the next three for time. */
const unitCodes: Readonly<Record<string, number>> = {
  m: 1,
  mm: 2,
  µm: 3,
  s: 8,
  ms: 16,
  µs: 24,
  Hz: 32,
  ppm: 40,
  'rad/s': 48,
};
/** NIfTI's nearest units to those that it lacks. */
const nearestUnits: Readonly<Record<string, string>> = {
  ...{ pm: 'µm', Å: 'µm', nm: 'µm', cm: 'mm', dm: 'mm', in: 'mm', ft: 'm', km: 'm' },
  ...{ ps: 'µs', ns: 'µs', min: 's', h: 's', d: 's' },
};

function unitWith(code: number): string | undefined {
  return Object.keys(unitCodes).find((unit) => unitCodes[unit] === code);
}

/** The steps along x, y and z and the origin that the sform states, or else the qform. */
function affineOf(fields: NiftiFields): { columns: number[][]; origin: number[] } | undefined {
  const {
    sform_code: sform = [],
    qform_code: qform = [],
    srow = [],
    quatern = [],
    pixdim = [],
  } = fields;
  if (sform[0]! > 0) {
    const [x, y, z, origin] = [0, 1, 2, 3].map((column) =>
      AXES.map((row) => srow[4 * row + column]!),
    );
    return { columns: [x!, y!, z!], origin: origin! };
  }
  if (!(qform[0]! > 0)) return undefined;
  const [b = 0, c = 0, d = 0, ...origin] = quatern;
  // A half turn's first part is 0, which rounding makes the root of a small number.
  const rest = 1 - b * b - c * c - d * d;
  const a = rest < 1e-7 ? 0 : Math.sqrt(rest);
  const turned = [
    [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)],
    [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)],
    [2 * (b * d + a * c), 2 * (c * d - a * b), a * a + d * d - b * b - c * c],
  ];
  const step = (axis: number): number =>
    (Math.abs(pixdim[axis + 1]!) || 1) * (axis === 2 && pixdim[0]! < 0 ? -1 : 1);
  return { columns: turned.map((column, axis) => column.map((part) => part * step(axis))), origin };
}

/** The geometry that a header states, for a volume whose axes have these letters. */
export function geometryOf(fields: NiftiFields, axes: string): Geometry {
  const { pixdim = [], xyzt_units: [units = 0] = [] } = fields;
  const [lengthUnit, timeUnit] = [unitWith(units & 7), unitWith(units & 56)];
  const steps = pixdim.slice(1).map(Math.abs);
  const affine = affineOf(fields);
  const lengths = affine?.columns.map((column) => Math.hypot(...column)) ?? [];
  // Writers that know nothing leave 1.
  const isMeasured =
    affine ?? lengthUnit ?? steps.slice(0, Math.min(3, axes.length)).some((step) => step !== 1);
  const stated = [...axes].map((axis, index) => {
    const [step = 0, length] = [steps[index], lengths[index]];
    if (index >= 3) {
      const unit = index === 3 ? timeUnit : undefined;
      return { axis, unit, spacing: (unit ?? step !== 1) ? step : null };
    }
    // An axis that only holds a place, as z does in a film.
    if (!affine && step === 1 && fields.dim?.[index + 1] === 1) return { axis };
    // pixdim has fewer roundings behind it, where the two agree.
    const spacing = length && Math.abs(length - step) > 1e-5 * length ? length : step;
    return { axis, unit: lengthUnit, spacing: isMeasured ? spacing : null };
  });
  // A plane's matrix may have nothing for z.
  const vectors = affine?.columns.slice(0, lengths[2] ? 3 : 2);
  const placed: Placement = lengths[0] ? placement({ origin: affine?.origin, vectors }, 'RAS') : {};
  return { ...geometryOfAxes(stated), ...placed };
}

/** Whether a header states just this geometry, whose axes are NIfTI's own. */
export function states(fields: NiftiFields, geometry: Geometry): boolean {
  const axes = geometry.axes ?? DEFAULT_AXES;
  const stated = geometryOf(fields, axes);
  const knownOf = (some: Geometry): string =>
    [...[...axes].map((letter) => axisOf(some, letter).spacing), some.direction]
      .map(Boolean)
      .join();
  const unit = lengthUnitOf(geometry);
  return (
    knownOf(stated) === knownOf(geometry) &&
    (unit === undefined || unit === lengthUnitOf(stated)) &&
    !disagreement(stated, geometry, axes)
  );
}

/**
 * The header fields that state what is known of a geometry, whose axes are NIfTI's own.
 *
 * @param earlier The header of the volume that it came from, whose frame it is still in.
 */
export function placingFields(
  given: Geometry,
  shape: readonly number[],
  earlier: NiftiFields,
): NiftiFields {
  const nearest = (unit: string | null | undefined): string =>
    nearestUnits[unit ?? ''] ?? unit ?? '';
  // One unit serves all three axes, and a seismic section has seconds along one.
  const isAllLength = [...SPACE].every((letter) => {
    const { unit } = axisOf(given, letter);
    return unit === null || quantityOf(unit) === 'length';
  });
  const lengthUnit = isAllLength ? nearest(lengthUnitOf(given)) : '';
  const geometry = inLengthUnit(given, lengthUnit);
  const time = axisOf(geometry, 't');
  const timeUnit = time.spacing === null ? '' : nearest(time.unit);
  const steps = [...DEFAULT_AXES].map((letter, axis) => {
    const step = geometry.spacing?.[axis] ?? null;
    return letter === 't' && step ? (convertUnit(step, time.unit, timeUnit) ?? step) : step;
  });
  const space = steps.slice(0, SPACE.length);
  const isMeasured = space.some(Boolean);
  // Beside steps that are known, a 1 would be taken for one.
  const isGap = (axis: number): boolean =>
    axis < 3 && isMeasured && steps[axis] === null && shape[axis]! > 1;
  const { origin = [0, 0, 0], vectors } = placementIn(geometry);
  const isPlaced = vectors && isMeasured && !AXES.some(isGap);
  const code = earlier.sform_code?.[0] || earlier.qform_code?.[0] || ALIGNED_TO_ANOTHER_SCAN;
  return {
    pixdim: [1, ...steps.map((step, axis) => step ?? (isGap(axis) ? 0 : 1))],
    xyzt_units: [
      ((isMeasured ? (unitCodes[lengthUnit] ?? 0) : 0) & 7) | ((unitCodes[timeUnit] ?? 0) & 56),
    ],
    qform_code: [0],
    quatern: [],
    sform_code: [isPlaced ? code : 0],
    srow: isPlaced
      ? AXES.flatMap((row) => [
          ...AXES.map((axis) => vectors[axis]![row]! * (steps[axis] ?? 1)),
          origin[row]!,
        ])
      : [],
  };
}
