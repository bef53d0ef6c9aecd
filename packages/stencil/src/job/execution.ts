/** What simulations and jobs share: the choice of an executor, and the figures that they report. */
import type { Context } from '@halocline/core';
import { cellCount, scratchGrid, type Shape } from '@halocline/grid';
import { requestedCuts } from '../plan/request.js';
import { PLAIN } from '../plan/schedule.js';
import { openExecutor, type PlanningOptions } from '../runtime/planning.js';
import { limitsOf } from './limits.js';
import { StencilError } from '../language/file/site.js';
import type { Model } from '../ir/model.js';
import type { Communicator } from './communicator.js';
import type { Driver } from '../runtime/drive/driver.js';
import type { Executor } from '../runtime/executor.js';
import { hasConverged } from './convergence.js';
import type { ExecutionOptions, Progress, RunResult, WatchOptions } from './options.js';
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
  options: ExecutionOptions & Pick<WatchOptions, 'signal'>,
): PlanningOptions {
  const { schedule = 'auto', tune, signal } = options;
  return {
    limits: limitsOf(options),
    cuts: requestedCuts(model, options),
    schedule: schedule === 'auto' ? undefined : schedule === 'plain' ? PLAIN : schedule,
    times: tune === 'never' ? 'devices' : 'schedules',
    signal,
  };
}

/** @param interrupt Lets the executor give up in the middle of its work. */
export function executorFor(
  model: Model,
  options: ExecutionOptions,
  ranks: Communicator,
  interrupt?: AbortSignal,
): Promise<Executor> {
  const all = contextsOf(options);
  const contexts = ranks.size > 1 ? [all[ranks.exchange!.localRank % all.length]!] : all;
  const planning = planningOptionsOf(model, options);
  const { scratch } = planning.limits;
  return openExecutor(
    contexts,
    model,
    { ...planning, interrupt, openScratch: (grid) => scratchGrid(grid, scratch.name) },
    ranks,
  );
}

export function describeDevices(options: ExecutionOptions): { backend: string; device: string } {
  const devices = contextsOf(options).map(({ device }) => device);
  return {
    backend: [...new Set(devices.map(({ backend }) => backend))].join(' + '),
    device: devices.map(({ name }) => name).join(' + '),
  };
}

export function progressOf(model: Model, driver: Driver, steps: number): Progress {
  const { effort, state } = driver;
  const cells = cellCount(unpaddedShape(model)) * effort.steps;
  const monitors = model.run.monitors
    .filter(({ name }) => Object.hasOwn(state.monitors, name))
    .map(({ name }) => [name, state.monitors[name]!] as const);
  return {
    step: state.step,
    steps,
    seconds: effort.seconds,
    cellsPerSecond: cells === 0 ? 0 : cells / effort.seconds,
    monitors: Object.fromEntries(monitors),
  };
}

export function resultOf(
  model: Model,
  driver: Driver,
  options: ExecutionOptions,
  shape: Shape,
): RunResult {
  const { state, executor } = driver;
  const { seconds, cellsPerSecond, monitors } = progressOf(model, driver, state.step);
  const converged = hasConverged(model, state);
  return {
    ...describeDevices(options),
    shape,
    steps: state.step,
    stopped: state.converged ? 'until' : 'steps',
    ...(converged !== undefined && { converged }),
    chunks: executor.chunks,
    monitors,
    scalars: Object.fromEntries(
      model.scalars.map(({ name }, index) => [name, state.scalars[index]!]),
    ),
    seconds,
    cellsPerSecond,
    ...executor.timings,
  };
}

/** The axes of space, as the user gave them. The model may have dropped some of one cell. */
export function userShape(model: Model, given: Shape | undefined): Shape {
  return given ?? unpaddedShape(model).slice(0, model.rank);
}
