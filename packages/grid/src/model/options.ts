import type { Shape } from './box.js';
import type { ElementType } from './element-type.js';
import type { GridDescription } from './grid.js';

/** How to read a file. */
export interface OpenOptions {
  /**
   * A letter for each of the file's axes, in the order in which NumPy or nibabel print its shape:
   * `xyz` for a NumPy array indexed `[x, y, z]`, `tyx` for a series of images, `yxc` for colour.
   */
  readonly axes?: string | undefined;
  /** What raw binary holds. Other formats say so themselves, and ignore this. */
  readonly raw?: { readonly shape?: Shape | undefined; readonly type?: ElementType | undefined };
}

/** How a picture shows values. */
export interface PictureOptions {
  /** Text above the picture. */
  readonly title?: string | undefined;
  /** The values at the ends of the colour bar; by default those of the data. */
  readonly range?: readonly [number, number] | undefined;
  /** By default `diverging` for data with both signs, and else `viridis`. */
  readonly colormap?: Colormap | undefined;
  /** For a volume: the middle slice across z (the default), or the middle one across each axis. */
  readonly slices?: 'one' | 'three' | undefined;
}

/** The name of a colour map. */
export type Colormap = 'viridis' | 'magma' | 'gray' | 'diverging';

/** What a probe or a monitor recorded. Its points lie along x, and its samples along y. */
export interface RecordOptions {
  /** The step at which each sample was taken. */
  readonly steps: ArrayLike<number>;
  /** The time that a step takes, if all take the same. SEG-Y takes it to be in seconds. */
  readonly timeStep?: number | undefined;
  /** A probe's points, each with a coordinate for each axis of its grid. Where a batch's members have their own, those of each in turn. */
  readonly points?: readonly (readonly number[])[] | undefined;
  /** The unit of those coordinates: `cells` if the grid has no spacing, and else any that it has. */
  readonly unit?: string | undefined;
}

/** What to write. `metadata` is usually an input's, which keeps its spacing and orientation. */
export interface CreateOptions extends GridDescription {
  /** The type in the file, if not `type`. With `u8` or `u16`, a plane's PNG holds its cells. */
  readonly storedType?: ElementType | undefined;
  /** What the cells are called, in formats that name their arrays and in a picture's title. */
  readonly arrayName?: string | undefined;
  /** For `.png`, `.svg` and `.gif`. */
  readonly picture?: PictureOptions | undefined;
  /** Lets a stack or a series remove earlier files of its pattern that it does not write itself. */
  readonly overwrite?: boolean | undefined;
  /** For pictures and SEG-Y, if the grid is a record. */
  readonly record?: RecordOptions | undefined;
  /** The version of a Zarr output. The default, 2, opens in every release of zarr-python. */
  readonly zarrFormat?: 2 | 3 | undefined;
}
