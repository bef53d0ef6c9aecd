import { axisOf, lengthUnitOf, placementIn, SPACE } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { unitName } from '../../model/units.js';
import { spaceFirst } from '../../model/views.js';
import { createFlat } from '../flat-writer.js';
import { likeInput, type WriteRequest, type Writer } from '../format.js';
import { type NrrdHeaders, typeNames } from './vocabulary.js';

/** A field whose value is undefined is left out. */
type Fields = Readonly<Record<string, string | number | undefined>>;

/** How many components each kind has that fixes their number. */
const SIZED_KINDS: readonly (readonly [RegExp, number])[] = [
  [/^(scalar|stub)$/, 1],
  [/^2-/, 2],
  [/^(3-|(RGB|HSV|XYZ)-|2D-symmetric)/, 3],
  [/^(4-|RGBA-|quaternion|2D-matrix|2D-masked-symmetric)/, 4],
  [/^2D-masked-matrix/, 5],
  [/^3D-symmetric/, 6],
  [/^3D-masked-symmetric/, 7],
  [/^3D-matrix/, 9],
  [/^3D-masked-matrix/, 10],
];

function vector(parts: readonly number[]): string {
  return `(${parts.map((part) => Number(part.toPrecision(15))).join()})`;
}

/** Headers are ASCII: a reader that drops other bytes would take µm for m. */
function quotedUnit(unit: string | null | undefined): string {
  const ascii = unit?.replace('µ', 'u') ?? '';
  return JSON.stringify(/^[ -~]*$/.test(ascii) ? ascii : unitName(ascii));
}

function listOf<Item>(
  items: readonly (Item | null)[],
  spell: (item: Item | null) => string,
): string | undefined {
  return items.some((item) => item !== null) ? items.map(spell).join(' ') : undefined;
}

function kindOf(letter: string, size: number, kept: NrrdHeaders | undefined): string {
  if (SPACE.includes(letter)) return 'domain';
  const kind = kept?.kinds[letter];
  const needed = SIZED_KINDS.find(([pattern]) => pattern.test(kind ?? ''))?.[1] ?? size;
  if (kind && needed === size && !/^(domain|space|none|\?+)$/.test(kind)) return kind;
  // ITK and Slicer open a series of volumes only as a list.
  return letter === 'c' ? 'vector' : 'list';
}

/** The fields of a grid whose spacing and directions are known. */
function spaceFields(
  metadata: WriteRequest['metadata'],
  kept: NrrdHeaders | undefined,
): Fields | undefined {
  const { origin, vectors } = placementIn(metadata, 'LPS');
  const letters = [...SPACE].filter((letter) => metadata.axes.includes(letter));
  if (!vectors || letters.some((letter) => axisOf(metadata, letter).spacing === null))
    return undefined;
  const stays = (parts: readonly number[] = []): boolean =>
    !parts.slice(letters.length).some(Boolean);
  const isFlat = !metadata.frame && stays(origin) && vectors.slice(0, letters.length).every(stays);
  const dimension = isFlat ? letters.length : 3;
  const unit = lengthUnitOf(metadata) ?? axisOf(metadata, 'x').unit;
  const directions = [...metadata.axes].map((letter) => {
    const { spacing } = axisOf(metadata, letter);
    const direction = vectors[SPACE.indexOf(letter)];
    return direction
      ? vector(direction.slice(0, dimension).map((part) => part * spacing!))
      : 'none';
  });
  const isPlaced = metadata.origin?.slice(0, letters.length).every((place) => place !== null);
  const units = [0, 1, 2]
    .slice(0, dimension)
    .map((row) => axisOf(metadata, SPACE[row]!).unit ?? (row < letters.length ? null : unit));
  return {
    ...(metadata.frame ? { space: 'left-posterior-superior' } : { 'space dimension': dimension }),
    'space directions': directions.join(' '),
    'space units': listOf(units, quotedUnit),
    'space origin': isPlaced ? vector(origin!.slice(0, dimension)) : undefined,
    'measurement frame':
      kept?.measurementFrame?.length === dimension
        ? kept.measurementFrame.map(vector).join(' ')
        : undefined,
  };
}

function headerOf({ shape, type, metadata }: WriteRequest): string {
  const kept = metadata.headers?.nrrd as NrrdHeaders | undefined;
  const letters = [...metadata.axes];
  const space = spaceFields(metadata, kept);
  const plain = letters.map((letter) =>
    space && SPACE.includes(letter) ? { spacing: null, unit: null } : axisOf(metadata, letter),
  );
  // An axis's minimum claims no direction, as a space direction would.
  const mins = letters.map((letter) =>
    metadata.direction ? null : (metadata.origin?.[SPACE.indexOf(letter)] ?? null),
  );
  const spell = (value: number | null): string => String(value ?? 'nan');
  const fields: Fields = {
    type: typeNames[type][0],
    dimension: shape.length,
    sizes: shape.join(' '),
    ...space,
    kinds: letters.map((letter, axis) => kindOf(letter, shape[axis]!, kept)).join(' '),
    spacings: listOf(
      plain.map(({ spacing }) => spacing),
      spell,
    ),
    units: listOf(
      plain.map(({ unit }) => unit),
      quotedUnit,
    ),
    'axis mins': listOf(mins, spell),
    centers: listOf(mins, (min) => (min === null ? '???' : 'node')),
    endian: 'little',
    encoding: 'raw',
  };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}`,
  );
  return ['NRRD0005', ...lines, ...(kept?.pairs ?? []), '', ''].join('\n');
}

/** Components first, as ITK has them, unless an NRRD input had another order. */
function arrange(axes: string, metadata: GridMetadata): string {
  const stored = likeInput(axes, metadata);
  const isInOrder = spaceFirst(stored).startsWith(stored.replace(/[^xyz]/g, ''));
  if (metadata.headers?.nrrd && isInOrder) return stored;
  return axes.includes('c') ? `c${axes.replace('c', '')}` : axes;
}

export const writer: Writer = {
  joinable: true,
  arrange,
  create: (request) => createFlat(request, { header: Buffer.from(headerOf(request)) }),
};
