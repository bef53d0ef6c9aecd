/** What simulations and jobs share: the choice of an executor, and the figures that they report. */
import type { Context } from '@halocline/core';
import { cellCount, type Shape } from '@halocline/grid';
import { openExecutor } from '../runtime/old/chunks/executor.js';
import { StencilError } from '../language/file/site.js';
import type { Model } from '../ir/model.js';
import { openRank } from '../runtime/old/ranks/open.js';
import { openSideBySide } from '../runtime/old/ranks/side-by-side.js';
import type { Team } from './communicator.js';
import { checkSupport } from '../runtime/kernels/device-kernels.js';
import type { Driver } from '../runtime/drive/driver.js';
import type { Executor } from '../runtime/executor.js';
import { hasConverged } from './convergence.js';
import type { ExecutionOptions, Progress, RunResult } from './options.js';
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

/** @param signal Lets an executor give up in the middle of its work. */
export async function executorFor(
  model: Model,
  options: ExecutionOptions,
  team: Team,
  signal?: AbortSignal,
): Promise<Executor> {
  const contexts = contextsOf(options);
  for (const context of contexts) checkSupport(context, model);
  const stoppable = { ...options, signal };
  if (team.exchange && team.size > 1) {
    const context = contexts[team.exchange.localRank % contexts.length]!;
    return openRank(context, model, stoppable, team);
  }
  if (contexts.length > 1) return openSideBySide(contexts, model, stoppable);
  return openExecutor(contexts[0], model, stoppable);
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
