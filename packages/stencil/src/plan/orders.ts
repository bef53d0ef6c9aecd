/**
 * Orders are a run with its loops and decisions taken out: a flat list, which an executor carries
 * out on every cell of the grid as if one after another.
 */
import type { Sweep } from './pass.js';
import type { HandWritten, Monitor, Probe } from '../ir/model.js';

/** What kernels see of the run's progress. */
export interface Moment {
  /** `t`, in the first round. */
  readonly step: number;
  readonly scalars: readonly number[];
}

/** Monitors that are taken together. Kernels are cached by a gauge's identity. */
export interface Gauge {
  readonly monitors: readonly Monitor[];
  /** How many loops enclose the one that it looks at: 0 for the run itself. */
  readonly depth: number;
  /** Whether it reads the grid as it was before the round, and so needs a `keep` order. */
  readonly keeps?: boolean;
  /** Whether it is taken often enough to be worth a larger build. */
  readonly recurs?: boolean;
}

export interface SweepOrder extends Moment {
  readonly kind: 'sweep';
  readonly sweep: Sweep;
  readonly rounds: number;
  /** Makes it a single launch, which also takes these monitors after its last round. */
  readonly measures?: MeasureOrder;
}

export interface HandWrittenOrder extends Moment {
  readonly kind: 'handWritten';
  readonly phase: HandWritten;
  readonly rounds: number;
}

/** Holds on to the fields that a gauge reads before the round, until it is measured. */
export interface KeepOrder {
  readonly kind: 'keep';
  readonly gauge: Gauge;
}

export interface MeasureOrder extends Moment {
  readonly kind: 'measure';
  readonly gauge: Gauge;
}

export interface SampleOrder extends Moment {
  readonly kind: 'sample';
  readonly probe: Probe;
}

export type Order = SweepOrder | HandWrittenOrder | KeepOrder | MeasureOrder | SampleOrder;
