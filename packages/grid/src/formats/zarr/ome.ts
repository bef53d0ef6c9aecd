/** OME-Zarr: a group whose `multiscales` list the levels of an image, with their axes and scales. */
import { dirname, relative, resolve, sep } from 'node:path';
import { decoding, unsupported } from '../../model/errors.js';
import { geometryOfAxes } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { lettersOf } from '../cf/axes.js';
import { isZarrFolder, type JsonObject, readAttributes } from './layout.js';

interface Transformation {
  readonly type: string;
  readonly scale?: readonly number[];
  readonly translation?: readonly number[];
  readonly transformations?: readonly Transformation[];
}

interface Transformed {
  readonly coordinateTransformations?: readonly Transformation[];
}

type Axis = string | { readonly name?: string; readonly type?: string; readonly unit?: string };

interface Multiscale extends Transformed {
  readonly axes?: readonly Axis[];
  readonly coordinateSystems?: readonly { readonly axes: readonly Axis[] }[];
  readonly datasets: readonly (Transformed & { readonly path: string })[];
}

function multiscalesIn(attributes: JsonObject): Multiscale[] {
  const { multiscales } = (attributes.ome ?? attributes) as JsonObject;
  return Array.isArray(multiscales)
    ? multiscales.filter((one) => Array.isArray(one?.datasets))
    : [];
}

/** Tells the paths in a group that are not an image at its full size: other levels, and labels. */
export function secondaryTest(attributes: JsonObject): (path: string) => boolean {
  const multiscales = multiscalesIn(attributes);
  const levels = multiscales.flatMap(({ datasets }) => datasets.slice(1).map(({ path }) => path));
  return (path) => levels.includes(path) || (multiscales.length > 0 && path.startsWith('labels/'));
}

function geometryOf(
  folder: string,
  multiscale: Multiscale,
  level: Transformed,
  rank: number,
): GridMetadata {
  // Before version 0.3, the axes were always these.
  const listed =
    multiscale.axes ?? multiscale.coordinateSystems?.[0]?.axes ?? [...'tczyx'].slice(-rank);
  if (listed.length !== rank)
    throw new Error(`its multiscales name ${listed.length} axes, and it has ${rank}`);
  const axes = listed.map((axis) => (typeof axis === 'string' ? { name: axis } : axis));

  let scale = axes.map(() => 1);
  let shift: number[] | undefined;
  const steps = [level, multiscale].flatMap(({ coordinateTransformations: own = [] }) =>
    own.flatMap((step) => step.transformations ?? step),
  );
  for (const { type, scale: factors, translation } of steps) {
    if (type === 'scale' && factors) {
      scale = scale.map((value, axis) => value * factors[axis]!);
      shift = shift?.map((value, axis) => value * factors[axis]!);
    } else if (type === 'translation' && translation) {
      shift = translation.map((value, axis) => value + (shift?.[axis] ?? 0));
    } else if (type !== 'identity') {
      throw unsupported(
        folder,
        `the coordinate transformation ${type}`,
        'Give a scale and a translation as lists.',
      );
    }
  }

  const batchNames: Readonly<Record<string, string>> = { time: 't', channel: 'c' };
  const names = axes.map(({ name = '', type = 'space' }) =>
    type === 'space' ? name : (batchNames[type] ?? 'batch'),
  );
  const letters = [...lettersOf(names.toReversed().map((name) => ({ name })))].reverse();
  // The scale must be given, so 1 with no unit is how a writer says that it does not know.
  const isMeasured = letters.some((letter, axis) => 'xyz'.includes(letter) && scale[axis] !== 1);
  const stated = axes.map(({ unit }, index) => {
    const axis = letters[index]!;
    const isKnown =
      axis !== 'c' && (unit || scale[index] !== 1 || (isMeasured && 'xyz'.includes(axis)));
    return { axis, unit, spacing: isKnown ? scale[index] : null, origin: shift?.[index] };
  });
  return { ...geometryOfAxes(stated.reverse()), yDown: true };
}

/** The geometry of an array that a group above it lists as a level; undefined if none does. */
export async function omeGeometry(folder: string, rank: number): Promise<GridMetadata | undefined> {
  let group = resolve(folder);
  while (group !== dirname(group) && isZarrFolder((group = dirname(group)))) {
    const path = relative(group, folder).replaceAll(sep, '/');
    for (const multiscale of multiscalesIn(await readAttributes(group))) {
      const level = multiscale.datasets.find((dataset) => dataset?.path === path);
      if (level)
        return decoding(folder, 'OME-Zarr', () => geometryOf(folder, multiscale, level, rank));
    }
  }
  return undefined;
}
