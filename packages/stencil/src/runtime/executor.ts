import type { ReadableGrid, WritableGrid } from '@halocline/grid';
import type { Findings } from './findings.js';
import type { Moment, Order } from '../plan/orders.js';

/** Grids by field index. Each has three axes and the model's shape, padding included. */
export type Sources = ReadonlyMap<number, ReadableGrid>;
export type Targets = ReadonlyMap<number, WritableGrid>;

/** Time that an executor can tell apart. */
export interface Timings {
  readonly kernelSeconds: number;
  readonly transferSeconds: number;
}

/** Holds a model's fields somewhere, and carries out orders on them. Calls do not overlap. */
export interface Executor {
  /** How many parts the grid is cut into. */
  readonly chunks: number;
  /** The driver asks for a multiple of this many steps at a time, where it is free to. */
  readonly stride: number;
  /** Each `perform` moves the whole grid, so the driver packs as much as it can into one. */
  readonly streams: boolean;
  /** `perform` may be called while a `store` is under way, and does not change what that writes. */
  readonly storesInBackground: boolean;
  readonly timings?: Timings | undefined;

  /** Sets every field, from its source or else by its `init`. May be called again, to start anew. */
  load(sources: Sources, moment: Moment): Promise<void>;
  /** Builds the kernels that `perform` will need for these orders, so that they are not timed. */
  prepare(orders: readonly Order[]): Promise<void>;
  /** May resolve with a bounded amount of work still under way, if no order finds anything. */
  perform(orders: readonly Order[]): Promise<Findings>;
  /** Waits for any work that `perform` left under way. */
  settle(): Promise<void>;
  store(targets: Targets): Promise<void>;
  close(): Promise<void>;
}
