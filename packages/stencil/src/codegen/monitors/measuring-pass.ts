/**
 * A launch that takes monitors as it ends its last round. On their own they would read the grid once
 * more, and those that see it before the step would also end the fusion a round early.
 */
import type { DeviceInfo } from '@halocline/core';
import { constant, read, specialise } from '../../ir/graph/build.js';
import { makePass, storedBy, type Pass, type Sweep } from '../../plan/pass.js';
import { groupsOf, type GeneratedKernel } from '../signature.js';
import {
  valueTypeOf,
  type Faces,
  type Field,
  type FieldType,
  type Model,
  type Monitor,
  type Stage,
} from '../../ir/model.js';
import { reachOf } from '../../ir/reach.js';
import { perAxis, ZERO, type Reach } from '../../ir/space.js';
import { needsPlain } from '../../plan/passes.js';
import { ScheduleError } from '../../plan/schedule-error.js';
import type { StreamingSchedule, TilesSchedule } from '../../plan/schedule.js';
import { generateStreaming } from '../streaming/streaming.js';
import { generateTiles } from '../tiles/tiles.js';
import { reductionsOf } from './reductions.js';

export interface MeasuringKernel extends GeneratedKernel {
  readonly ports: Pass;
}

const NEAREST: Faces = [{ rule: 'nearest' }, { rule: 'nearest' }];

const fieldOf = ({ name, value }: Monitor): Field => ({
  name,
  type: value.type as FieldType,
  boundary: perAxis(() => NEAREST),
  init: constant(value.type, 0),
  inputRequired: false,
});

/**
 * Spells monitors as one more stage, in a model with more fields: a copy of each as it was before the
 * round, and then one for each monitor. The pass stores none of these.
 */
function measuringPass(
  model: Model,
  sweep: Sweep,
  rounds: number,
  monitors: readonly Monitor[],
): { widened: Model; pass: Pass } {
  const count = model.fields.length;
  const copies = model.fields.map(({ type }, field) => ({
    field: count + field,
    value: read(valueTypeOf(type), field, ZERO),
  }));
  const values = monitors.map(({ value }, index) => ({
    field: 2 * count + index,
    value: specialise(value, (node) => {
      if (node.kind === 'read') return read(node.type, count + node.field, node.offset);
      return node.kind === 'current' ? read(node.type, node.field, node.offset) : undefined;
    }),
  }));
  const stages: Stage[] = [
    { kind: 'stage', updates: copies },
    ...sweep.stages,
    { kind: 'stage', updates: values },
  ];
  const kept = model.fields.map((field) => ({ ...field, name: `${field.name}_kept` }));
  const widened = { ...model, fields: [...model.fields, ...kept, ...monitors.map(fieldOf)] };
  const fates = { stored: storedBy(model, sweep), reduced: values.map(({ field }) => field) };
  return { widened, pass: makePass(widened, { ...sweep, stages }, rounds, fates) };
}

const furthest = ({ low, high }: Reach): number => Math.max(1, ...low, ...high);

/** Such monitors would hold more planes in registers than the schedule was chosen for. */
function looksBeyondRound(model: Model, sweep: Sweep, monitors: readonly Monitor[]): boolean {
  const values = monitors.map(({ value }) => value);
  return furthest(reachOf(model, values)) > furthest(makePass(model, sweep, 1).reach);
}

/** That branches at each term, which slows a launch by more than a second reading takes. */
const sumsDoubles = ({ reduction, value }: Monitor): boolean =>
  reduction === 'sum' && value.type === 'f64';

/** Undefined where the schedule has no room for the monitors, which then take a launch of their own. */
export function generateMeasuring(
  model: Model,
  sweep: Sweep,
  monitors: readonly Monitor[],
  schedule: StreamingSchedule | TilesSchedule,
  device: DeviceInfo,
): MeasuringKernel | undefined {
  if (monitors.some(sumsDoubles) || looksBeyondRound(model, sweep, monitors)) return undefined;
  const { widened, pass } = measuringPass(model, sweep, schedule.steps, monitors);
  if (pass.outputs.length === 0 || needsPlain(pass)) return undefined;
  const reductions = reductionsOf(monitors);
  try {
    const kernel =
      schedule.kind === 'tiles'
        ? generateTiles(widened, pass, schedule, device, reductions)
        : generateStreaming(widened, pass, schedule, device, reductions);
    return {
      ...kernel,
      ports: pass,
      measures: true,
      wordsFor: (size) => reductions.wordsFor(groupsOf(size)),
    };
  } catch (error) {
    if (error instanceof ScheduleError) return undefined;
    throw error;
  }
}
