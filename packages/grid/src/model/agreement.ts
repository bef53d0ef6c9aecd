/** Comparing and combining what two sources say about one grid. */
import {
  axisOf,
  DEFAULT_AXES,
  type Geometry,
  ifAnyKnown,
  inLengthUnit,
  lengthUnitOf,
  SPACE,
  withoutUnknown,
} from './geometry.js';
import { convertUnit } from './units.js';

/** Files keep these numbers in single precision, or as six digits of text. */
const TOLERANCE = 1e-4;
/** Origins agree within this part of a cell. */
const CELL_TOLERANCE = 0.01;

function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
}

function listed(values: readonly (number | null)[]): string {
  return values.map((value) => (value === null ? '?' : Number(value.toPrecision(7)))).join(', ');
}

/** Where x, y and z point: `LAS` in a patient's frame, and else as in `+x -y +z`. */
export function orientationOf({ direction, frame }: Geometry): string | undefined {
  if (!direction) return undefined;
  const names = frame ? ['L', 'R', 'P', 'A', 'I', 'S'] : ['-x', '+x', '-y', '+y', '-z', '+z'];
  const nearest = [0, 1, 2].map((column) => {
    const parts = [0, 1, 2].map((row) => direction[3 * row + column]!);
    const row = parts.map(Math.abs).indexOf(Math.max(...parts.map(Math.abs)));
    return names[2 * row + (parts[row]! > 0 ? 1 : 0)];
  });
  return nearest.join(frame ? '' : ' ');
}

/** What two geometries disagree on, and what each says. */
export interface Disagreement {
  /** Such as `spacing along x`. */
  readonly subject: string;
  readonly first: string;
  readonly second: string;
}

/**
 * The first thing that two geometries both state, and state differently.
 *
 * @param letters The axes to compare.
 */
export function disagreement(a: Geometry, b: Geometry, letters = SPACE): Disagreement | undefined {
  const axes = [...letters];
  for (const letter of axes) {
    const [one, other] = [axisOf(a, letter), axisOf(b, letter)];
    if (one.spacing === null || other.spacing === null) continue;
    const step = convertUnit(other.spacing, other.unit, one.unit) ?? other.spacing;
    if (isClose(one.spacing, step)) continue;
    const [first, second] = [one, other].map(({ spacing, unit }) =>
      `${listed([spacing])} ${unit ?? ''}`.trim(),
    );
    return { subject: `spacing along ${letter}`, first: first!, second: second! };
  }

  const turns = a.direction?.some(
    (part, index) =>
      letters.includes(SPACE[index % 3]!) &&
      Math.abs(part - (b.direction?.[index] ?? part)) > TOLERANCE,
  );
  if (turns) {
    const named = orientationOf(a) !== orientationOf(b);
    const [first, second] = [a, b].map((g) => (named ? orientationOf(g)! : listed(g.direction!)));
    return { subject: 'orientation', first: first!, second: second! };
  }

  const theirs = inLengthUnit(b, lengthUnitOf(a));
  const moves = a.origin?.some((place, row) => {
    const other = theirs.origin?.[row] ?? null;
    if (place === null || other === null) return false;
    const steps = [SPACE[row]!, ...axes].map((letter) => axisOf(a, letter).spacing);
    const cell = steps.find((step) => step !== null) ?? 0;
    return Math.abs(place - other) > Math.max(CELL_TOLERANCE * cell, Math.abs(place) * 2 ** -23);
  });
  return moves
    ? { subject: 'origin', first: `(${listed(a.origin!)})`, second: `(${listed(theirs.origin!)})` }
    : undefined;
}

/**
 * A geometry with the axes of `known`, in which `fallback` fills in what is unknown. Axes are
 * matched by their letters. Whatever else `known` holds is kept.
 */
export function mergeGeometry<Known extends Geometry>(known: Known, fallback: Geometry): Known {
  const other = inLengthUnit(fallback, lengthUnitOf(known));
  const rank = Math.max(known.spacing?.length ?? 0, fallback.spacing?.length ?? 0);
  const axes = [...(known.axes ?? DEFAULT_AXES.slice(0, rank))].map((letter) => {
    const [own, offered] = [axisOf(known, letter), axisOf(other, letter)];
    if (own.spacing === null) return offered.spacing === null && own.unit ? own : offered;
    // A unit belongs to its number.
    const fits = offered.spacing !== null && isClose(own.spacing, offered.spacing);
    return { spacing: own.spacing, unit: own.unit ?? (fits ? offered.unit : null) };
  });
  const oriented = known.direction ? known : other;
  return withoutUnknown({
    ...known,
    spacing: ifAnyKnown(axes.map(({ spacing }) => spacing)),
    units: ifAnyKnown(axes.map(({ unit }) => unit)),
    origin: ifAnyKnown([0, 1, 2].map((row) => known.origin?.[row] ?? other.origin?.[row] ?? null)),
    direction: oriented.direction,
    frame: oriented.direction ? oriented.frame : (known.frame ?? other.frame),
    descending: oriented.descending,
    coordinates: (known.coordinates ?? other.coordinates) && {
      ...other.coordinates,
      ...known.coordinates,
    },
  });
}
