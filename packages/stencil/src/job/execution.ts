/** What simulations and jobs share: the choice of an executor, and the figures that they report. */
import type { Context } from '@halocline/core';
import { cellCount, scratchGrid, type Shape } from '@halocline/grid';
import { requestedCuts } from '../plan/request.js';
import { PLAIN } from '../plan/schedule.js';
import { openExecutor, type PlanningOptions } from '../runtime/planning.js';
import { limitsOf } from './limits.js';
import { StencilError } from '../language/file/site.js';
import { hasArrived, timeOf } from '../ir/clock.js';
import { labelOf, type Model } from '../ir/model.js';
import { solvesIn } from '../ir/solve/system.js';
import type { Communicator } from './communicator.js';
import { Driver, type DriverOptions, type Effort } from '../runtime/drive/driver.js';
import type { Executor } from '../runtime/executor.js';
import type { RunState } from '../runtime/state.js';
import { hasConverged } from './convergence.js';
import type { ExecutionOptions, MemberResult, Progress, RunResult } from './options.js';
import { unpaddedShape } from './views.js';

export function contextsOf({ context }: ExecutionOptions): readonly [Context, ...Context[]] {
  const [first, ...others] = [context ?? []].flat();
  if (first) return [first, ...others];
  throw new TypeError('A stencil needs a context to run on. Pass one from openContext().');
}

export function checkCount(option: string, count: number | undefined, least: number): void {
  if (count === undefined || (Number.isSafeInteger(count) && count >= least)) return;
  throw new StencilError(`${option} must be a whole number of at least ${least}, not ${count}.`);
}

export function planningOptionsOf(
  model: Model,
  options: ExecutionOptions & Pick<PlanningOptions, 'signal' | 'grids'>,
): PlanningOptions {
  const { schedule = 'auto', tune, signal, grids } = options;
  return {
    limits: limitsOf(options),
    cuts: requestedCuts(model, options),
    schedule: schedule === 'auto' ? undefined : schedule === 'plain' ? PLAIN : schedule,
    times: tune === 'never' ? 'devices' : 'schedules',
    signal,
    grids,
  };
}

/** The devices that this process computes on. A rank has one. */
export function ownContexts(options: ExecutionOptions, ranks: Communicator): readonly Context[] {
  const all = contextsOf(options);
  return ranks.size > 1 ? [all[ranks.exchange!.localRank % all.length]!] : all;
}

/** @param ranks Those that share the grid. */
export async function openDriver(
  model: Model,
  options: ExecutionOptions,
  ranks: Communicator,
  { record, interrupt }: Pick<DriverOptions, 'record' | 'interrupt'>,
): Promise<Driver> {
  const { checkFinite, requireConverged, onBuild } = options;
  const planning = planningOptionsOf(model, options);
  const { scratch } = planning.limits;
  const executor = await openExecutor(
    ownContexts(options, ranks),
    model,
    { ...planning, interrupt, onBuild, openScratch: (grid) => scratchGrid(grid, scratch.name) },
    ranks,
  );
  return new Driver(model, executor, {
    record,
    interrupt,
    checkFinite,
    agree: ranks.size > 1 ? (numbers) => ranks.greatest(numbers) : undefined,
    stopsIfUnmet: requireConverged !== false,
  });
}

export function describeDevices(options: ExecutionOptions): { backend: string; device: string } {
  const devices = contextsOf(options).map(({ device }) => device);
  return {
    backend: [...new Set(devices.map(({ backend }) => backend))].join(' + '),
    device: devices.map(({ name }) => name).join(' + '),
  };
}

export function monitorsOf({ run }: Model, { monitors }: RunState): Record<string, number> {
  const taken = run.monitors.filter(({ name }) => Object.hasOwn(monitors, name));
  return Object.fromEntries(taken.map(({ name }) => [name, monitors[name]!]));
}

function speedOf(
  model: Model,
  { seconds, steps }: Effort,
): Pick<Progress, 'seconds' | 'cellsPerSecond'> {
  const cells = cellCount(unpaddedShape(model)) * steps;
  return { seconds, cellsPerSecond: cells === 0 ? 0 : cells / seconds };
}

/** Of a run that ends at its time or after so many steps, whichever is sooner. */
export function shareDone(model: Model, { step, scalars }: RunState, steps: number): number {
  return Math.max(step / steps, model.clock ? timeOf(model, scalars)! / model.clock.end : 0);
}

export function progressOf(model: Model, state: RunState, effort: Effort, steps: number): Progress {
  const { step } = state;
  const done = steps > 0 ? shareDone(model, state, steps) : 1;
  const expected = model.clock && done > 0 ? Math.round(step / done) : steps;
  return {
    step,
    steps: expected,
    done,
    ...speedOf(model, effort),
    monitors: monitorsOf(model, state),
  };
}

/** Summed over some members of a batch. */
export function solvesOf(model: Model, states: readonly RunState[]): Pick<RunResult, 'solves'> {
  const entries = solvesIn(model.run).map(({ field }) => {
    const name = labelOf(model.fields[field]!);
    const counts = states.map(({ iterations = {} }) =>
      Object.hasOwn(iterations, name) ? iterations[name]! : 0,
    );
    return [name, { iterations: counts.reduce((sum, count) => sum + count, 0) }] as const;
  });
  return entries.length > 0 ? { solves: Object.fromEntries(entries) } : {};
}

export function outcomeOf(model: Model, state: RunState): Omit<MemberResult, 'params'> {
  const converged = hasConverged(model, state);
  return {
    steps: state.step,
    ...(model.clock && { time: timeOf(model, state.scalars) }),
    stopped: state.converged ? 'until' : hasArrived(model, state.scalars) ? 'time' : 'steps',
    ...(converged !== undefined && { converged }),
    ...solvesOf(model, [state]),
    monitors: monitorsOf(model, state),
    scalars: Object.fromEntries(
      model.scalars.flatMap(({ name, isHidden }, index) =>
        isHidden ? [] : [[name, state.scalars[index]!]],
      ),
    ),
  };
}

/** How a run was carried out. */
export interface Work {
  readonly effort: Effort;
  readonly executor: Pick<Executor, 'chunks' | 'timings'>;
}

export function resultOf(
  model: Model,
  state: RunState,
  { effort, executor }: Work,
  options: ExecutionOptions,
  shape: Shape,
): RunResult {
  return {
    ...describeDevices(options),
    shape,
    ...outcomeOf(model, state),
    chunks: executor.chunks,
    ...speedOf(model, effort),
    ...executor.timings,
  };
}

/** The axes of space, as the user gave them. The model may have dropped some of one cell. */
export function userShape(model: Model, given: Shape | undefined): Shape {
  return given ?? unpaddedShape(model).slice(0, model.rank);
}
