import type { BackendResource } from '../backend/backend.js';
import { checkCount } from '../checks.js';
import type { Context } from '../context/context.js';
import { ClosedError, OutOfMemoryError } from '../errors.js';
import { maxArrayLength } from '../host/host.js';
import { checkAllocation } from './allocate.js';
import { allocateArray, checkArrayType } from './host-array.js';
import { viewOf, type TypedArray, type TypedArrayType } from './typed-array.js';

/** Holds the memory weakly, so that it is collected when the last array over it is. */
function releaserOf(context: Context, memory: ArrayBuffer): BackendResource {
  const backend = context.held;
  const reference = new WeakRef(memory);
  return {
    release() {
      const alive = reference.deref();
      if (alive) backend.releasePinned?.(alive);
    },
  };
}

/**
 * Host memory for fast transfers: page-locked with the capability `pinnedMemory`, and else an
 * ordinary array. Closing it or its context frees page-locked memory, and empties all arrays over
 * that: copy out what must outlast them.
 */
export class PinnedArray<T extends TypedArray = TypedArray> implements Disposable, AsyncDisposable {
  readonly #releaser: BackendResource | undefined;
  #array: T | undefined;

  /** @internal */
  constructor(
    /** The context that made it. */
    readonly context: Context,
    type: TypedArrayType<T>,
    length: number,
  ) {
    const byteLength = checkArrayType(type).BYTES_PER_ELEMENT * checkCount(length, 'The length');
    const backend = context.held;
    if (length === 0 || !backend.allocatePinned || !context.device.capabilities.pinnedMemory) {
      this.#array = allocateArray(type, length);
      return;
    }
    checkAllocation(context, byteLength);
    if (byteLength > maxArrayLength) {
      throw new OutOfMemoryError(
        `A pinned array is limited to ${maxArrayLength} bytes, not ${byteLength}. Use several.`,
      );
    }
    const memory = backend.allocatePinned(byteLength);
    this.#array = viewOf(type, memory);
    this.#releaser = releaserOf(context, memory);
    context.resources.add(memory, this.#releaser);
  }

  /** Whether it or its context has been closed. */
  get closed(): boolean {
    return this.#array === undefined || this.context.closed;
  }

  /** Pass it, or any subarray, to `write`, to `read` as `into`, or to a region copy. */
  get array(): T {
    if (!this.#array || this.context.closed) throw new ClosedError('The pinned array');
    return this.#array;
  }

  /** Frees it once the transfers that use it have ended. Closing twice is harmless. */
  close(): void {
    this.#array = undefined;
    if (this.#releaser) this.context.resources.release(this.#releaser);
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }
}
