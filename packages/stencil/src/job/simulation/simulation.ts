/** A stencil on a device, stepped, read and changed by a program. */
import type { DeviceBuffer } from '@halocline/core';
import type { Box, CellArray, ReadableGrid } from '@halocline/grid';
import type { History } from '../../runtime/state.js';
import type {
  ExecutionOptions,
  ParamValues,
  RunResult,
  StencilOptions,
  WatchOptions,
} from '../options.js';

/**
 * Starting values by field, as in `u` or `f[2]`. An array has x fastest, and a field's components
 * one after another. They are read again if the run turns non-finite, to find where it began.
 */
export type FieldValues = Readonly<Record<string, CellArray | ReadableGrid>>;

/** How to set up a simulation. */
export interface SimulationOptions extends StencilOptions, ExecutionOptions {
  /** These fields start from the values given, and the others from their `init`. A table's name replaces that table. */
  readonly inputs?: FieldValues | undefined;
}

/** A stencil's fields on a device. Calls are carried out in the order in which they are made. */
export interface Simulation extends AsyncDisposable {
  /** x first, without padding. */
  readonly shape: readonly number[];
  /** Steps done. */
  readonly steps: number;
  /** The last value of each monitor that has been taken. */
  readonly monitors: Readonly<Record<string, number>>;
  /**
   * Takes `count` more steps, or fewer if `until` holds, and then the monitors.
   *
   * @throws {@link NotConvergedError} after a step in which an inner loop's `until` was unmet.
   */
  step(count?: number, options?: WatchOptions): Promise<RunResult>;
  /**
   * Steps on until the stencil's `steps` are done, or `until` holds.
   *
   * @throws {@link NotConvergedError} if any `until` is unmet. The simulation can still be used.
   */
  run(options?: WatchOptions): Promise<RunResult>;
  /**
   * Gives params other values, from the next step on. Derived params follow. Only a param that fixes
   * the program's structure, such as a radius, builds new kernels. The fields are kept.
   */
  set(params: ParamValues): Promise<void>;
  /** A copy of a field, by default the first, or of a box of it, in an array of the field's type. */
  read(name?: string, box?: Box): Promise<CellArray>;
  /** Replaces a field's values, or those in a box. They are laid out as `read` gives them. */
  write(name: string, values: ArrayLike<number>, box?: Box): Promise<void>;
  /**
   * A field on the device, laid out as `read` gives it, until the next step. What the program's
   * kernels write there becomes the field's. The simulation closes it.
   */
  buffer(name?: string): Promise<DeviceBuffer>;
  /** A probe's rows so far, or by default those of the monitors and scalars. */
  history(name?: string): History;
  /** Starts again from step 0, with the kernels already built. By default, from the same inputs. */
  restart(inputs?: FieldValues): Promise<void>;
  /** Frees the device's memory. The context stays open. */
  close(): Promise<void>;
}
