/** An output's path may stand for several files, each with some of a batch's members. */
import { axesOf, cellCount, mergeGeometry, type GridMetadata, type Shape } from '@halocline/grid';
import { groupBy } from '../../ir/space.js';
import { StencilError } from '../../language/file/site.js';
import type { Batch, Member } from './members.js';

const MOST_FILES = 2000;
const PLACEHOLDER = /\{([\w.-]+)(?::(\d{1,2})d?)?\}/g;

export interface MemberFile {
  readonly path: string;
  /** The batch's axes that the file keeps. */
  readonly further: Shape;
  readonly metadata: GridMetadata;
  /** By a member's index: its place along those. */
  readonly places: ReadonlyMap<number, number>;
}

/**
 * `{member}` gives each member a file, though an image's colours stay together. A varied param's
 * name in braces gives each of its values one.
 *
 * @param rank The number of the axes of space, which `metadata` describes before the batch's.
 */
export function memberFiles(
  pattern: string,
  { shape, varied, members }: Batch,
  rank: number,
  metadata: GridMetadata,
): MemberFile[] {
  const named = [...pattern.matchAll(PLACEHOLDER)].map(([, name]) => name!);
  const letters = axesOf({ shape: [...Array<number>(rank).fill(1), ...shape], metadata });
  const colour = /\.(gif|svg)$/i.test(pattern) ? -1 : letters.indexOf('c') - rank;
  const isNumbered = named.includes('member');
  const kept = [...shape.keys()].filter((axis) =>
    isNumbered ? axis === colour : !named.includes(varied[shape.length - 1 - axis] ?? '.'),
  );
  const [below, colours] =
    colour < 0 ? [1, 1] : [cellCount(shape.slice(0, colour)), shape[colour]!];
  const pathOf = ({ index, params }: Member): string =>
    pattern.replace(PLACEHOLDER, (text, name: string, width = '0') => {
      const number = (index % below) + below * Math.floor(index / below / colours);
      const value = name === 'member' ? number : varied.includes(name) ? params[name] : undefined;
      return value === undefined ? text : String(value).padStart(Number(width), '0');
    });
  const groups = [...groupBy(members, pathOf)];
  const further = kept.map((axis) => shape[axis]!);
  if (groups.length > MOST_FILES) {
    throw new StencilError(
      `${pattern} stands for ${groups.length} files, and the limit is ${MOST_FILES}. Write one array, such as a .npy.`,
    );
  }
  const crowded = groups.find(([, { length }]) => length !== cellCount(further));
  if (crowded) {
    throw new StencilError(
      `Two members would be written to ${crowded[0]}. Put {member} in its name.`,
    );
  }
  const { yDown, pixelType, headers } = metadata;
  const axes = letters.slice(0, rank) + kept.map((axis) => letters[rank + axis]).join('');
  const own =
    kept.length === shape.length
      ? metadata
      : mergeGeometry({ axes, yDown, pixelType, headers }, metadata);
  return groups.map(([path, group]) => ({
    path,
    further,
    metadata: withSpacingOf(group, axes, own),
    places: new Map(group.map(({ index }, place) => [index, place])),
  }));
}

/** A batch whose spacing is varied states none, but the members in one of its files may agree. */
function withSpacingOf(
  members: readonly Member[],
  axes: string,
  metadata: GridMetadata,
): GridMetadata {
  const spacing = [...axes].map((letter, index) => {
    const [first, ...others] = new Set(
      members.map((member) => member.spacing['xyz'.indexOf(letter)]),
    );
    return metadata.spacing?.[index] ?? (others.length > 0 ? null : (first ?? null));
  });
  return spacing.some((step) => step !== null) ? { ...metadata, axes, spacing } : metadata;
}

/** The first of some paths that a pattern may stand for, with any number in each placeholder's place. */
export function firstMatchOf(pattern: string, paths: Iterable<string>): string | undefined {
  const [start = '', ...rest] = pattern.replace(PLACEHOLDER, '\0').split('\0');
  if (rest.length === 0) return undefined;
  const escaped = rest.map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  const matcher = new RegExp(`^${escaped.map((text) => `-?\\d[\\d.e+-]*${text}`).join('')}$`);
  return [...paths].find(
    (path) => path.startsWith(start) && matcher.test(path.slice(start.length)),
  );
}

/** For a figure that has been asked to hold several members. */
export function tooManyToShow(path: string, count: number): StencilError {
  const example = path.replace(/(\.\w+)$/, '_{member}$1');
  return new StencilError(
    `${path} can show one member of a batch, and there are ${count}. ` +
      `Give each its own file, as in '${example}', or write an array, such as a .npy.`,
  );
}
