import type { Context, DeviceInfo } from '@halocline/core';
import type { Sweep } from '../../plan/pass.js';
import type { Loop, Model } from '../../ir/model.js';
import type { Vector } from '../../ir/space.js';
import type { Schedule } from '../../plan/schedule.js';
import { validated } from '../../plan/validate-schedule.js';
import { chooseSchedule } from '../../tune/choose.js';
import type { Workload } from '../../tune/workload.js';
import { needsEachStep } from '../drive/scalars.js';
import { segmentsOf } from '../../plan/fusion.js';

export interface ScheduleOptions {
  /** Of a typical region. */
  readonly size: Vector;
  /** How many such regions the device works on in each round. */
  readonly regions?: number | undefined;
  readonly schedule?: 'auto' | 'plain' | Schedule | undefined;
  readonly tune?: 'auto' | 'never' | undefined;
  /** Stops the tuner. */
  readonly signal?: AbortSignal | undefined;
}

/** The most rounds of a loop's body that run with nothing in between. */
function unbrokenRounds(model: Model, loop: Loop): number {
  const isRun = loop === model.run;
  if (segmentsOf(model, loop).length > 1 || (isRun && needsEachStep(model))) return 1;
  const intervals = [loop, ...(isRun ? model.probes : [])].map(({ every }) => every ?? Infinity);
  return Math.max(1, Math.min(loop.rounds, ...intervals));
}

/** Each of the model's sweeps, and how much of it the run holds. */
export function workloadsOf(
  model: Model,
  { size, regions = 1, tune = 'auto', signal }: ScheduleOptions,
): [Sweep, Workload][] {
  const visit = (loop: Loop, rounds: number): [Sweep, Workload][] => {
    const workload = { size, rounds, tune, signal, unbroken: unbrokenRounds(model, loop) };
    return segmentsOf(model, loop).flatMap((segment): [Sweep, Workload][] => {
      if (segment.kind === 'loop') return visit(segment, rounds * segment.rounds);
      return segment.kind === 'sweep' ? [[segment.sweep, workload]] : [];
    });
  };
  return visit(model.run, regions * model.run.rounds);
}

/** A schedule for each of the model's sweeps. */
export async function chooseSchedules(
  context: Context,
  model: Model,
  options: ScheduleOptions,
  device: DeviceInfo = context.device,
): Promise<Map<Sweep, Schedule>> {
  const { schedule = 'auto' } = options;
  const given: Schedule | 'auto' = schedule === 'plain' ? { kind: 'plain' } : schedule;
  const schedules = new Map<Sweep, Schedule>();
  for (const [sweep, workload] of workloadsOf(model, options)) {
    schedules.set(
      sweep,
      given === 'auto'
        ? await chooseSchedule(context, model, sweep, workload, device)
        : validated(given, context.device),
    );
  }
  return schedules;
}
