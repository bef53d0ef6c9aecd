import type { BackendArgument } from '../backend/queue.js';
import { show, suggest } from '../checks.js';
import type { Context } from '../context/context.js';
import { ArgumentError } from '../errors.js';
import { DeviceBuffer } from '../memory/buffer.js';
import { Mirror } from '../memory/mirror.js';
import type { KernelParameter, KernelSignature } from '../program/signature.js';
import type { Queue } from '../queue/queue.js';
import { bindArgument, checkOpen, spellType, type Binding, type Slot } from './bind.js';

/** What launches need of the arguments. It is kept, since most launches change few of them or none. */
interface Collection {
  args: readonly BackendArgument[];
  /** The positions of buffers, images and samplers. */
  readonly resources: readonly number[];
  readonly localBytes: number;
}

export interface MirrorUse {
  readonly mirror: Mirror;
  readonly mayWrite: boolean;
}

/** The arguments that one kernel has been given so far. */
export class ArgumentList {
  readonly #kernel: string;
  readonly #slots: readonly Slot[];
  readonly #positions: ReadonlyMap<string, number>;
  readonly #bindings: (Binding | undefined)[];
  /** By position. Buffers often take turns, and need not be checked anew each time. */
  readonly #earlier: WeakMap<object, Binding>[] = [];
  #collection: Collection | undefined;

  constructor(context: Context, { name, parameters }: KernelSignature) {
    this.#kernel = name;
    this.#slots = parameters.map((parameter) => ({
      context,
      parameter,
      subject: `Argument ${parameter.name} (${spellType(parameter)}) of kernel ${name}`,
    }));
    this.#positions = new Map(parameters.map((parameter, index) => [parameter.name, index]));
    this.#bindings = parameters.map(() => undefined);
  }

  get missing(): KernelParameter[] {
    return this.#slots.filter((_, index) => !this.#bindings[index]).map((slot) => slot.parameter);
  }

  isSet(key: string | number): boolean {
    return this.#bindings[this.#positionOf(key)] !== undefined;
  }

  set(key: string | number, value: unknown): void {
    const position = this.#positionOf(key);
    const known = this.#bindings[position];
    // An array or object may have changed within, so it is encoded anew.
    const mayHaveChanged = typeof value === 'object' && known?.argument.kind === 'value';
    if (known && !mayHaveChanged && Object.is(known.value, value)) return;
    const { argument, resource } = (this.#bindings[position] = this.#bind(position, value));
    const isAlike = argument.kind !== 'local' && !resource === !known?.resource;
    if (isAlike && this.#collection)
      this.#collection.args = this.#collection.args.with(position, argument);
    else this.#collection = undefined;
  }

  setAll(args: unknown): void {
    if (Array.isArray(args)) {
      if (args.length > this.#slots.length) {
        throw new ArgumentError(
          `Kernel ${this.#kernel} takes ${this.#slots.length} arguments ` +
            `(${[...this.#positions.keys()].join(', ')}), not ${args.length}.`,
        );
      }
      for (let position = 0; position < args.length; position++) this.set(position, args[position]);
    } else if (typeof args === 'object' && args !== null) {
      for (const name in args) this.set(name, (args as Record<string, unknown>)[name]);
    } else {
      throw new ArgumentError(`args must be an array or an object, not ${show(args)}.`);
    }
  }

  reset(key?: string | number): void {
    this.#collection = undefined;
    if (key === undefined) this.#bindings.fill(undefined);
    else this.#bindings[this.#positionOf(key)] = undefined;
  }

  /** What the backend is to launch with. All must be set and open. */
  collect(): Readonly<Collection> {
    const collection = (this.#collection ??= this.#collectAnew());
    for (const position of collection.resources) {
      checkOpen(this.#slots[position]!, this.#bindings[position]!.resource!);
    }
    return collection;
  }

  /** Collected arguments with another number for one parameter. What is set stays as it is. */
  withNumber(
    args: readonly BackendArgument[],
    key: string | number,
    value: number,
  ): BackendArgument[] {
    const position = this.#positionOf(key);
    return args.with(position, bindArgument(this.#slots[position]!, value).argument);
  }

  /** Makes a queue's next command see what the collected arguments should hold. */
  prepareFor(queue: Queue, { resources }: Collection): void {
    for (const position of resources) {
      const { value } = this.#bindings[position]!;
      if (value instanceof DeviceBuffer || value instanceof Mirror) value.prepareFor(queue);
    }
  }

  mirrorsIn({ resources }: Collection): MirrorUse[] {
    const uses: MirrorUse[] = [];
    for (const position of resources) {
      const { value } = this.#bindings[position]!;
      if (value instanceof Mirror) {
        uses.push({ mirror: value, mayWrite: this.#slots[position]!.parameter.access !== 'read' });
      }
    }
    return uses;
  }

  #bind(position: number, value: unknown): Binding {
    const earlier = this.#earlier[position]?.get(value as object);
    if (earlier?.resource?.closed === false) return earlier;
    const binding = bindArgument(this.#slots[position]!, value);
    if (binding.resource) (this.#earlier[position] ??= new WeakMap()).set(value as object, binding);
    return binding;
  }

  #collectAnew(): Collection {
    const resources: number[] = [];
    let localBytes = 0;
    const args = this.#bindings.map((binding, position) => {
      if (!binding) throw this.#missingError();
      if (binding.resource) resources.push(position);
      if (binding.argument.kind === 'local') localBytes += binding.argument.byteLength;
      return binding.argument;
    });
    return { args, resources, localBytes };
  }

  #missingError(): ArgumentError {
    const missing = this.missing.map((parameter) => `${parameter.name} (${spellType(parameter)})`);
    return new ArgumentError(
      `Kernel ${this.#kernel} is missing the argument${missing.length > 1 ? 's' : ''} ` +
        `${missing.join(', ')}. Pass each in args, or call kernel.set first.`,
    );
  }

  #positionOf(key: string | number): number {
    const position = typeof key === 'number' ? key : this.#positions.get(key);
    if (position !== undefined && this.#slots[position]) return position;
    const hint =
      typeof key === 'number'
        ? `It has ${this.#slots.length}, counted from 0.`
        : suggest(String(key), [...this.#positions.keys()]);
    throw new ArgumentError(`Kernel ${this.#kernel} has no parameter ${String(key)}. ${hint}`);
  }
}
