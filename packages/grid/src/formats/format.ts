import type { Shape } from '../model/box.js';
import type { ElementType } from '../model/element-type.js';
import { GridInputError } from '../model/errors.js';
import type { GridMetadata, ReadableGrid, WritableGrid } from '../model/grid.js';
import type { CreateOptions, OpenOptions } from '../model/options.js';
import { MAX_RANK } from '../model/views.js';
import type { FolderTest } from '../storage/staging.js';

/** What a format's reader is asked for. */
export interface ReadRequest {
  readonly path: string;
  /** The array that the user picked, in a file that can hold several. */
  readonly member?: string | undefined;
  readonly options: OpenOptions;
}

/** An array as its file has it. `grid.metadata.axes` may be in any order. */
export interface StoredArray {
  readonly grid: ReadableGrid;
  readonly format: string;
  readonly numberType: string;
  /** Whether the format's own tools print a shape fastest axis first, unlike NumPy. */
  readonly listsFastestFirst?: boolean;
  /** The files that hold its cells, in a format that can spread them over several. */
  readonly files?: readonly string[];
  readonly unlikeSlices?: string | undefined;
  readonly columns?: readonly string[] | undefined;
  close(): Promise<void>;
}

export type Reader = (request: ReadRequest) => Promise<StoredArray>;

/** What a format's writer is asked for. Its lists are in the order that `arrange` chose. */
export interface WriteRequest {
  /** The user's path, for messages. */
  readonly name: string;
  /** The file or folder to fill, which exists. */
  readonly path: string;
  readonly shape: Shape;
  readonly type: ElementType;
  readonly metadata: GridMetadata & { readonly axes: string };
  readonly options: CreateOptions;
  /** Whether another process has laid out the file already, and will finish it. */
  readonly joining: boolean;
}

/** An array being written. */
export interface ArraySink {
  readonly grid: WritableGrid;
  /** Completes the file, once all cells are written. */
  finish?(): Promise<void>;
  close(): Promise<void>;
}

export interface Writer {
  /** For a format that is a folder: whether one holds nothing but an earlier such output. */
  readonly replacesFolder?: FolderTest;
  /** Whether several processes can write to one output. */
  readonly joinable: boolean;
  /** The order of axes in the file, fastest first. A letter that the grid lacks has one cell. */
  arrange(axes: string, metadata: GridMetadata): string;
  create(request: WriteRequest): Promise<ArraySink>;
}

/** The `arrange` of formats with no fixed meaning of axes: as in the input file. */
export function likeInput(axes: string, { storedAxes }: GridMetadata): string {
  const sorted = (letters: string): string => [...letters].sort().join('');
  return storedAxes && sorted(storedAxes) === sorted(axes) ? storedAxes : axes;
}

/** The shape that a header claims, if a grid can have it. A lone number is a grid of one cell. */
export function checkedShape(name: string, claimed: readonly unknown[]): Shape {
  const refusal = (reason: string): Error =>
    new GridInputError(`${name} has the shape (${claimed.join(', ')}), ${reason}.`);
  if (claimed.includes(0)) throw refusal('which holds no cells');
  if (!claimed.every((length) => Number.isInteger(length) && (length as number) > 0)) {
    throw refusal('which is impossible: its header is damaged');
  }
  if (claimed.length > MAX_RANK) throw refusal(`but a grid has at most ${MAX_RANK} axes`);
  return claimed.length > 0 ? (claimed as Shape) : [1];
}

/** An array in a file that can hold several. */
export interface Member {
  readonly name: string;
  readonly rank: number;
  /** Coordinates, smaller copies and the like, which are chosen only by name or for want of others. */
  readonly auxiliary?: boolean;
  /** What helps to tell it from the others, where its name is only a number. */
  readonly note?: string;
}

/** The array that was asked for, or else the only one with the most axes. */
export function chooseMember<Found extends Member>(
  { path, member }: ReadRequest,
  members: readonly Found[],
): Found {
  const main = members.filter(({ auxiliary }) => !auxiliary);
  const pool = main.length > 0 ? main : members;
  const highestRank = pool.reduce((highest, { rank }) => Math.max(highest, rank), 0);
  const wanted = member?.replace(/^\/+/, '');
  const matches =
    wanted === undefined
      ? pool.filter(({ rank }) => rank === highestRank)
      : members.filter(({ name }) => name === wanted);
  if (matches.length === 1) return matches[0]!;
  if (members.length === 0) throw new GridInputError(`${path} holds no array of numbers.`);
  const shown = members.slice(0, 20).map(({ name, note }) => (note ? `${name} (${note})` : name));
  const list = shown.join(', ') + (members.length > shown.length ? ', …' : '');
  throw new GridInputError(
    wanted === undefined
      ? `${path} holds several arrays: ${list}. Name one, as in ${path}:${matches[0]!.name}.`
      : `${path} has no array named ${wanted}. It holds: ${list}.`,
  );
}
