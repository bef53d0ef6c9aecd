import type { Box, Layout, Shape } from './box.js';
import type { CellArray, ElementType } from './element-type.js';
import type { Geometry } from './geometry.js';

/** What a file says about its grid beyond the cells. Plain JSON data; every list is x first. */
export interface GridMetadata extends Geometry {
  /** The order of the axes' letters in the file, fastest first, where it differs. Outputs follow it. */
  readonly storedAxes?: string;
  /** Whether y counts down from the top, as an image's rows do. Pictures otherwise draw y upwards. */
  readonly yDown?: boolean;
  /** The type of an input image's pixels. A colour PNG made from it has as many bits. */
  readonly pixelType?: ElementType;
  /**
   * Header fields that mean something to one format only, under its name, as in `headers.nifti`.
   * An output of that format repeats them, unless they contradict the geometry, which may have
   * changed since.
   */
  readonly headers?: Readonly<Record<string, unknown>>;
}

/** A grid's size and type. */
export interface GridDescription {
  readonly shape: Shape;
  readonly type: ElementType;
  readonly metadata?: GridMetadata | undefined;
}

/** What every grid has. */
export interface Grid extends GridDescription {
  /** How messages refer to the grid: its path, for a file. */
  readonly name: string;
  readonly metadata: GridMetadata;
  /** The size of the tiles in a file that can only be decoded a whole tile at a time. */
  readonly tile?: Shape | undefined;
}

/** A grid whose cells can be read by region. Reads may overlap in time. */
export interface ReadableGrid extends Grid {
  /**
   * Copies a box's cells into `target`, converting them to its type. A value that an integer
   * `target` cannot hold exactly is an error.
   *
   * @param layout Where the cells go; by default from index 0, with no gaps.
   */
  read(box: Box, target: CellArray, layout?: Layout): Promise<void>;
}

/** A grid whose cells can be written by region. Writes to separate boxes may overlap in time. */
export interface WritableGrid extends Grid {
  /**
   * Copies a box's cells from `source`, which is borrowed until the promise settles. A grid of
   * integers rounds to nearest even and saturates, and takes NaN as 0.
   *
   * @param layout Where the cells come from; by default from index 0, with no gaps.
   */
  write(box: Box, source: CellArray, layout?: Layout): Promise<void>;
}

/** An open input file. */
export interface GridFile extends ReadableGrid, AsyncDisposable {
  /** The format's name, such as `NIfTI-1`. */
  readonly format: string;
  /** The number type in the file, which `type` widens if it is `f16`, `i64` or the like. */
  readonly numberType: string;
  /** For a stack: why its files may be separate pictures, unless `axes` or `{z}` has said what they are. */
  readonly unlikeSlices?: string;
  /** For a text table with a heading: the name of each column. */
  readonly columns?: readonly string[];
  close(): Promise<void>;
}

/** Something that is written out of sight, and appears at its path whole or not at all. */
export interface Pending extends AsyncDisposable {
  /** Puts the result in place, replacing what was there. */
  commit(): Promise<void>;
  /** Discards what was written, as disposal does. Does nothing after `commit`. */
  abort(): Promise<void>;
}

/** An output file in the making. Cells that are never written are 0. */
export interface GridOutput extends WritableGrid, Pending {
  /**
   * Text with which `joinGrid` lets another process write to this output. Pictures and compressed
   * files have none.
   */
  readonly ticket?: string;
}
