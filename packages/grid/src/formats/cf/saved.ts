/** The attribute in which our own outputs keep what coordinate variables cannot say. */
import { withoutUnknown } from '../../model/geometry.js';
import type { GridMetadata } from '../../model/grid.js';
import { spaceFirst } from '../../model/views.js';
import type { Dimension } from './axes.js';
import { fitsAxis, geometryOfDimensions } from './coordinates.js';
import type { Attributes } from './variable.js';

export const METADATA_ATTRIBUTE = 'halocline';

interface Saved extends GridMetadata {
  /** The names of the dimensions, fastest first, where they are not the axes' letters. */
  readonly dimensions?: readonly string[];
  /** Where the first release kept `headers.nifti`. */
  readonly nifti?: Readonly<Record<string, readonly number[]>>;
}

/** The attribute's value for an output. */
export function savedForm(metadata: GridMetadata, dimensions?: readonly string[]): Saved {
  return withoutUnknown({ ...metadata, storedAxes: undefined, dimensions });
}

function parsed(attribute: unknown): Saved | undefined {
  try {
    return (typeof attribute === 'string' ? JSON.parse(attribute) : attribute) as Saved | undefined;
  } catch {
    return undefined;
  }
}

/** Other programs copy the attribute while they slice or transpose the array. */
function stillFits(saved: Saved, dimensions: readonly Dimension[]): boolean {
  const { axes, spacing, origin, direction } = saved;
  if (typeof axes !== 'string' || axes.length !== dimensions.length) return false;
  const isNumbers = (list: unknown = []): boolean =>
    Array.isArray(list) && list.every((item) => item === null || Number.isFinite(item));
  const isSound =
    new Set(axes).size === axes.length &&
    spaceFirst(axes).startsWith('x') &&
    [spacing, origin, direction].every(isNumbers);
  return (
    isSound &&
    dimensions.every(
      (dimension, index) =>
        [saved.dimensions?.[index] ?? axes[index], ''].includes(dimension.name) &&
        (!dimension.values || fitsAxis(saved, axes[index]!, dimension)),
    )
  );
}

/** What we wrote about an array, if it still fits; or else what its dimensions say. */
export function metadataOf(attributes: Attributes, dimensions: readonly Dimension[]): GridMetadata {
  const saved = parsed(attributes[METADATA_ATTRIBUTE]);
  if (!saved || !stillFits(saved, dimensions)) return geometryOfDimensions(dimensions);
  const { nifti, ...metadata } = { ...saved, dimensions: undefined };
  const found = dimensions.some(({ values }) => values) || saved.dimensions;
  const { coordinates, descending } = found ? geometryOfDimensions(dimensions, saved.axes) : saved;
  return withoutUnknown({
    ...metadata,
    ...(nifti && { headers: { nifti }, frame: saved.direction && ('RAS' as const) }),
    coordinates,
    descending,
  });
}
