import { ClosedError, type DeviceBuffer } from '@halocline/core';
import type { Box, CellArray, Shape } from '@halocline/grid';
import { outlineOf } from '../../language/analysis/bindings.js';
import { refuseOptions } from '../../language/file/options.js';
import { StencilError } from '../../language/file/site.js';
import type { Stencil } from '../../language/file/stencil.js';
import { suggest } from '../../language/file/wording.js';
import type { Model } from '../../ir/model.js';
import type { Driver } from '../../runtime/drive/driver.js';
import { MONITORS, recordColumns } from '../../runtime/drive/recorder.js';
import type { History } from '../../runtime/state.js';
import type { Binder, Binding } from '../binder.js';
import { Communicator } from '../communicator.js';
import { notConverged, shortfallOf } from '../convergence.js';
import {
  checkCount,
  contextsOf,
  monitorsOf,
  openDriver,
  progressOf,
  resultOf,
  userShape,
} from '../execution.js';
import { checkOptions, checkParams, SIMULATION, WATCH } from '../known-options.js';
import { binderOf, resolveStencil, withAssumedSteps, type StencilSource } from '../load.js';
import type { ParamValues, RunResult, WatchOptions } from '../options.js';
import { checkRecordsFit } from '../record-limit.js';
import { selectFields, type Selection } from '../selection.js';
import { isTableOf } from '../tables.js';
import { carryOver } from './carry.js';
import { FieldAccess } from './fields.js';
import type { FieldValues, Simulation, SimulationOptions } from './simulation.js';
import { checkBox, inputSetOf } from './values.js';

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
  const inputs = inputSetOf(stencil, options.inputs ?? {}, options.shape);
  // A program may write missing cells at any time.
  const binder = await binderOf(stencil, options, { ...inputs.bindings, wholeInputs: [] });
  const binding = binder.bind();
  const shape = userShape(binding.model, inputs.shape ?? options.shape ?? outlineOf(stencil).shape);
  const driver = await driverFor(binding.model, options);
  const simulation = new DeviceSimulation(shape, stencil, binder, binding, driver, options);
  try {
    await simulation.restart();
  } catch (error) {
    await simulation.close();
    throw error;
  }
  return simulation;
}

function driverFor(model: Model, options: SimulationOptions): Promise<Driver> {
  const record = [...recordColumns(model).keys()];
  return openDriver(withAssumedSteps(model, options), options, new Communicator(), { record });
}

class DeviceSimulation implements Simulation {
  private inputs: FieldValues;
  /** All that have been set. */
  private params: ParamValues = {};
  private readonly fields: FieldAccess;
  private lastCall: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | undefined;

  constructor(
    readonly shape: Shape,
    private readonly stencil: Stencil,
    private readonly binder: Binder,
    private binding: Binding,
    private driver: Driver,
    private readonly options: SimulationOptions,
  ) {
    this.inputs = options.inputs ?? {};
    this.fields = new FieldAccess(contextsOf(options)[0], shape, () => this.driver);
  }

  get steps(): number {
    return this.driver.step;
  }

  get monitors(): Readonly<Record<string, number>> {
    return monitorsOf(this.driver.model, this.driver.firstState);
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
      return this.runTo(Math.max(this.steps, this.binding.model.run.rounds), options, true);
    });
  }

  set(changes: ParamValues): Promise<void> {
    return this.inTurn(async () => {
      checkParams(changes, "set's argument");
      const params = { ...this.params, ...changes };
      const binding = this.binder.bind(params);
      if (binding.model === this.binding.model) this.driver.rebind(binding.row);
      else await this.rebuild(binding);
      [this.params, this.binding] = [params, binding];
      this.driver.goOn();
    });
  }

  read(name?: string, box?: Box): Promise<CellArray> {
    return this.inTurn(() => this.fields.read(this.select('read', name, box), box));
  }

  write(name: string, values: ArrayLike<number>, box?: Box): Promise<void> {
    return this.inTurn(async () => {
      const selection = this.select('write', name, box);
      if (!ArrayBuffer.isView(values) && !Array.isArray(values)) {
        throw new StencilError(
          `The values for ${selection.name} must be an array or a typed array.`,
        );
      }
      const cells = Array.isArray(values) ? Float64Array.from(values) : (values as CellArray);
      await this.fields.write(selection, cells, box);
      this.driver.goOn();
    });
  }

  buffer(name?: string): Promise<DeviceBuffer> {
    return this.inTurn(() => this.fields.lend(this.select('buffer', name)));
  }

  history(name: string = MONITORS, options?: unknown): History {
    refuseOptions(options ?? name, 'history', 'It takes the name of a probe.');
    const { records } = this.driver.firstState;
    if (Object.hasOwn(records, name)) return records[name]!;
    const hint = suggest(name, Object.keys(records), 'records');
    throw new StencilError(`${this.stencil.name} records no ${name}. ${hint}`);
  }

  restart(values?: FieldValues, options?: unknown): Promise<void> {
    return this.inTurn(async () => {
      refuseOptions(
        options,
        'restart',
        'It takes only inputs. Give params to set, and options to createSimulation.',
      );
      const table = Object.keys(values ?? {}).find(
        (name) => isTableOf(this.stencil, name) && values![name] !== this.options.inputs?.[name],
      );
      if (table) throw new StencilError(`${table} is a table. Give it to createSimulation.`);
      const { model, row } = this.binding;
      const inputs = inputSetOf(this.stencil, values ?? this.inputs, this.shape);
      inputs.checkRequired(model);
      this.inputs = values ?? this.inputs;
      this.fields.endLoans();
      await this.driver.start(async () => [{ sources: inputs.sources(model, 0), row }]);
    });
  }

  close(): Promise<void> {
    return (this.closing ??= this.inTurn(() => {
      this.fields.close();
      return this.driver.close();
    }));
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

  private select(owner: string, name: string | undefined, box?: Box): Selection {
    refuseOptions(name, owner, 'Its first argument is the name of a field.');
    if (box !== undefined) checkBox(box, this.shape, owner);
    return selectFields(outlineOf(this.stencil).fields, name);
  }

  /** The device may not hold both programs' fields, so they go by way of the host. */
  private async rebuild({ model, row }: Binding): Promise<void> {
    const old = this.driver;
    await this.fields.collect();
    const carried = await carryOver(old, model);
    const driver = await driverFor(model, this.options);
    await old.close();
    try {
      await driver.start(async () => [{ ...carried, row }]);
    } finally {
      this.driver = driver;
    }
    driver.forgetOrigin();
    Object.assign(driver.effort, old.effort);
  }

  private async runTo(
    end: number,
    { signal, onProgress }: WatchOptions,
    isWhole: boolean,
  ): Promise<RunResult> {
    const { driver, fields } = this;
    const { model, effort } = driver;
    const recorded = Object.keys(driver.firstState.records);
    checkRecordsFit(model, recorded, { steps: end, members: 1, isWhole: () => false });
    await fields.collect();
    fields.endLoans();
    const report = (): void => onProgress?.(progressOf(model, driver.firstState, effort, end));
    if (await driver.run({ end, signal, onProgress: report })) throw signal!.reason;
    const state = driver.firstState;
    const result = resultOf(model, state, driver, this.options, this.shape);
    const fails = isWhole ? result.converged === false : state.unmet !== undefined;
    if (!fails || this.options.requireConverged === false) return result;
    throw notConverged(model, shortfallOf(model, state), result);
  }
}
