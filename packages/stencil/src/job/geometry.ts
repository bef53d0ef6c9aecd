/** Where a job's cells lie: what its inputs state, and what its outputs carry. */
import {
  axesOf,
  cellCount,
  disagreement,
  formatShape,
  mergeGeometry,
  openGrid,
  spatialShape,
  type GridMetadata,
  type Shape,
} from '@halocline/grid';
import { StencilError } from '../language/file/site.js';
import { range } from '../ir/space.js';
import type { Batch } from './batch/members.js';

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

/** The most axes that a file can have. */
const MOST_AXES = 7;

/** Letters for the axes of varied params: none that a format takes for time or colour. */
const VARIED_AXES = 'uvwpqrs';

/**
 * The inputs' metadata with the spacing that the run used and the batch's axes, or else with the
 * geometry of `like`.
 *
 * @param space The axes of space, as the user gave them.
 */
export async function outputMetadata(
  { members, varied, shape: further }: Batch,
  inputs: GridMetadata,
  space: Shape,
  like: string | undefined,
): Promise<GridMetadata> {
  const shape = [...space, ...further];
  if (varied.length > 0 && shape.length > MOST_AXES) {
    throw new StencilError(
      `With an axis for each varied param, the outputs would have ${shape.length}, and the limit is ${MOST_AXES}. Vary fewer at once.`,
    );
  }
  const own = axesOf({ shape: shape.slice(0, shape.length - varied.length), metadata: inputs });
  const added = [...VARIED_AXES].filter((letter) => !own.includes(letter)).slice(0, varied.length);
  const axes = own + added.join('');
  const spacing = [...axes].map((letter, index) => {
    const [first, ...others] = new Set(
      members.map((member) => member.spacing['xyz'.indexOf(letter)]),
    );
    return others.length > 0 ? null : (first ?? inputs.spacing?.[index] ?? null);
  });
  const coordinates = varied.toReversed().map((name, place) => {
    const stride = cellCount(further.slice(0, further.length - varied.length + place));
    const values = range(shape[own.length + place]!).map(
      (index) => members[index * stride]!.params[name]!,
    );
    return [added[place]!, { name, values }] as const;
  });
  const { units, storedAxes } = inputs;
  const metadata = {
    ...inputs,
    ...((spacing.some((step) => step !== null) || inputs.spacing) && { axes, spacing }),
    ...(varied.length > 0 && {
      axes,
      coordinates: { ...inputs.coordinates, ...Object.fromEntries(coordinates) },
      ...(units && { units: [...units, ...added.map(() => null)] }),
      ...(storedAxes && { storedAxes: storedAxes + added.join('') }),
    }),
  };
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
