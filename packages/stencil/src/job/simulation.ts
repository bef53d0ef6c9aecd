/** A stencil on a device, stepped and read by a program. */
import { ClosedError } from '@halocline/core';
import {
  arrayGrid,
  arrayTypeOf,
  cellCount,
  formatShape,
  type ArrayGrid,
  type CellArray,
  type ReadableGrid,
  type Shape,
} from '@halocline/grid';
import { outlineOf, type Outline } from '../language/analysis/bindings.js';
import { refuseOptions } from '../language/file/options.js';
import { StencilError } from '../language/file/site.js';
import { suggest } from '../language/file/wording.js';
import type { Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { Communicator } from './communicator.js';
import { Driver } from '../runtime/drive/driver.js';
import { MONITORS, recordColumns } from '../runtime/drive/recorder.js';
import type { History } from '../runtime/state.js';
import { notConverged, shortfallOf } from './convergence.js';
import { checkCount, executorFor, progressOf, resultOf, userShape } from './execution.js';
import { InputSet, type Input } from './inputs.js';
import { checkOptions, SIMULATION, WATCH } from './known-options.js';
import { modelOf, resolveStencil, withAssumedSteps, type StencilSource } from './load.js';
import type { ExecutionOptions, RunResult, StencilOptions, WatchOptions } from './options.js';
import { checkRecordsFit } from './record-limit.js';
import { selectFields, type Selection } from './selection.js';
import { asTarget, memberOf } from './views.js';

/**
 * Starting values by field, as in `u` or `f[2]`. An array has x fastest, and a field's components
 * one after another. They are read again if the run turns non-finite, to find where it began.
 */
export type FieldValues = Readonly<Record<string, CellArray | ReadableGrid>>;

/** How to set up a simulation. */
export interface SimulationOptions extends StencilOptions, ExecutionOptions {
  /** These fields start from the values given, and the others from their `init`. */
  readonly inputs?: FieldValues | undefined;
}

/** A stencil's fields on a device. Calls are carried out in the order in which they are made. */
export interface Simulation extends AsyncDisposable {
  /** x first, without padding. */
  readonly shape: readonly number[];
  /** Steps done. */
  readonly steps: number;
  /** The last value of each monitor that has been taken. */
  readonly monitors: Readonly<Record<string, number>>;
  /**
   * Takes `count` more steps, or fewer if `until` holds, and then the monitors.
   *
   * @throws {@link NotConvergedError} after a step in which an inner loop's `until` was unmet.
   */
  step(count?: number, options?: WatchOptions): Promise<RunResult>;
  /**
   * Steps on until the stencil's `steps` are done, or `until` holds.
   *
   * @throws {@link NotConvergedError} if any `until` is unmet. The simulation can still be used.
   */
  run(options?: WatchOptions): Promise<RunResult>;
  /** A copy of a field, by default the first, in an array of the field's type. */
  read(name?: string): Promise<CellArray>;
  /** A probe's rows so far, or by default those of the monitors and scalars. */
  history(name?: string): History;
  /** Starts again from step 0, with the kernels already built. By default, from the same inputs. */
  restart(inputs?: FieldValues): Promise<void>;
  /** Frees the device's memory. The context stays open. */
  close(): Promise<void>;
}

/**
 * Analyses a stencil, and puts its fields on a device.
 *
 * @throws {@link StencilError} or another error with `inputError`, for a mistake in what was given.
 */
export async function createSimulation(
  source: StencilSource,
  options: SimulationOptions,
): Promise<Simulation> {
  checkOptions(options, 'createSimulation', SIMULATION);
  const stencil = await resolveStencil(source, options);
  const outline = outlineOf(stencil);
  const inputs = inputSetOf(outline, options.inputs ?? {}, options.shape);
  const stated = await modelOf(stencil, options, inputs.bindings);
  const model = withAssumedSteps(stated, options);
  const shape = userShape(model, inputs.shape ?? options.shape ?? outline.shape);
  const executor = await executorFor(model, options, new Communicator());
  const record = [...recordColumns(model).keys()];
  const driver = new Driver(model, executor, {
    record,
    checkFinite: options.checkFinite,
    stopsIfUnmet: options.requireConverged !== false,
  });
  const simulation = new DeviceSimulation(
    shape,
    stated.run.rounds,
    model,
    outline,
    driver,
    options,
  );
  try {
    await simulation.restart();
  } catch (error) {
    await simulation.close();
    throw error;
  }
  return simulation;
}

function gridOf(selection: Selection, cells: CellArray, shape: Shape): ArrayGrid {
  const whole = selection.hasComponents ? [...shape, selection.fields.length] : shape;
  if (cells.length === cellCount(whole)) return arrayGrid(cells, whole);
  throw new StencilError(
    `${selection.name} is ${formatShape(whole)}, which is ${cellCount(whole)} cells, ` +
      `but its array has ${cells.length}.`,
  );
}

function inputSetOf(outline: Outline, values: FieldValues, stated: Shape | undefined): InputSet {
  const inputs = Object.entries(values).map(([name, value]): Input => {
    const selection = selectFields(outline.fields, name);
    if (!ArrayBuffer.isView(value)) {
      if (typeof value?.read === 'function') return { selection, grid: value };
      throw new StencilError(`The input for ${name} must be a typed array or a grid.`);
    }
    const shape = stated ?? outline.shape;
    if (shape) return { selection, grid: gridOf(selection, value, shape) };
    throw new StencilError(`The array for ${name} does not tell the grid's shape. Give a shape.`);
  });
  const set = new InputSet(inputs, stated);
  if (cellCount(set.batch) === 1) return set;
  throw new StencilError('A simulation holds one grid, but an input has further axes. Use runJob.');
}

class DeviceSimulation implements Simulation {
  private inputs: FieldValues;
  private lastCall: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;

  constructor(
    readonly shape: Shape,
    private readonly statedSteps: number,
    private readonly model: Model,
    private readonly outline: Outline,
    private readonly driver: Driver,
    private readonly options: SimulationOptions,
  ) {
    this.inputs = options.inputs ?? {};
  }

  get steps(): number {
    return this.driver.state.step;
  }

  get monitors(): Readonly<Record<string, number>> {
    return progressOf(this.model, this.driver, this.steps).monitors;
  }

  step(count = 1, options: WatchOptions = {}): Promise<RunResult> {
    return this.inTurn(() => {
      refuseOptions(count, 'step', 'Its first argument is the count of steps.');
      checkOptions(options, 'step', WATCH);
      checkCount('The count of steps', count, 0);
      this.driver.goOn();
      return this.runTo(this.steps + count, options, false);
    });
  }

  run(options: WatchOptions = {}): Promise<RunResult> {
    return this.inTurn(() => {
      checkOptions(options, 'run', WATCH);
      return this.runTo(Math.max(this.steps, this.statedSteps), options, true);
    });
  }

  read(name?: string, options?: unknown): Promise<CellArray> {
    return this.inTurn(async () => {
      refuseOptions(options ?? name, 'read', 'It takes the name of a field.');
      const { model, shape } = this;
      const selection = selectFields(this.outline.fields, name);
      const { type } = fieldAt(model, selection.fields[0]!);
      const cells = new (arrayTypeOf(type))(cellCount(shape) * selection.fields.length);
      const grid = gridOf(selection, cells, shape);
      const targets = selection.fields.map(
        (field, index) => [field, asTarget(model, memberOf(grid, shape.length, index))] as const,
      );
      await this.driver.store(new Map(targets));
      return cells;
    });
  }

  history(name: string = MONITORS, options?: unknown): History {
    refuseOptions(options ?? name, 'history', 'It takes the name of a probe.');
    const { records } = this.driver.state;
    if (Object.hasOwn(records, name)) return records[name]!;
    const hint = suggest(name, Object.keys(records), 'records');
    throw new StencilError(`${this.model.name} records no ${name}. ${hint}`);
  }

  restart(values?: FieldValues, options?: unknown): Promise<void> {
    return this.inTurn(async () => {
      refuseOptions(options, 'restart', 'It takes only inputs. Give options to createSimulation.');
      const inputs = inputSetOf(this.outline, values ?? this.inputs, this.shape);
      inputs.checkRequired(this.model);
      this.inputs = values ?? this.inputs;
      await this.driver.start(async () => ({ sources: inputs.sources(this.model, 0) }));
    });
  }

  close(): Promise<void> {
    return (this.closing ??= this.inTurn(() => this.driver.close()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.closing) return Promise.reject(new ClosedError('The simulation'));
    const result = this.lastCall.then(call);
    this.lastCall = result.catch(() => {});
    return result;
  }

  private async runTo(
    end: number,
    { signal, onProgress }: WatchOptions,
    isWhole: boolean,
  ): Promise<RunResult> {
    const { model, driver } = this;
    const recorded = Object.keys(driver.state.records);
    checkRecordsFit(model, recorded, { steps: end, members: 1, isWhole: () => false });
    await driver.run({ end, signal, onBatch: () => onProgress?.(progressOf(model, driver, end)) });
    const result = resultOf(model, driver, this.options, this.shape);
    const fails = isWhole ? result.converged === false : driver.state.unmet !== undefined;
    if (!fails || this.options.requireConverged === false) return result;
    throw notConverged(model, shortfallOf(model, driver.state), result);
  }
}
