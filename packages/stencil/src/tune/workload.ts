import type { DeviceInfo } from '@halocline/core';
import type { Pass, Sweep } from '../plan/pass.js';
import type { Model } from '../ir/model.js';
import { bytesOfFields } from '../ir/reach.js';
import type { Workload } from '../plan/plan.js';
import { passesOf } from '../plan/passes.js';
import { PLAIN, type Schedule } from '../plan/schedule.js';

/** What a schedule is wanted for. */
export interface Task extends Workload {
  readonly model: Model;
  readonly sweep: Sweep;
  readonly device: DeviceInfo;
  /** The bytes that a copy on the device reads and writes in a second, if that has been measured. */
  readonly bandwidth?: number | undefined;
}

export interface Rated<Kind extends Schedule = Schedule> {
  readonly schedule: Kind;
  /** For one round of the sweep. */
  readonly seconds: number;
}

/** In one launch. */
export const cellsOf = ({ size, model }: Task): number =>
  model.members * size[0] * size[1] * size[2];

export const termRoomIn = ({ termRoom = Infinity, device: { limits } }: Task): number =>
  Math.min(termRoom, limits.maxAllocation, limits.maxBinding);

export const fastestFirst = <Each extends Rated>(rated: readonly Each[]): Each[] =>
  rated.toSorted((a, b) => a.seconds - b.seconds);

export const roundsInARow = ({ rounds, unbroken = Infinity }: Workload): number =>
  Math.max(1, Math.min(rounds, unbroken));

export const mostFused = (workload: Workload): number =>
  Math.min(roundsInARow(workload), workload.deepest ?? Infinity);

/** The time of one round with the plain schedule, given that of a pass. */
export function sumOverStages({ model, sweep }: Task, secondsOf: (pass: Pass) => number): number {
  const passes = passesOf(model, sweep, PLAIN, 1).filter((pass) => pass.outputs.length > 0);
  return passes.reduce((sum, pass) => sum + secondsOf(pass), 0);
}

/** Those of the given numbers of fused steps that the run leaves room for. */
export function fusibleSteps(task: Task, steps: readonly number[]): number[] {
  return steps.filter((count) => count <= mostFused(task));
}

/** For each cell. */
export function trafficOf(model: Model, pass: Pass): { read: number; written: number } {
  const stored = pass.outputs.map(({ field }) => field);
  return { read: bytesOfFields(model, pass.inputs), written: bytesOfFields(model, stored) };
}

/** The time that several units take, which mostly but not wholly work at once. */
export function overlapped(...times: number[]): number {
  return times.reduce((sum, time) => sum + time ** 3, 0) ** (1 / 3);
}
