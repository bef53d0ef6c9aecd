import type { Context, DeviceBuffer, TypedArrayType } from '@halocline/core';
import { arrayTypeOf } from '@halocline/grid';
import { bytesOf, cellTypeOf, type Field, type FieldType, type Model } from '../../ir/model.js';
import { groupBy, range, roundUp } from '../../ir/space.js';
import { fieldAt } from '../../ir/reach.js';
import { arenasOf, kindOf, takesArenas } from '../../plan/arenas.js';
import { fusionOf } from '../../plan/fusion.js';

/** Buffers that some fields take in turn. */
interface Stock {
  readonly buffers: DeviceBuffer[];
  /** The most that they hold at once. */
  readonly count: number;
}

/** A block's buffers, allocated as they are first needed, and cut from arenas where a kernel would take too many. */
export class BufferPool {
  /** Each gives the buffers that a block has in use. */
  readonly users: (() => readonly (DeviceBuffer | undefined)[])[] = [];
  private readonly stocks = new Map<Field, Stock>();
  private readonly arenas: DeviceBuffer[] = [];
  private readonly types = new Map<DeviceBuffer, FieldType>();

  constructor(
    private readonly context: Context,
    private readonly model: Model,
    private readonly length: number,
  ) {
    for (const held of this.sharers()) {
      const stock = { buffers: [], count: held.length };
      for (const field of held) this.stocks.set(fieldAt(model, field), stock);
    }
  }

  /** Buffers that are not in use. What they hold is undefined. */
  take(fields: readonly Field[]): DeviceBuffer[] {
    const used = new Set(this.users.flatMap((user) => user()));
    return fields.map((field) => {
      const { buffers, count } = this.stocks.get(field)!;
      let spare = buffers.find((buffer) => !used.has(buffer));
      if (!spare) {
        const added = this.allocate(field, count - buffers.length);
        buffers.push(...added);
        spare = added[0]!;
      }
      used.add(spare);
      return spare;
    });
  }

  typeOf(buffer: DeviceBuffer): FieldType {
    return this.types.get(buffer)!;
  }

  /** Keeps a buffer out of the way of `take`, until it is restored. */
  withdraw(field: Field, buffer: DeviceBuffer): void {
    const { buffers } = this.stocks.get(field)!;
    buffers.splice(buffers.indexOf(buffer), 1);
  }

  restore(field: Field, buffer: DeviceBuffer): void {
    this.stocks.get(field)!.buffers.unshift(buffer);
  }

  /** Allocates now what makes so many of a field's kind for each block. */
  reserve(field: Field, count: number): void {
    const [{ buffers }, all] = [this.stocks.get(field)!, count * this.users.length];
    while (buffers.length < all) buffers.push(...this.allocate(field, all - buffers.length));
  }

  close(): void {
    const buffers = [...this.stocks.values()].flatMap((stock) => stock.buffers.splice(0));
    for (const buffer of [...buffers, ...this.arenas.splice(0)]) buffer.close();
    this.types.clear();
  }

  /** For each stock, the field of each of its buffers. */
  private sharers(): number[][] {
    const { model } = this;
    const { device } = this.context;
    // A gradient's stack hands any buffer to any field of its kind.
    const arenas =
      takesArenas(model, device) && !model.reverses ? arenasOf(model, device) : undefined;
    if (arenas?.every((held) => held.length <= this.fitting(fieldAt(model, held[0]!))))
      return arenas;
    return [...groupBy(fusionOf(model).storage.held, (field) => kindOf(model, field)).values()];
  }

  private pitchBytesOf(field: Field): number {
    const bytes = (field.packing?.length ?? this.length) * bytesOf(cellTypeOf(field));
    return roundUp(bytes, this.context.device.limits.subBufferAlignment);
  }

  /** How many of a field's buffers an arena can hold. */
  private fitting(field: Field): number {
    const { maxAllocation, maxBinding } = this.context.device.limits;
    return Math.floor(Math.min(maxAllocation, maxBinding) / this.pitchBytesOf(field));
  }

  private allocate(field: Field, wanted: number): DeviceBuffer[] {
    const buffers = this.create(field, wanted);
    for (const buffer of buffers) this.types.set(buffer, cellTypeOf(field));
    return buffers;
  }

  /** One buffer, or an arena of up to so many. */
  private create(field: Field, wanted: number): DeviceBuffer[] {
    const { context, model } = this;
    const [type, length] = [cellTypeOf(field), field.packing?.length ?? this.length];
    const arrayType = arrayTypeOf(type) as TypedArrayType;
    const count = takesArenas(model, context.device) ? Math.min(wanted, this.fitting(field)) : 1;
    // Zeros, because leftovers in padding can be denormals, which slow a CPU's vector code.
    if (count <= 1) return [context.buffer(arrayType, length)];

    const pitch = this.pitchBytesOf(field) / bytesOf(type);
    const arena = context.buffer(arrayType, count * pitch);
    this.arenas.push(arena);
    return range(count).map((index) => arena.subBuffer({ offset: index * pitch, length }));
  }
}
