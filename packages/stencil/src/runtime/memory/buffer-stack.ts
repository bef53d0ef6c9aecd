import type { DeviceBuffer } from '@halocline/core';
import type { Field } from '../../ir/model.js';
import type { BufferPool } from './buffer-pool.js';

interface Entry {
  readonly buffer: DeviceBuffer;
  readonly field: Field;
  readonly below: Entry | undefined;
  readonly height: number;
}

const heightOf = (entry: Entry | undefined): number => entry?.height ?? 0;

/** Earlier values of fields, for the way back. It keeps their buffers from the pool, and copies nothing. */
export class BufferStack {
  private top: Entry | undefined;
  private readonly counts = new Map<DeviceBuffer, number>();

  constructor(private readonly pool: BufferPool) {}

  has(buffer: DeviceBuffer): boolean {
    return this.counts.has(buffer);
  }

  push(buffer: DeviceBuffer, field: Field): void {
    const count = this.counts.get(buffer) ?? 0;
    if (count === 0) this.pool.withdraw(field, buffer);
    this.counts.set(buffer, count + 1);
    this.top = { buffer, field, below: this.top, height: heightOf(this.top) + 1 };
  }

  pop(): DeviceBuffer {
    const { buffer, field, below } = this.top!;
    this.top = below;
    const count = this.counts.get(buffer)! - 1;
    this.counts.set(buffer, count);
    if (count > 0) return buffer;
    this.counts.delete(buffer);
    this.pool.restore(field, buffer);
    return buffer;
  }

  discard(count = Infinity): void {
    for (let left = Math.min(count, heightOf(this.top)); left > 0; left--) this.pop();
  }

  /** The result goes back to the stack as it is now. */
  mark(): () => void {
    const { top } = this;
    return () => {
      const lost: Entry[] = [];
      for (let entry = top; entry !== this.top;) {
        if (heightOf(this.top) >= heightOf(entry)) {
          this.pop();
        } else {
          lost.push(entry!);
          entry = entry!.below;
        }
      }
      for (const { buffer, field } of lost.reverse()) this.push(buffer, field);
    };
  }
}
