/** Geometry from coordinate variables, and coordinate variables from geometry. */
import {
  axisOf,
  type Coordinate,
  geometryOfAxes,
  IDENTITY,
  SPACE,
  withoutUnknown,
} from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { convertUnit, parseUnit, unitName } from '../../model/units.js';
import { type Dimension, lettersOf } from './axes.js';
import { textIn } from './variable.js';

/** The attributes of a coordinate variable that stay true of an output's. */
const KEPT_ATTRIBUTES = ['units', 'calendar', 'standard_name', 'long_name', 'axis', 'positive'];
/** Longer coordinate variables are worked out again from their spacing. */
const KEPT_VALUES = 2 ** 20;
/** Coordinates are often rounded, so they may be off by this part of a step. */
const STEP_TOLERANCE = 0.01;

/** The step of a coordinate variable, if it is evenly spaced. */
function evenStep(values: ArrayLike<number> = []): number | undefined {
  const last = values.length - 1;
  const step = (values[last]! - values[0]!) / last;
  for (let index = 0; index <= last; index++) {
    const error = Math.abs(values[index]! - values[0]! - index * step);
    if (!(error <= Math.abs(step) * STEP_TOLERANCE)) return undefined;
  }
  return step || undefined;
}

/** 1 if coordinates rise throughout, -1 if they fall throughout, and else 0. */
function senseOf(values: ArrayLike<number> = []): number {
  const sense = Math.sign(values[1]! - values[0]!) || 0;
  for (let index = 2; index < values.length; index++) {
    if (Math.sign(values[index]! - values[index - 1]!) !== sense) return 0;
  }
  return sense;
}

/** The unit of a coordinate's steps: `d` for `days since 1970-01-01`. */
function stepUnit({ attributes }: Dimension): string | null {
  return parseUnit(textIn(attributes?.units).split(/\s+since\s/i)[0]);
}

function coordinateOf({ name, attributes = {}, values }: Dimension): Coordinate {
  const kept = KEPT_ATTRIBUTES.map((key) => [key, textIn(attributes[key])]).filter(
    ([, text]) => text,
  );
  const listed = values && values.length <= KEPT_VALUES ? Array.from(values) : undefined;
  return withoutUnknown({
    name,
    attributes: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    values: listed?.every(Number.isFinite) ? listed : undefined,
  });
}

/** What dimensions, fastest first, say about a grid. */
export function geometryOfDimensions(
  dimensions: readonly Dimension[],
  axes = lettersOf(dimensions),
): GridMetadata {
  if (dimensions.length === 0) return {};
  const geometry = geometryOfAxes(
    dimensions.map((dimension, index) => ({
      axis: axes[index]!,
      spacing: evenStep(dimension.values),
      unit: dimension.values && stepUnit(dimension),
      origin: dimension.values?.[0],
    })),
  );
  const senses = [...SPACE].map((letter) => senseOf(dimensions[axes.indexOf(letter)]?.values));
  const named = dimensions.flatMap((dimension, index) =>
    dimension.name ? [[axes[index], coordinateOf(dimension)]] : [],
  );
  return withoutUnknown({
    ...geometry,
    direction: senses.some(Boolean)
      ? IDENTITY.map((part, index) => part && (senses[index % 3]! || 1))
      : undefined,
    descending: [...SPACE].filter((_, axis) => senses[axis]! < 0).join('') || undefined,
    coordinates: named.length > 0 ? Object.fromEntries(named) : undefined,
  });
}

/** Where an axis starts and which way it runs, if that is along one axis of the frame. */
function lineOf(
  { origin, direction = IDENTITY }: GridMetadata,
  letter: string,
): { readonly first: number | null; readonly sense: number } {
  const column = SPACE.indexOf(letter);
  const row = [0, 1, 2].find(
    (row) => column >= 0 && Math.abs(direction[3 * row + column]!) > 1 - 1e-6,
  );
  if (row === undefined) return { first: null, sense: 1 };
  return { first: origin?.[row] ?? null, sense: Math.sign(direction[3 * row + column]!) };
}

/** Whether a coordinate variable agrees with what a geometry knows of an axis. */
export function fitsAxis(metadata: GridMetadata, letter: string, dimension: Dimension): boolean {
  const { values = [] } = dimension;
  const { spacing, unit } = axisOf(metadata, letter);
  const { first, sense } = lineOf(metadata, letter);
  const inOurs = (value: number): number => convertUnit(value, stepUnit(dimension), unit) ?? value;
  const step = inOurs(evenStep(values) ?? NaN);
  const stepFits =
    spacing === null || values.length === 1 || Math.abs(Math.abs(step) / spacing - 1) < 1e-6;
  const slack = (spacing ?? 0) * STEP_TOLERANCE + Math.abs(first ?? 0) * 1e-6;
  const startFits = first === null || Math.abs(inOurs(values[0]!) - first) <= slack;
  const senseFits = first === null || senseOf(values) !== -sense;
  return stepFits && startFits && senseFits;
}

const usualNames: Readonly<Record<string, string>> = { t: 'time', c: 'channel' };

/** The dimension of an output's axis: as the input had it, if it still fits, or else a new one. */
export function dimensionFor(metadata: GridMetadata, letter: string, length: number): Dimension {
  const given = metadata.coordinates?.[letter];
  if (given?.values?.length === length && fitsAxis(metadata, letter, given)) return given;
  const name = given?.name ?? usualNames[letter] ?? letter;
  const { spacing, unit } = axisOf(metadata, letter);
  if (spacing === null) return { name };
  const { first, sense } = lineOf(metadata, letter);
  return {
    name,
    attributes: withoutUnknown({
      // UDUNITS knows µm and Å only by their names.
      units: unit === null ? undefined : /^[ -~]+$/.test(unit) ? unit : unitName(unit),
      axis: 'xyzt'.includes(letter) ? letter.toUpperCase() : undefined,
    }),
    values: new Float64Array(length).map((_, index) => (first ?? 0) + sense * spacing * index),
  };
}
