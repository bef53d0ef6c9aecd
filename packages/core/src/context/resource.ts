import type { BackendResource } from '../backend/backend.js';
import { ArgumentError, ClosedError } from '../errors.js';
import type { Context } from './context.js';

/** All that a context's backend holds: each is released once, by `close` or by collection. */
export class ResourceSet {
  /** Each resource, with those that depend on it. */
  readonly #dependents = new Map<BackendResource, Set<BackendResource>>();
  readonly #parents = new WeakMap<BackendResource, BackendResource>();
  readonly #collected = new FinalizationRegistry<BackendResource>((held) => this.release(held));

  /** `resource` is released when `owner` is collected, or before `parent` is released. */
  add(owner: object, resource: BackendResource, parent?: BackendResource): void {
    this.#dependents.set(resource, new Set());
    this.#collected.register(owner, resource, resource);
    if (!parent) return;
    this.#dependents.get(parent)?.add(resource);
    this.#parents.set(resource, parent);
  }

  has(resource: BackendResource): boolean {
    return this.#dependents.has(resource);
  }

  release(resource: BackendResource): void {
    const dependents = this.#dependents.get(resource);
    if (!dependents) return;
    for (const dependent of dependents) this.release(dependent);
    this.#dependents.delete(resource);
    this.#collected.unregister(resource);
    const parent = this.#parents.get(resource);
    if (parent) this.#dependents.get(parent)?.delete(resource);
    resource.release();
  }

  releaseAll(): void {
    for (const resource of [...this.#dependents.keys()].reverse()) this.release(resource);
  }
}

/** Something that a context made, and that lasts until it or the context is closed. */
export abstract class Resource<Held extends BackendResource = BackendResource>
  implements Disposable, AsyncDisposable
{
  readonly #held: Held;
  readonly #noun: string;
  /** Referenced so that it is not collected first. */
  readonly #parent: Resource | undefined;

  /** @internal */
  constructor(
    /** The context that made it. */
    readonly context: Context,
    noun: string,
    held: Held,
    parent?: Resource,
  ) {
    this.#held = held;
    this.#noun = noun;
    this.#parent = parent;
    context.resources.add(this, held, parent?.held);
  }

  /** Whether it, what it is a part of, or its context has been closed. */
  get closed(): boolean {
    return this.context.closed || !this.context.resources.has(this.#held);
  }

  /** The driver's own handle, with the capability `nativeHandles`. It is valid until `close`. */
  get handle(): bigint | undefined {
    return this.held.handle;
  }

  /** @internal */
  get held(): Held {
    if (!this.closed) return this.#held;
    const parent = this.#parent?.closed ? this.#parent : undefined;
    const owner = this.context.closed ? 'context' : parent && parent.#noun;
    throw new ClosedError(owner ? `The ${owner} of this ${this.#noun}` : `The ${this.#noun}`);
  }

  /** @internal */
  heldFor(context: Context): Held {
    if (context === this.context) return this.held;
    throw new ArgumentError(`The ${this.#noun} belongs to another context.`);
  }

  /** Frees it at once. Commands that are already enqueued still run. Closing twice is harmless. */
  close(): void {
    this.context.resources.release(this.#held);
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }
}
