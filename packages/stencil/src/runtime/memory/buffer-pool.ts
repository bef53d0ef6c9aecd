import type { Context, DeviceBuffer, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import { bytesOf, cellTypeOf, type Field, type Model } from '../../ir/model.js';
import { range, roundUp } from '../../ir/space.js';
import { bufferKindOf } from '../../plan/effect.js';
import { fusionOf } from '../../plan/fusion.js';

/**
 * A block's buffers, allocated as they are first needed. Where a kernel would take more buffers
 * than the device allows, they are cut from a few arenas, each of which counts as one.
 */
export class BufferPool {
  /** Each gives the buffers that a block has in use. */
  readonly users: (() => readonly (DeviceBuffer | undefined)[])[] = [];
  private readonly buffers = new Map<string, DeviceBuffer[]>();
  private readonly arenas: DeviceBuffer[] = [];

  constructor(
    private readonly context: Context,
    private readonly model: Model,
    private readonly length: number,
  ) {}

  /** Buffers that are not in use. What they hold is undefined. */
  take(fields: readonly Field[]): DeviceBuffer[] {
    const used = new Set(this.users.flatMap((user) => user()));
    return fields.map((field) => {
      const kind = bufferKindOf(field);
      const buffers = this.buffers.get(kind) ?? [];
      let spare = buffers.find((buffer) => !used.has(buffer));
      if (!spare) {
        const added = this.allocate(field, buffers.length);
        this.buffers.set(kind, [...buffers, ...added]);
        spare = added[0]!;
      }
      used.add(spare);
      return spare;
    });
  }

  /** Keeps a buffer out of the way of `take`, until it is restored. */
  withdraw(field: Field, buffer: DeviceBuffer): void {
    const buffers = this.buffers.get(bufferKindOf(field))!;
    buffers.splice(buffers.indexOf(buffer), 1);
  }

  restore(field: Field, buffer: DeviceBuffer): void {
    this.buffers.get(bufferKindOf(field))!.unshift(buffer);
  }

  /** Allocates now what makes so many of a field's kind for each block. */
  reserve(field: Field, count: number): void {
    const [kind, all] = [bufferKindOf(field), count * this.users.length];
    const buffers = this.buffers.get(kind) ?? [];
    this.buffers.set(kind, buffers);
    while (buffers.length < all) buffers.push(...this.allocate(field, buffers.length, all));
  }

  close(): void {
    for (const buffer of [...[...this.buffers.values()].flat(), ...this.arenas]) buffer.close();
    this.buffers.clear();
    this.arenas.length = 0;
  }

  private allocate(field: Field, allocated: number, all?: number): DeviceBuffer[] {
    const { context, model } = this;
    const [type, length] = [cellTypeOf(field), field.packing?.length ?? this.length];
    const arrayType = arrayTypeOf(type) as TypedArrayType;
    const { subBufferAlignment, maxAllocation, maxBinding, maxBufferArguments } =
      context.device.limits;
    const pitchBytes = roundUp(length * bytesOf(type), subBufferAlignment);
    const fitting = Math.floor(Math.min(maxAllocation, maxBinding) / pitchBytes);
    const { buffers, bufferArguments } = fusionOf(model).storage;
    const wanted =
      bufferArguments > maxBufferArguments
        ? (all ?? buffers.get(bufferKindOf(field)) ?? 0) - allocated
        : 1;
    const count = Math.min(wanted, fitting);
    // Zeros, because leftovers in padding can be denormals, which slow a CPU's vector code.
    if (count <= 1) return [context.buffer(arrayType, length)];

    const pitch = pitchBytes / bytesOf(type);
    const arena = context.buffer(arrayType, count * pitch);
    this.arenas.push(arena);
    return range(count).map((index) => arena.subBuffer({ offset: index * pitch, length }));
  }
}
