/** What callers tell `gradient` and `fit`, and what they hear back. */
import type { CellArray } from '@halocline/grid';
import type { JobOptions, NamedPath } from '../options.js';
import type { FieldValues } from '../simulation/simulation.js';

/** Numbers by name. An array has x fastest, and a probe's record one row after another. */
export type NamedValues = Readonly<Record<string, number | CellArray>>;

/** A term of the objective that the program computes itself. */
export interface Objective {
  /** The fields, probes, monitors and scalars that it looks at. */
  readonly of: readonly string[];
  /**
   * Is called for each member of a batch, with the last values of those and the probes' records.
   * It gives the term's value, and its derivative by each of them, laid out alike.
   */
  evaluate(
    values: NamedValues,
    member: { readonly index: number; readonly params: Readonly<Record<string, number>> },
  ): Cotangents | Promise<Cotangents>;
}

/** A term's value, and its derivatives. One that is left out is 0. */
export interface Cotangents {
  readonly value: number;
  readonly cotangents: Readonly<Record<string, number | ArrayLike<number>>>;
}

/** What to differentiate, and by what. The objective is the sum of its terms, over all of a batch. */
export interface QuestionOptions {
  /** The unknowns: `real` params, tables, and fields, whose starting values are meant. */
  readonly wrt: readonly string[];
  /** Terms that are the last value of a monitor or a scalar. */
  readonly of?: readonly string[] | undefined;
  /**
   * Terms that are half the sum of squared differences from a probe's record or a field's last
   * values: in files, or in arrays by name. NaN marks what was not observed.
   */
  readonly fit?: readonly NamedPath[] | FieldValues | undefined;
  readonly objective?: Objective | undefined;
}

/** A run, and the gradient to take of it. `outputs` name unknowns. */
export interface GradientOptions
  extends Omit<JobOptions, 'inputs' | 'outEvery' | 'checkpoint'>, QuestionOptions {
  /** Files, or arrays by name. */
  readonly inputs?: readonly NamedPath[] | FieldValues | undefined;
}

/** What `gradient` and `fit` both tell. */
export interface ObjectiveResult {
  readonly backend: string;
  readonly device: string;
  /** x first, without padding. */
  readonly shape: readonly number[];
  /** Of the objective. */
  readonly value: number;
  /** Stepping, both ways. Not building, tuning, reading or writing. */
  readonly seconds: number;
  /** For each unknown that is a field or a table, laid out as its input is. */
  readonly arrays: Readonly<Record<string, Float32Array | Float64Array>>;
  /** How many processes shared the job, if more than one. */
  readonly ranks?: number;
  /** How many members a batch has. */
  readonly batch?: number;
}

/** The objective's value, and its derivatives. */
export interface GradientResult extends ObjectiveResult {
  /** By each param. Those by fields and tables are in `arrays`. */
  readonly gradients: Readonly<Record<string, number>>;
  /** Of the longest member. */
  readonly steps: number;
  /** The cells of the run's own steps, over `seconds`. */
  readonly cellsPerSecond: number;
}

/** How far a fit has come. */
export interface FitProgress {
  /** Iterations done, and the most that will be. */
  readonly iteration: number;
  readonly iterations: number;
  readonly value: number;
  readonly params: Readonly<Record<string, number>>;
}

/** A run, and the unknowns to fit. */
export interface FitOptions extends GradientOptions {
  /** The least and the greatest value, by unknown. Either may be infinite. */
  readonly bounds?: Readonly<Record<string, readonly [low: number, high: number]>> | undefined;
  /** The most to take, in all. By default 100. */
  readonly iterations?: number | undefined;
  /** Saves the fit after each iteration, or `every` so many. */
  readonly checkpoint?: JobOptions['checkpoint'];
  /** Hears of the start, and of each iteration. */
  readonly onIteration?: ((progress: FitProgress) => void) | undefined;
}

/** The best values that a fit has found. */
export interface FitResult extends ObjectiveResult {
  /** Those that are unknowns. Fields and tables are in `arrays`. */
  readonly params: Readonly<Record<string, number>>;
  /** Done, those before a resume included. */
  readonly iterations: number;
  /** The value at the start, and after each iteration. */
  readonly history: readonly number[];
  /** `minimum` if no step lowers the value any more. */
  readonly stopped: 'iterations' | 'minimum';
  /** How many gradients this call took. */
  readonly evaluations: number;
  /** The iteration of the checkpoint that the fit went on from, if it did. */
  readonly resumedFrom?: number;
}
