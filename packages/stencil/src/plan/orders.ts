/**
 * Orders are a run with its loops and decisions taken out: a flat list, which the executor carries
 * out on every cell of the grid as if one after another.
 */
import type { Scatter } from '../ir/adjoint/transpose.js';
import { rowOf, type Row } from '../ir/binding.js';
import type { Model, Probe } from '../ir/model.js';
import type { Region } from '../ir/space.js';
import type { Access, MonitorGroup, PlannedSweep } from './fusion.js';
import type { BackJuncture, Juncture } from './steering.js';

/** What kernels see of the run's progress. */
export interface Moment {
  /** `t`, in the first round. */
  readonly step: number;
  /** For each member that is launched. It is replaced when a value changes, and never changed itself. */
  readonly uniforms: readonly Row[];
}

/** For a launch whose results nobody keeps. */
export function anyMoment(model: Model): Moment {
  return { step: 0, uniforms: [rowOf(model)] };
}

export interface SweepOrder extends Moment {
  readonly kind: 'sweep';
  readonly sweep: PlannedSweep;
  readonly rounds: number;
  /** Makes it a single launch, or one for each stage. The last also takes these monitors. */
  readonly measures?: MeasureOrder;
}

/** Holds on to the fields that monitors read before the round, until they are measured. */
export interface KeepOrder extends Moment {
  readonly kind: 'keep';
  readonly group: MonitorGroup;
}

export interface MeasureOrder extends Moment {
  readonly kind: 'measure';
  readonly group: MonitorGroup;
}

/** Has the device advance the scalars by the monitors just taken, and halt if the host is needed. */
export interface SteerOrder extends Moment {
  readonly kind: 'steer';
  readonly juncture: Juncture;
}

/** Has the device take the chain rule a step back, by the sums just taken. */
export interface ChainOrder extends Moment {
  readonly kind: 'chain';
  readonly juncture: BackJuncture;
}

export interface SampleOrder extends Moment {
  readonly kind: 'sample';
  readonly probe: Probe;
}

/** In this order. A stack holds earlier values of fields, for the way back of a gradient. */
export interface StackMoves {
  /** So many from its top. */
  readonly discard?: number;
  readonly push?: readonly number[];
  /** The last of them takes the top. */
  readonly pop?: readonly number[];
}

export interface StackOrder extends Moment, StackMoves {
  readonly kind: 'stack';
}

export interface PlannedScatter extends Scatter {
  readonly access: Access;
}

export interface ScatterOrder extends Moment {
  readonly kind: 'scatter';
  readonly scatter: PlannedScatter;
}

/** One that each partition carries out on its own cells. */
export type GridOrder =
  SweepOrder | KeepOrder | MeasureOrder | SampleOrder | StackOrder | ScatterOrder;

export type Order = GridOrder | SteerOrder | ChainOrder;

export const isOnGrid = (order: Order): order is GridOrder =>
  order.kind !== 'steer' && order.kind !== 'chain';

/** An order that is carried out with the plain schedule on a few cells, and leaves the grid as it was. */
export interface PreviewOrder {
  readonly kind: 'preview';
  readonly order: SweepOrder | SampleOrder;
  readonly region: Region;
  /** Those that share this object follow from one another. */
  readonly branch: object;
}

/** Some of an order's rounds, after those that are done. */
export function partOf(order: SweepOrder, done: number, rounds: number): SweepOrder {
  return { ...order, rounds, step: order.step + (order.sweep.countsSteps ? done : 0) };
}
