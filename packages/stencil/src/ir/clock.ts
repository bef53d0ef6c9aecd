/** A run that counts time as well as steps. */
import { uniform } from './graph/build.js';
import type { Node } from './graph/node.js';
import type { Model } from './model.js';

export const METHODS = ['euler', 'ssp-rk3', 'rk4', 'rk45'] as const;

export type Method = (typeof METHODS)[number];

/** What the `integrators` pass makes scalars of. Its graphs are `f64`s for the host. */
export interface Clock {
  readonly end: number;
  /** Absent where nothing evolves. */
  readonly method: Method | undefined;
  /** Of monitors, scalars and the step to come. Under `rk45` it is a bound, if there is one. */
  readonly step: Node | undefined;
  readonly stepGuard: Node | undefined;
  readonly tolerance: Node;
  /** The index of the first of its scalars. */
  readonly first: number;
  /** Those of `time` and `dt` whose names the author has given to something else. */
  readonly taken: readonly string[];
  /** A guess, unless the clock is steady. */
  readonly expectedSteps: number;
}

/** `memory` is the time of step 0 for a steady clock, and the last step's error under `rk45`. */
export const CLOCK_SCALARS = ['time', 'dt', 'memory'] as const;

export type ClockScalar = (typeof CLOCK_SCALARS)[number];

export const indexOf = ({ first }: Pick<Clock, 'first'>, name: ClockScalar): number =>
  first + CLOCK_SCALARS.indexOf(name);

export function clockUniform(
  clock: Pick<Clock, 'first'>,
  name: ClockScalar,
  type: 'f32' | 'f64',
): Node {
  return uniform(type, indexOf(clock, name), name);
}

/** The share of `end` within which a time counts as the end. */
export const END_SLACK = 1e-12;

/** A step that is no more than this share of the time gets the run nowhere. */
export const LEAST_STEP = 1e-13;

/** Whether all steps but the last are alike, so that the host need not see each. */
export function isSteady({ step, method }: Pick<Clock, 'step' | 'method'>): boolean {
  return method !== 'rk45' && step?.isFixed === true;
}

/** For planning. With a clock, `run.rounds` is only a cap. */
export function expectedSteps({ clock, run }: Model): number {
  return Math.min(run.rounds, clock?.expectedSteps ?? Infinity);
}

export function timeOf({ clock }: Model, scalars: readonly number[]): number | undefined {
  return clock && scalars[indexOf(clock, 'time')];
}

export function hasArrived(model: Model, scalars: readonly number[]): boolean {
  return model.clock !== undefined && timeOf(model, scalars)! >= model.clock.end;
}
