import type { Row } from '../ir/binding.js';
import type { Sources } from './partitions.js';

/** Rows of numbers, one row for each step at which they were taken. The first column is the step. */
export interface History {
  readonly columns: readonly string[];
  /** Row after row. */
  readonly values: Float64Array;
}

/** All of a run but its fields, between two steps. */
export interface RunState {
  /** Steps done. */
  readonly step: number;
  readonly scalars: readonly number[];
  /** The last value of each monitor that has been taken. */
  readonly monitors: Readonly<Record<string, number>>;
  /** `until` has ended the run. */
  readonly converged: boolean;
  /** The values of `t` at which an inner loop ran out of rounds with its `until` unmet. */
  readonly unmet?: { readonly first: number; readonly last: number } | undefined;
  /** Those that solves have taken, by their unknown. */
  readonly iterations?: Readonly<Record<string, number>> | undefined;
  /** By a probe's name, and under `monitors`. */
  readonly records: Readonly<Record<string, History>>;
}

/** What one member of a batch starts from, or a lone grid. */
export interface MemberStart {
  readonly sources: Sources;
  /** The uniforms, as its params give them. */
  readonly row: Row;
  /** Absent at step 0. */
  readonly state?: RunState | undefined;
  /** Tells it from the others, in messages. */
  readonly name?: string | undefined;
}

/** What a run starts from. Its members have all done the same steps, unless they have stopped. */
export type Start = readonly MemberStart[];
