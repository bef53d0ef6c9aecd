/**
 * Where a grid's cells lie. A reader states what its file does, and nothing more: with
 * {@link geometryOfAxes}, and {@link placement} if the file has an orientation. A writer asks
 * {@link axisOf} and {@link placementIn}, and leaves out of its file what they do not know.
 */
import { commonLengthUnit, convertUnit, parseUnit, quantityOf } from './units.js';

/**
 * Where a grid's cells lie. Whatever is unknown is left out, or is null in a list. The centre of
 * cell (i, j, k) is at `origin + direction · (i dx, j dy, k dz)`.
 */
export interface Geometry {
  /**
   * One letter for each axis. `x`, `y` and `z` come first; any other axis, such as `t` for time
   * or `c` for colour, is a batch. Without it, the letters are `xyztuvw`.
   */
  readonly axes?: string;
  /** For each axis, the distance between cells, which is positive. Along `t` it is the time step. */
  readonly spacing?: readonly (number | null)[];
  /**
   * For each axis, the unit of its spacing: a symbol such as `µm`, `mm` or `s`, or else the file's
   * own word. Those of x, y and z that are lengths have one unit, which is the origin's too.
   */
  readonly units?: readonly (string | null)[];
  /** The centre of the first cell, along the three axes of the frame. */
  readonly origin?: readonly (number | null)[];
  /** The unit vectors of x, y and z in the frame: the columns of a 3×3 matrix, listed row by row. */
  readonly direction?: readonly number[];
  /**
   * `RAS` if the frame's axes point to a patient's right, front and head, as NIfTI's do. Files in
   * LPS, such as DICOM, are converted to it. Without it, the frame is the file's own.
   */
  readonly frame?: 'RAS';
  /**
   * Those of x, y and z whose coordinate variables descend, as a latitude may. `direction` says so
   * too. A run reverses them on reading, and restores them on writing.
   */
  readonly descending?: string;
  /** A NetCDF, HDF5 or Zarr input's dimensions, by their letters. Outputs repeat those that still fit. */
  readonly coordinates?: Readonly<Record<string, Coordinate>>;
}

/** A named dimension, and its coordinate variable if it has one. */
export interface Coordinate {
  readonly name: string;
  /** Such as `units` and `calendar`. */
  readonly attributes?: Readonly<Record<string, string>>;
  /** In the unit that the attributes give, and evenly spaced or not. */
  readonly values?: readonly number[];
}

/** What is known of one axis. */
export interface AxisGeometry {
  readonly spacing: number | null;
  readonly unit: string | null;
}

/** What a file states about one axis. */
export interface StatedAxis {
  /** Its letter. */
  readonly axis: string;
  /** Its sign is dropped. Zero, and what is not finite, are unknown. */
  readonly spacing?: number | null | undefined;
  /** As the file spells it. */
  readonly unit?: string | null | undefined;
  /** For x, y or z of a grid that is not rotated: the first cell's centre, in that unit. */
  readonly origin?: number | null | undefined;
}

/** The frames that files use. DICOM, ITK and most NRRD files are in LPS. */
export type PatientFrame = 'RAS' | 'LAS' | 'LPS';

/** The part of a geometry that puts it in space. */
export type Placement = Pick<Geometry, 'origin' | 'direction' | 'frame'>;

export const SPACE = 'xyz';
export const DEFAULT_AXES = 'xyztuvw';
export const IDENTITY: readonly number[] = [1, 0, 0, 0, 1, 0, 0, 0, 1];

const signsFromRas = { RAS: [1, 1, 1], LAS: [-1, 1, 1], LPS: [-1, -1, 1] } as const;

/** A list, unless nothing in it is known. */
export function ifAnyKnown<Item>(list: readonly (Item | null)[]): typeof list | undefined {
  return list.some((item) => item !== null) ? list : undefined;
}

/** An object without its undefined entries, which spreading would put over known ones. */
export function withoutUnknown<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Fields;
}

function finite(value: number | null | undefined): number | null {
  return Number.isFinite(value) ? value! : null;
}

/** The geometry of a grid's axes, given in its order. Lengths are converted to the largest unit. */
export function geometryOfAxes(stated: readonly StatedAxis[]): Geometry & { axes: string } {
  const parsed = stated.map((entry) => ({ ...entry, unit: parseUnit(entry.unit) }));
  const geometry = withoutUnknown({
    axes: parsed.map(({ axis }) => axis).join(''),
    spacing: ifAnyKnown(parsed.map(({ spacing }) => Math.abs(finite(spacing) ?? 0) || null)),
    units: ifAnyKnown(parsed.map(({ unit }) => unit)),
    origin: ifAnyKnown(
      [...SPACE].map((letter) => finite(parsed.find(({ axis }) => axis === letter)?.origin)),
    ),
  });
  return inLengthUnit(geometry, lengthUnitOf(geometry));
}

/** What is known of the axis with a letter: nothing, if the grid lacks it. */
export function axisOf(geometry: Geometry, letter: string): AxisGeometry {
  const index = (geometry.axes ?? DEFAULT_AXES).indexOf(letter);
  return { spacing: geometry.spacing?.[index] ?? null, unit: geometry.units?.[index] ?? null };
}

/** The unit of length of x, y and z, if any of them has one. */
export function lengthUnitOf(geometry: Geometry): string | undefined {
  return commonLengthUnit([...SPACE].map((letter) => axisOf(geometry, letter).unit));
}

/** The same geometry with its lengths in a unit, for a format that has only some units. */
export function inLengthUnit<Given extends Geometry>(geometry: Given, unit?: string): Given {
  const { axes = DEFAULT_AXES, spacing, units, origin } = geometry;
  if (!units || quantityOf(unit) !== 'length') return geometry;
  const isLength = (index: number): boolean =>
    SPACE.includes(axes[index]!) && quantityOf(units[index]) === 'length';
  const converted = (value: number | null, from: string | null | undefined): number | null =>
    value === null ? null : (convertUnit(value, from, unit) ?? value);
  return withoutUnknown({
    ...geometry,
    spacing: spacing?.map((step, index) =>
      isLength(index) ? converted(step, units[index]) : step,
    ),
    units: units.map((given, index) => (isLength(index) ? unit! : given)),
    origin: origin?.map((place, index) =>
      converted(place, axisOf(geometry, SPACE[index]!).unit ?? lengthUnitOf(geometry)),
    ),
  });
}

/** The lists of a geometry for other axes: axis i is `indices[i]`, or a new and unknown one. */
export function selectAxes(
  { spacing, units }: Geometry,
  indices: readonly (number | undefined)[],
): Pick<Geometry, 'spacing' | 'units'> {
  const select = <Item>(list: readonly (Item | null)[] = []): typeof list | undefined =>
    ifAnyKnown(indices.map((index) => list[index ?? -1] ?? null));
  return { spacing: select(spacing), units: select(units) };
}

/** The same geometry with other letters for its axes, in the same order. */
export function renameAxes<Given extends Geometry>(geometry: Given, to: string): Given {
  const {
    axes: from = DEFAULT_AXES.slice(0, to.length),
    origin,
    direction,
    descending,
    coordinates,
  } = geometry;
  if (from === to) return { ...geometry, axes: to };
  const renamed = (letter: string): string => to[from.indexOf(letter)] ?? '';
  // Which of x, y and z each one was. Those that are new to space take what is left over.
  const former = [...SPACE].map((letter) => SPACE.indexOf(from[to.indexOf(letter)] ?? '?'));
  const leftOver = [0, 1, 2].filter((axis) => !former.includes(axis));
  const columns = former.map((axis) => (axis < 0 ? leftOver.shift()! : axis));
  return withoutUnknown({
    ...geometry,
    axes: to,
    // With no direction, the frame's axes are the grid's own.
    origin: direction ? origin : origin && columns.map((axis) => origin[axis] ?? null),
    direction: direction?.map((_, index) => direction[index - (index % 3) + columns[index % 3]!]!),
    descending:
      [...(descending ?? '')]
        .map(renamed)
        .filter((letter) => SPACE.includes(letter))
        .join('') || undefined,
    coordinates:
      coordinates &&
      Object.fromEntries(
        Object.entries(coordinates).map(([letter, value]) => [renamed(letter), value]),
      ),
  });
}

function mirrored({ origin, direction }: Placement, frame: PatientFrame): Placement {
  const signs = signsFromRas[frame];
  // Adding 0 turns -0 into 0.
  return withoutUnknown({
    origin: origin?.map((place, row) => (place === null ? null : place * signs[row]! + 0)),
    direction: direction?.map((part, index) => part * signs[Math.floor(index / 3)]! + 0),
  });
}

/**
 * The placement that a file states.
 *
 * @param stated `vectors` are those of x, y and z, of any length and with up to three parts. If z
 * has none, it is at right angles to the others. The origin is in the unit of the spacing.
 * @param frame The frame that they are in, if it is a patient's.
 */
export function placement(
  stated: {
    readonly origin?: readonly number[] | undefined;
    readonly vectors?: readonly (readonly number[])[] | undefined;
  },
  frame?: PatientFrame,
): Placement {
  const origin = stated.origin && ifAnyKnown([0, 1, 2].map((row) => finite(stated.origin![row])));
  const found = withoutUnknown({
    origin,
    direction: stated.vectors && directionOf(stated.vectors),
  });
  return frame && (origin ?? found.direction) ? { ...mirrored(found, frame), frame: 'RAS' } : found;
}

function directionOf(vectors: readonly (readonly number[])[]): number[] | undefined {
  const unit = (vector: readonly number[]): number[] =>
    [0, 1, 2].map((row) => (vector[row] ?? 0) / Math.hypot(...vector));
  const cross = (a: readonly number[], b: readonly number[]): number[] =>
    [1, 2, 0].map((row) => a[row]! * b[(row + 1) % 3]! - a[(row + 1) % 3]! * b[row]!);
  const x = unit(vectors[0] ?? []);
  const y = unit(vectors[1] ?? (x[0] || x[1] ? cross([0, 0, 1], x) : [0, 1, 0]));
  const z = unit(vectors[2] ?? cross(x, y));
  const direction = [0, 1, 2].flatMap((row) => [x, y, z].map((column) => column[row]! + 0));
  return direction.every(Number.isFinite) ? direction : undefined;
}

/**
 * A geometry's placement, for a file in a frame. If the geometry's frame is not a patient's, its
 * numbers pass as they are, and a format that can say so should name no frame.
 *
 * @returns The unit vectors of x, y and z, and the origin with 0 for its unknown parts; each only
 * if it is known.
 */
export function placementIn(
  geometry: Geometry,
  frame: PatientFrame = 'RAS',
): { readonly origin?: number[] | undefined; readonly vectors?: number[][] | undefined } {
  const { origin, direction } = geometry.frame ? mirrored(geometry, frame) : geometry;
  const rows = [0, 1, 2];
  return {
    origin: origin && rows.map((row) => origin[row] ?? 0),
    vectors: direction && rows.map((column) => rows.map((row) => direction[3 * row + column]!)),
  };
}
