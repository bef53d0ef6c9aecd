/** The things that a run does, each with what undoes it. */
import type { MonitorSeed, ProbeTranspose } from '../../ir/adjoint/observers.js';
import type { Probe } from '../../ir/model.js';
import type { Solve } from '../../ir/solve/system.js';
import type { MonitorGroup } from '../fusion.js';
import type { PlannedScatter } from '../orders.js';

/** A scatter, a solve, or the index of a sweep. */
export type Task = PlannedScatter | Solve | number;

/** One stage, or one look at the grid. */
export interface Part {
  /** The sweep that does it alone, if it changes a field. */
  readonly forward?: number;
  /** The fields that `back` reads as they were before it, of those that steps change. */
  readonly needs: readonly number[];
  /** Where those are residuals, which `forward` stores: the fields that it makes them from. */
  readonly madeFrom?: readonly number[];
  /** The fields that it expects them in, if not their own. */
  readonly into?: readonly number[];
  readonly back: readonly Task[];
}

/** Something that a run does. Checkpoints lie between these. */
export interface Work {
  readonly parts: readonly Part[];
  /** The buffers on its tape. */
  readonly length: number;
  /** How often a run is expected to do it. */
  readonly times: number;
}

export interface MonitorsWork extends Work {
  readonly seeds: readonly MonitorSeed[];
  /** Counts the cells that tie for each extreme. */
  readonly ties: MonitorGroup | undefined;
}

export interface ProbeWork extends Work, Pick<ProbeTranspose, 'seeds' | 'rows'> {
  readonly probe: Probe;
}
