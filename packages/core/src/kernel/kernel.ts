import { ArgumentList } from '../arguments/argument-list.js';
import type { AnyArguments, ArgumentTypes } from '../arguments/types.js';
import type { KernelInfo } from '../backend/program.js';
import type { LaunchCommand } from '../backend/queue.js';
import { checkCount, checkOptions, show } from '../checks.js';
import type { Context } from '../context/context.js';
import type { Device } from '../device/device.js';
import { ArgumentError, UnsupportedError } from '../errors.js';
import type { KernelParameter } from '../program/signature.js';
import { commandOptionNames, type Command, type CommandOptions } from '../queue/command.js';
import type { Queue } from '../queue/queue.js';
import type { BuiltKernel } from './built-kernel.js';
import { repeats, resolveGeometry, type Geometry, type WorkRange } from './geometry.js';
import { tuneLocalSize, type TuneOptions, type TuneResult } from './tune.js';

/** Arguments by name or by position. Those left out keep what they were last given. */
export type Arguments<Types extends ArgumentTypes = AnyArguments> =
  Partial<Types['named']> | Readonly<Types['positional']>;

/** What `launch` takes. */
export interface LaunchOptions<Types extends ArgumentTypes = AnyArguments>
  extends WorkRange, CommandOptions {
  readonly args?: Arguments<Types>;
}

/** What `repeat` takes. */
export interface RepeatOptions<Types extends ArgumentTypes = AnyArguments>
  extends WorkRange, CommandOptions {
  /** How many launches. */
  readonly times: number;
  /** Arguments that the launches take in turn. By default all keep those that are set. */
  readonly turns?: readonly Arguments<Types>[];
}

/** What a kernel needs and allows on one device. */
export interface KernelLimits extends KernelInfo {
  /** The kernel's `reqd_work_group_size`, if it has one. */
  readonly requiredWorkGroupSize: readonly [number, number, number] | undefined;
}

const rangeOptions = ['global', 'local', 'offset', 'roundUp', ...commandOptionNames];
const launchOptions = ['args', ...rangeOptions];
const repeatOptions = ['times', 'turns', ...rangeOptions];

/** A kernel and the arguments that it has been given. It lasts as long as its program. */
export class Kernel<Types extends ArgumentTypes = AnyArguments> {
  readonly #built: BuiltKernel;
  readonly #arguments: ArgumentList;
  /** The last launch's, which passed the checks for that device. */
  #checked: { readonly geometry: Geometry; readonly device: Device } | undefined;
  /** What the last launch enqueued, if it had any work-items. */
  #enqueued: LaunchCommand | undefined;

  /** @internal */
  constructor(built: BuiltKernel) {
    this.#built = built;
    this.#arguments = new ArgumentList(built.context, built.signature);
  }

  /** As in the source. */
  get name(): string {
    return this.#built.signature.name;
  }

  /** In the source's order. */
  get parameters(): readonly KernelParameter[] {
    return this.#built.signature.parameters;
  }

  /** The context that its program was built in. */
  get context(): Context {
    return this.#built.context;
  }

  /** The driver's own handle, with the capability `nativeHandles`. */
  get handle(): bigint | undefined {
    return this.#built.handle;
  }

  /** The names of the parameters that have no argument yet. */
  get missing(): string[] {
    return this.#arguments.missing.map((parameter) => parameter.name);
  }

  /** Sets one argument, by name, for all later launches. */
  set<Name extends keyof Types['named'] & string>(name: Name, value: Types['named'][Name]): this;
  /** Sets one argument, by position, for all later launches. */
  set<Position extends number>(position: Position, value: Types['positional'][Position]): this;
  /** Sets several arguments for all later launches. */
  set(args: Arguments<Types>): this;
  set(key: string | number | Arguments<Types>, value?: unknown): this {
    if (typeof key === 'object') this.#arguments.setAll(key);
    else this.#arguments.set(key, value);
    return this;
  }

  /** Whether a parameter, given by name or position, has an argument. */
  isSet(parameter: (keyof Types['named'] & string) | number): boolean {
    return this.#arguments.isSet(parameter);
  }

  /** Forgets one argument, or all. */
  reset(parameter?: (keyof Types['named'] & string) | number): this {
    this.#arguments.reset(parameter);
    return this;
  }

  /** Its work-group sizes and memory on a device, by default the current one. */
  info(device: Device = this.context.device): KernelLimits {
    const { requiredWorkGroupSize } = this.#built.signature;
    return { ...this.#built.info(this.context.indexOf(device)), requiredWorkGroupSize };
  }

  /** Enqueues the kernel. Its arguments are taken now, and can be changed at once. */
  launch(options: LaunchOptions<Types>): Command {
    checkOptions(options, 'launch', launchOptions);
    const built = this.#built;
    const queue = built.context.queueFor(options.queue);
    const kernel = built.held;
    const geometry = this.#geometryOf(options, queue.device);
    if (options.args !== undefined) this.#arguments.setAll(options.args);
    const collected = this.#arguments.collect();
    this.#checkLocalMemory(collected.localBytes, queue);

    queue.follow(options.waitFor);
    const { dimensions, global, offset } = geometry;
    this.#enqueued = undefined;
    if (global[0] * global[1] * global[2] === 0) return queue.submit(undefined, undefined);
    const local =
      geometry.local ?? built.tunedLocalSize(queue.deviceIndex, global, options.roundUp);
    if (local !== geometry.local) return this.launch({ ...options, local, args: undefined });

    this.#arguments.prepareFor(queue, collected);
    const { args } = collected;
    this.#enqueued = { kind: 'launch', kernel, args, dimensions, global, offset, local };
    const launch = queue.submit(this.#enqueued, undefined);
    this.#arguments.noteLaunch(launch, collected);
    return launch;
  }

  /**
   * Does what a loop of `launch` would, with a fraction of the host's work, and gives the last
   * launch. That matters for kernels that take microseconds.
   */
  repeat(options: RepeatOptions<Types>): Command {
    checkOptions(options, 'repeat', repeatOptions);
    const { times, turns = [{}], waitFor, ...range } = options;
    checkCount(times, 'times');
    if (!Array.isArray(turns) || turns.length === 0) {
      throw new ArgumentError(
        `turns must be an array with one or more sets of arguments, not ${show(turns)}.`,
      );
    }
    const queue = this.context.queueFor(range.queue);
    queue.follow(waitFor);
    let last = queue.submit(undefined, undefined);
    const launchSingly = (count: number): (LaunchCommand | undefined)[] =>
      Array.from({ length: count }, (_, index) => {
        last = this.launch({ ...range, args: turns[index % turns.length] as Arguments<Types> });
        return this.#enqueued;
      });

    // A turn may leave arguments as they were, so cycles are alike only from the second on. The
    // last is launched singly too, as mirrors must know the latest command that uses them.
    const copies = Math.max(0, Math.floor(times / turns.length) - 3);
    const cycle = launchSingly(copies > 0 ? 2 * turns.length : 0).slice(turns.length);
    for (let index = 0; index < copies * turns.length; index++) {
      queue.submit(cycle[index % turns.length], undefined);
    }
    launchSingly(times - (copies + 2) * cycle.length);
    return last;
  }

  /**
   * Finds the fastest local size for a global size, by running the kernel many times. Later
   * launches of that size use it unless they name their own. The result is kept on disk too,
   * unless the program was built with `cache: false`.
   */
  tune(options: TuneOptions<Types>): Promise<TuneResult> {
    return tuneLocalSize(this, this.#built, options);
  }

  #geometryOf(range: WorkRange, device: Device): Geometry {
    const last = this.#checked;
    if (last?.device === device && repeats(range, last.geometry)) return last.geometry;
    const geometry = resolveGeometry(range, this.#built.signature, device);
    this.#checked = { geometry, device };
    return geometry;
  }

  #checkLocalMemory(argumentBytes: number, { device, deviceIndex }: Queue): void {
    const needed = this.#built.info(deviceIndex).localMemory + argumentBytes;
    if (needed <= device.limits.localMemory) return;
    throw new UnsupportedError(
      `Kernel ${this.name} needs ${needed} bytes of local memory, but ${device.name} has ` +
        `${device.limits.localMemory} (limits.localMemory).`,
    );
  }
}
