/** Where a job's cells lie: what its inputs state, and what its outputs carry. */
import {
  axesOf,
  disagreement,
  formatShape,
  mergeGeometry,
  openGrid,
  spatialShape,
  type GridMetadata,
  type Shape,
} from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import type { Model } from '../ir/model.js';

/** What a grid says about itself. */
export interface Statement {
  readonly name: string;
  readonly metadata: GridMetadata;
}

/**
 * The first input's metadata, with what only the others state filled in.
 *
 * @throws {@link StencilError} if two of them disagree.
 */
export function agreedMetadata(inputs: readonly Statement[], rank: number): GridMetadata {
  for (const [index, later] of inputs.entries()) {
    for (const earlier of inputs.slice(0, index)) {
      const found = disagreement(earlier.metadata, later.metadata, `${'xyz'.slice(0, rank)}t`);
      if (!found) continue;
      throw new StencilError(
        `The inputs do not lie on one grid: the ${found.subject} is ${found.first} in ` +
          `${earlier.name}, but ${found.second} in ${later.name}. Resample one onto the other. ` +
          'If their cells do match, save one as .npy, which states no geometry.',
      );
    }
  }
  return inputs
    .map(({ metadata }) => metadata)
    .reduce((known, other) => ({
      ...mergeGeometry(known, other),
      headers: { ...other.headers, ...known.headers },
    }));
}

/** The inputs' metadata with the spacing that the run used, or else the geometry of `like`. */
export async function outputMetadata(
  model: Model,
  inputs: GridMetadata,
  shape: Shape,
  like: string | undefined,
): Promise<GridMetadata> {
  const axes = axesOf({ shape, metadata: inputs });
  const spacing = [...axes].map(
    (letter, index) => model.spacing['xyz'.indexOf(letter)] ?? inputs.spacing?.[index] ?? null,
  );
  const metadata = spacing.some((step) => step !== null) ? { ...inputs, axes, spacing } : inputs;
  return like === undefined ? metadata : placedLike(like, metadata, shape);
}

/** Metadata with the geometry of the file at `path`, as far as that states one. */
async function placedLike(
  path: string,
  metadata: GridMetadata,
  shape: Shape,
): Promise<GridMetadata> {
  await using like = await openGrid(path);
  const { spacing, origin, direction, headers } = like.metadata;
  if (!(spacing ?? origin ?? direction)) {
    throw new StencilError(
      `The outputs cannot be like ${path}: it states no spacing, origin or orientation.`,
    );
  }
  const [theirs, ours] = [spatialShape(like), spatialShape({ shape, metadata })];
  if ([0, 1, 2].some((axis) => (theirs[axis] ?? 1) !== (ours[axis] ?? 1))) {
    throw new StencilError(
      `The outputs cannot be like ${path}: it is ${formatShape(theirs)}, and they are ` +
        `${formatShape(ours)}. Name a file of their shape.`,
    );
  }
  const { storedAxes, yDown, pixelType } = metadata;
  const own = { axes: axesOf({ shape, metadata }), storedAxes, yDown, pixelType };
  return {
    ...mergeGeometry(mergeGeometry(own, like.metadata), metadata),
    headers: { ...metadata.headers, ...headers },
  };
}
