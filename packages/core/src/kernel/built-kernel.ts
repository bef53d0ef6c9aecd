import type { BackendKernel, KernelInfo } from '../backend/program.js';
import type { Triple } from '../backend/queue.js';
import type { CacheKey } from '../cache/key.js';
import { Resource } from '../context/resource.js';
import type { KernelSignature } from '../program/signature.js';
import { divides } from './geometry.js';
import type { TuneResult } from './tune.js';

/** What all `Kernel` objects of one name in one program share. */
export class BuiltKernel extends Resource<BackendKernel> {
  /** By all that a search depends on. */
  readonly searches = new Map<string, TuneResult>();
  readonly #infos: KernelInfo[] = [];
  readonly #tuned = new Map<string, Triple>();

  constructor(
    program: Resource,
    held: BackendKernel,
    readonly signature: KernelSignature,
    /** The program's, if it is cached. */
    readonly cacheKey: CacheKey | undefined,
  ) {
    super(program.context, 'kernel', held, program);
  }

  info(device: number): KernelInfo {
    const kernel = this.held;
    return (this.#infos[device] ??= kernel.info(device));
  }

  rememberLocalSize(device: number, global: Triple, local: Triple): void {
    this.#tuned.set(`${device} ${global.join()}`, local);
  }

  /** The local size that the last search for this launch found, if it can be used. */
  tunedLocalSize(device: number, global: Triple, roundUp = false): Triple | undefined {
    if (this.#tuned.size === 0) return undefined;
    const local = this.#tuned.get(`${device} ${global.join()}`);
    return local && (roundUp || divides(local, global)) ? local : undefined;
  }
}
