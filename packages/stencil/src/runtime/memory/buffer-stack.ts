import type { DeviceBuffer } from '@halocline/core';
import type { Field } from '../../ir/model.js';
import type { BufferPool } from './buffer-pool.js';

/** Earlier values of fields, for the way back. It keeps their buffers from the pool, and copies nothing. */
export class BufferStack {
  private readonly entries: { readonly buffer: DeviceBuffer; readonly field: Field }[] = [];
  private readonly counts = new Map<DeviceBuffer, number>();

  constructor(private readonly pool: BufferPool) {}

  has(buffer: DeviceBuffer): boolean {
    return this.counts.has(buffer);
  }

  push(buffer: DeviceBuffer, field: Field): void {
    const count = this.counts.get(buffer) ?? 0;
    if (count === 0) this.pool.withdraw(field, buffer);
    this.counts.set(buffer, count + 1);
    this.entries.push({ buffer, field });
  }

  pop(): DeviceBuffer {
    const { buffer, field } = this.entries.pop()!;
    const count = this.counts.get(buffer)! - 1;
    this.counts.set(buffer, count);
    if (count > 0) return buffer;
    this.counts.delete(buffer);
    this.pool.restore(field, buffer);
    return buffer;
  }

  discard(count = Infinity): void {
    for (let left = Math.min(count, this.entries.length); left > 0; left--) this.pop();
  }
}
