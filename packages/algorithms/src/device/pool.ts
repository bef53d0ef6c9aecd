import type {
  Command,
  DeviceBuffer,
  PinnedArray,
  Queue,
  TypedArray,
  TypedArrayType,
} from '@halocline/core';

const IDLE_MILLISECONDS = 1000;
const MOST_IDLE_BLOCKS = 64;
const IDLE_SHARE_OF_MEMORY = 1 / 8;

/** Enough for any reduction's result. */
export const PINNED_BYTES = 32;

interface Idle {
  readonly block: DeviceBuffer;
  readonly since: number;
  /** The ends of other queues' commands, which may still use it. */
  readonly waitFor: readonly Command[];
}

/** The next of eight sizes in each octave, so that blocks serve lengths that differ a little. */
function capacityFor(length: number): number {
  const step = 2 ** Math.max(Math.floor(Math.log2(length)) - 3, 8);
  return Math.ceil(length / step) * step;
}

/**
 * Memory that was closed a moment ago, kept for the next call: a driver takes longer to allocate a
 * buffer than a kernel to fill it. A pool serves one queue, whose order makes the reuse safe.
 */
export class Pool {
  static readonly #pools = new WeakMap<Queue, Pool>();
  /** Oldest first. */
  #idle: Idle[] = [];
  #isTimerSet = false;
  /** For small reads, which take longer into ordinary memory. */
  readonly pinned: PinnedArray<Uint8Array>[] = [];

  private constructor(private readonly queue: Queue) {}

  static of(queue: Queue): Pool {
    if (!Pool.#pools.has(queue)) Pool.#pools.set(queue, new Pool(queue));
    return Pool.#pools.get(queue)!;
  }

  get #room(): number {
    return IDLE_SHARE_OF_MEMORY * this.queue.device.memory;
  }

  /** A buffer with any values, of `length` elements or a few more. */
  take<T extends TypedArray>(type: TypedArrayType<T>, length: number): DeviceBuffer<T> {
    const { context, device } = this.queue;
    const largest = Math.floor(device.limits.maxAllocation / type.BYTES_PER_ELEMENT);
    const capacity = Math.max(length, Math.min(capacityFor(length || 1), largest));
    const index = this.#idle.findLastIndex(
      ({ block }) => block.type === type && block.length === capacity,
    );
    if (index >= 0) {
      const { block, waitFor } = this.#idle.splice(index, 1)[0]!;
      if (waitFor.length > 0) this.queue.marker({ waitFor });
      return block as DeviceBuffer<T>;
    }
    // So large a block may need what the idle ones hold.
    if (capacity * type.BYTES_PER_ELEMENT > this.#room) this.trim();
    return context.buffer(type, capacity, { zeroed: false });
  }

  give(block: DeviceBuffer, waitFor: readonly Command[] = []): void {
    if (block.closed) return;
    if (block.byteLength > this.#room) return block.close();
    this.#idle.push({ block, since: performance.now(), waitFor });
    let bytes = this.#idle.reduce((total, idle) => total + idle.block.byteLength, 0);
    while (bytes > this.#room || this.#idle.length > MOST_IDLE_BLOCKS) {
      const oldest = this.#idle.shift()!.block;
      bytes -= oldest.byteLength;
      oldest.close();
    }
    this.#setTimer();
  }

  /** A view of a block for the user, whose `close` gives the block back. */
  lease<T extends TypedArray>(block: DeviceBuffer<T>, length: number): DeviceBuffer<T> {
    const view = block.subBuffer({ length });
    const closeView = view.close.bind(view);
    const close = (): void => {
      if (view.closed) return;
      closeView();
      if (this.queue.closed) return block.close();
      const others = view.context.queues.filter((queue) => queue !== this.queue);
      this.give(
        block,
        others.map((queue) => queue.marker()),
      );
    };
    return Object.defineProperty(view, 'close', { value: close });
  }

  /** Frees the blocks that have been idle since then. */
  trim(before = Infinity): void {
    for (const { block, since } of this.#idle) if (since <= before) block.close();
    this.#idle = this.#idle.filter(({ block }) => !block.closed);
  }

  #setTimer(): void {
    if (this.#isTimerSet || this.#idle.length === 0) return;
    this.#isTimerSet = true;
    const timer = setTimeout(() => {
      this.#isTimerSet = false;
      this.trim(performance.now() - IDLE_MILLISECONDS);
      this.#setTimer();
    }, IDLE_MILLISECONDS);
    // In Node, it must not keep the process alive.
    (timer as { unref?(): void }).unref?.();
  }
}
