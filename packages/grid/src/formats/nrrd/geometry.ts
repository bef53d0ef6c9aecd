/** The axes of an NRRD file, and where they lie. */
import { geometryOfAxes, placement, SPACE, type StatedAxis } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { commonLengthUnit, convertUnit, parseUnit, quantityOf } from '../../model/units.js';
import type { HeaderFields } from '../header-fields.js';
import { type NrrdHeaders, type Space, spaces } from './vocabulary.js';

type Vector = readonly number[];

const OF_SPACE = /^(domain|space|none|\?\?\?)$/i;

function spaceOf(fields: HeaderFields): Space {
  if (fields.text('space') !== undefined) return fields.choice('space', spaces);
  const dimension = fields.whole('space dimension', 0, 0);
  if (dimension > 4) throw fields.fault('space dimension', 'but at most 4 are supported');
  return { dimension };
}

/** A field's vectors, with undefined for `none`. */
function vectorsIn(
  fields: HeaderFields,
  name: string,
  count: number,
  { dimension }: Space,
): (Vector | undefined)[] {
  return (fields.list(name, count) ?? []).map((part) => {
    if (/^none$/i.test(part)) return undefined;
    if (dimension === 0) throw fields.fault('space', '');
    const vector = part
      .replace(/^\(|\)$/g, '')
      .split(',')
      .map((word) => fields.number(name, word));
    if (vector.length !== dimension) {
      throw fields.fault(name, `but each vector must have ${dimension} numbers, as in (1.5,0,0)`);
    }
    return vector.every(Number.isNaN) ? undefined : vector;
  });
}

/** Axes of space take x, y and z in turn. Components are `c`, and time or a list of volumes `t`. */
function lettersOf(kinds: readonly string[]): string[] {
  const letters = kinds.map(() => '');
  const give = (offered: string, wants: (kind: string) => boolean): void =>
    kinds.forEach((kind, axis) => {
      if (!letters[axis] && wants(kind))
        letters[axis] = [...offered].find((letter) => !letters.includes(letter)) ?? '';
    });
  give(SPACE, (kind) => OF_SPACE.test(kind));
  if (!letters.includes('x')) letters[letters.length - 1] = 'x';
  give('t', (kind) => /^time$/i.test(kind));
  give('t', (kind) => OF_SPACE.test(kind) || /^list$/i.test(kind));
  give('cuvwab', () => true);
  return letters;
}

/** The spacing and first place of axes that have no space direction. */
function plainAxesOf(fields: HeaderFields, sizes: readonly number[]): Omit<StatedAxis, 'axis'>[] {
  const rank = sizes.length;
  const [spacings, mins, maxs] = ['spacings', 'axis mins', 'axis maxs'].map((name) =>
    fields.numbers(name, rank),
  );
  const centres = fields.list(fields.oneOf('centers', 'centerings'), rank);
  const units = fields.list('units', rank);
  return sizes.map((size, axis) => {
    const [stated = NaN, min = NaN, max = NaN] = [spacings?.[axis], mins?.[axis], maxs?.[axis]];
    const isNode = /^node$/i.test(centres?.[axis] ?? '');
    const spacing = Number.isNaN(stated) ? (max - min) / (isNode ? size - 1 : size) : stated;
    return { spacing, unit: units?.[axis], origin: isNode ? min : min + spacing / 2 };
  });
}

export function metadataOf(
  fields: HeaderFields,
  sizes: readonly number[],
  pairs: string[],
): GridMetadata {
  const rank = sizes.length;
  const space = spaceOf(fields);
  const units = fields.list('space units', space.dimension)?.map(parseUnit) ?? [];
  const unit = commonLengthUnit(units.slice(0, 3));
  const inOneUnit = (vector: Vector): Vector =>
    vector.slice(0, 3).map((part, row) => convertUnit(part, units[row], unit) ?? part);
  const directions = vectorsIn(fields, 'space directions', rank, space);
  if (directions.some((vector) => vector?.[3] && vector.slice(0, 3).some(Boolean))) {
    throw fields.fault(
      'space directions',
      'but an axis that runs through space and time at once is not supported',
    );
  }
  const stated = fields.list('kinds', rank) ?? sizes.map(() => 'none');
  if (stated.some((kind) => /^complex$/i.test(kind))) {
    throw fields.fault(
      'kinds',
      'so it holds complex numbers. Save the real part, the imaginary part or the magnitude',
    );
  }
  const isPlaced = directions.some(Boolean);
  const kinds = stated.map((kind, axis) => {
    if (directions[axis]) return directions[axis][3] ? 'time' : 'space';
    return isPlaced && OF_SPACE.test(kind) ? 'list' : kind;
  });
  const letters = lettersOf(kinds);
  const plain = plainAxesOf(fields, sizes);
  const axes = letters.map((axis, index): StatedAxis => {
    const vector = directions[index];
    if (!vector) return { axis, ...plain[index] };
    if (vector[3]) return { axis, spacing: vector[3], unit: units[3] };
    // Degrees or seconds along one axis of the space say nothing of the others.
    const own = units[vector.findIndex(Boolean)];
    return {
      axis,
      spacing: Math.hypot(...inOneUnit(vector)),
      unit: quantityOf(own) === 'length' ? unit : own,
    };
  });

  const ofSpace = [...SPACE].map((letter) => letters.indexOf(letter)).filter((index) => index >= 0);
  const signs = ofSpace.map((index) => Math.sign(plain[index]!.spacing || 1));
  const flips = signs.includes(-1)
    ? signs.map((sign, axis) => [0, 0, 0].with(axis, sign))
    : undefined;
  const vectors = isPlaced ? ofSpace.map((index) => inOneUnit(directions[index] ?? [])) : flips;
  const [origin] = vectorsIn(fields, 'space origin', 1, space);
  const measured = vectorsIn(fields, 'measurement frame', space.dimension, space);
  const toLps = { LPS: [1, 1, 1], LAS: [1, -1, 1], RAS: [-1, -1, 1] }[space.frame ?? 'LPS'];
  const nrrd: NrrdHeaders = {
    kinds: Object.fromEntries(
      letters.flatMap((letter, axis) => (SPACE.includes(letter) ? [] : [[letter, kinds[axis]!]])),
    ),
    // Without a frame of their own, components are measured in the file's space.
    measurementFrame:
      measured.length > 0 || (space.frame && space.frame !== 'LPS' && rank > ofSpace.length)
        ? toLps
            .slice(0, space.dimension)
            .map((_, column) =>
              toLps
                .slice(0, space.dimension)
                .map((sign, row) => sign * (measured[column]?.[row] ?? Number(row === column)) + 0),
            )
        : undefined,
    pairs,
  };
  return {
    ...geometryOfAxes(axes),
    ...placement(
      { origin: origin && inOneUnit(origin), vectors },
      isPlaced || origin ? space.frame : undefined,
    ),
    headers: { nrrd },
  };
}
