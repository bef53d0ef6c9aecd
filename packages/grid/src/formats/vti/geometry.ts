/**
 * The attributes of `ImageData` that place it. VTK has none for units, a frame or what is unknown,
 * so we add `Units`, `Frame` and `Unknown`, which its readers pass over.
 */
import {
  axisOf,
  type Geometry,
  geometryOfAxes,
  IDENTITY,
  placement,
  placementIn,
  SPACE,
  withoutUnknown,
} from '../../model/geometry.js';
import { type Element, numbersOf } from './xml.js';

const ROWS = [0, 1, 2];

/** @param first Where the first value lies, in steps from VTK's origin. */
export function geometryOf(image: Element, axes: string, first: readonly number[]): Geometry {
  const stated = (key: string): number[] | undefined =>
    image[key] ? numbersOf(image[key]) : undefined;
  const unknown = String(image.Unknown ?? '').split(' ');
  const units = String(image.Units ?? '').split(',');
  const [steps, start, matrix = IDENTITY] = ['Spacing', 'Origin', 'Direction'].map(stated);
  // A step may be negative.
  const columns = ROWS.map((column) =>
    ROWS.map((row) => matrix[3 * row + column]! * (steps?.[column] || 1)),
  );
  const origin = ROWS.map((row) =>
    columns.reduce((sum, column, axis) => sum + column[row]! * first[axis]!, start?.[row] ?? 0),
  );
  const isOriented = (start ?? image.Direction) && !unknown.includes('direction');
  const placed = placement(
    { origin: start && origin, vectors: isOriented ? columns : undefined },
    image.Frame === 'RAS' ? 'RAS' : undefined,
  );
  const perAxis = [...axes].map((axis) => ({
    axis,
    spacing: unknown.includes(axis) ? null : steps?.[SPACE.indexOf(axis)],
    unit: units[SPACE.indexOf(axis)],
  }));
  return { ...geometryOfAxes(perAxis), ...placed };
}

/** The attributes that state what is known. */
export function placingAttributes(geometry: Geometry): Record<string, string> {
  const axes = [...SPACE].map((letter) => ({ letter, ...axisOf(geometry, letter) }));
  const isMeasured = axes.some(({ spacing }) => spacing !== null);
  const { origin } = placementIn(geometry);
  const unknown = [
    ...axes.filter(({ spacing }) => isMeasured && spacing === null).map(({ letter }) => letter),
    ...(origin && !geometry.direction ? ['direction'] : []),
  ];
  return withoutUnknown({
    Origin: origin?.join(' '),
    Spacing: isMeasured ? axes.map(({ spacing }) => spacing ?? 1).join(' ') : undefined,
    Direction: geometry.direction?.join(' '),
    Units: axes.some(({ unit }) => unit) ? axes.map(({ unit }) => unit).join(',') : undefined,
    Frame: geometry.frame,
    Unknown: unknown.join(' ') || undefined,
  }) as Record<string, string>;
}
