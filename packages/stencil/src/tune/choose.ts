import type { Context } from '@halocline/core';
import type { Sweep } from '../kernel/pass.js';
import type { Model } from '../model/model.js';
import type { Vector } from '../model/space.js';
import type { Schedule } from '../schedule/schedule.js';

export interface Workload {
  /** Of a typical region. */
  readonly size: Vector;
  /** How often the sweep is expected to run in all. */
  readonly rounds: number;
  readonly tune?: 'auto' | 'never';
}

export async function chooseSchedule(
  _context: Context,
  _model: Model,
  _sweep: Sweep,
  _workload: Workload,
): Promise<Schedule> {
  return { kind: 'plain' };
}
