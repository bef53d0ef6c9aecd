import type { Context, DeviceBuffer, Queue } from '@halocline/core';
import type { ReadableGrid, WritableGrid } from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import type { Region } from '../../ir/space.js';
import { fieldOfSlot, typeOfSlot, type Effect, type Slot } from '../../plan/effect.js';
import { bufferLengthOf, type Layout } from '../../plan/layout.js';
import type { Moment, StackMoves } from '../../plan/orders.js';
import { timesOf, type Launch } from '../kernels/launch.js';
import { BufferPool } from './buffer-pool.js';
import { BufferStack } from './buffer-stack.js';
import { Staging, type FieldBuffer, type Transfer } from './staging.js';

/** Which buffer each slot has. Slots may share one, since a buffer in a slot is never written. */
export type Slots = readonly (DeviceBuffer | undefined)[];

const areSame = (a: Slots, b: Slots): boolean =>
  a.length === b.length && a.every((buffer, slot) => buffer === b[slot]);

/** A field that later launches leave as it is, until it is released. */
export interface HeldField extends FieldBuffer {
  release(): void;
}

/** Some cells of every field, on a device. */
export class Block {
  /** Replaced, never changed, so that a caller can keep a table and put it back. */
  slots: Slots = [];
  private readonly pool: BufferPool;
  private readonly stack: BufferStack;
  private readonly staging: Staging;
  private readonly queue: Queue;
  private readonly held = new Set<HeldField>();
  private readonly atHalts = new WeakMap<Moment, Slots>();
  private beforePreview: { readonly branch: object; readonly slots: Slots } | undefined;

  /** @param layout May be replaced between launches by any that fits the buffers. */
  constructor(
    context: Context,
    private readonly model: Model,
    public layout: Layout,
    options: {
      readonly length?: number;
      readonly queue?: Queue;
      readonly pool?: BufferPool | undefined;
    } = {},
  ) {
    this.pool =
      options.pool ??
      new BufferPool(context, model, options.length ?? bufferLengthOf(model, layout));
    this.pool.users.push(() => [
      ...this.slots,
      ...(this.beforePreview?.slots ?? []),
      ...[...this.held].map(({ buffer }) => buffer),
    ]);
    this.stack = new BufferStack(this.pool);
    this.staging = new Staging(context);
    this.queue = options.queue ?? context.queue;
  }

  /** A slot's buffer. An empty slot gets a spare one. */
  buffer(slot: Slot): DeviceBuffer {
    const existing = this.slots[slot];
    if (existing) return existing;
    const slots = [...this.slots];
    const buffer = (slots[slot] = this.takeSpares([slot])[0]!);
    this.slots = slots;
    return buffer;
  }

  /** Gives a single launch its buffers and updates the slots. The result queues it for a region. */
  bind(launch: Launch): (region: Region) => void {
    const cycle = [this.assign(launch.effect)];
    return (region) => launch.kernel?.enqueue(launch, cycle, this.layout, region);
  }

  /** Binds and queues each of a launch's times. The slots soon come round to an earlier state, and repeat. */
  run(launch: Launch, whole: Region): void {
    const { effect, kernel, times, preview } = launch;
    const region = preview?.region ?? whole;
    if (preview?.branch !== this.beforePreview?.branch) {
      this.slots = this.beforePreview?.slots ?? this.slots;
      this.beforePreview = preview && { branch: preview.branch, slots: this.slots };
    }
    if (effect.mayHalt) this.atHalts.set(launch.moment, this.slots);
    if (effect.isSparse) {
      const outputs = effect.writes.map((slot) => this.unshared(slot));
      const cycle = [[...effect.reads.map((slot) => this.buffer(slot)), ...outputs]];
      return kernel?.enqueue(launch, cycle, this.layout, region);
    }
    const turns: { readonly slots: Slots; readonly buffers: DeviceBuffer[] }[] = [];
    for (let done = 0; done < times; done++) {
      const { slots } = this;
      const start = turns.findIndex((turn) => areSame(turn.slots, slots));
      if (start >= 0) {
        const cycle = turns.slice(start);
        kernel?.enqueue(
          timesOf(launch, done, times - done),
          cycle.map(({ buffers }) => buffers),
          this.layout,
          region,
        );
        this.slots = cycle[(times - done) % cycle.length]!.slots;
        return;
      }
      const buffers = this.assign(effect);
      kernel?.enqueue(timesOf(launch, done, 1), [buffers], this.layout, region);
      turns.push({ slots, buffers });
    }
  }

  /** The launches since that moment have written nothing, so its buffers still hold the fields. */
  haltAt(moment: Moment): void {
    this.slots = this.atHalts.get(moment)!;
  }

  /** Allocates now what a launch that writes these slots would. */
  reserveSpares(written: Iterable<Slot>): void {
    this.takeSpares([...written]);
  }

  /** Allocates now so many buffers of a slot's kind in all. */
  reserve(slot: Slot, count: number): void {
    this.pool.reserve(fieldOfSlot(this.model, slot), count);
  }

  /** Keeps a slot's present values from being overwritten, at the price of another spare buffer. */
  hold(slot: Slot): HeldField {
    const field: HeldField = { ...this.fieldIn(slot), release: () => this.held.delete(field) };
    this.held.add(field);
    return field;
  }

  /** A slot's buffer, to be changed in place. One that is shared or held is copied first. */
  unshared(slot: Slot): DeviceBuffer {
    const buffer = this.buffer(slot);
    const isShared = this.slots.some((each, other) => each === buffer && other !== slot);
    if (!isShared && !this.isHeld(buffer)) return buffer;
    const own = this.takeSpares([slot])[0]!;
    buffer.copyTo(own, { queue: this.queue });
    this.slots = this.slots.with(slot, own);
    return own;
  }

  upload(slot: Slot, transfers: readonly Transfer<ReadableGrid>[]): Promise<void> {
    this.unshared(slot);
    return this.staging.upload(this.fieldIn(slot), transfers, this.queue);
  }

  download(
    field: HeldField,
    transfers: readonly Transfer<WritableGrid>[],
    queue: Queue,
  ): Promise<void> {
    return this.staging.download(field, transfers, queue);
  }

  close(): void {
    this.slots = [];
    this.stack.discard();
    this.pool.close();
    this.staging.close();
  }

  private assign(effect: Effect): DeviceBuffer[] {
    const buffers = effect.reads.map((slot) => this.buffer(slot));
    const slots = [...this.slots];
    const spares = this.takeSpares(effect.writes);
    effect.writes.forEach((slot, index) => buffers.push((slots[slot] = spares[index]!)));
    for (const { slot, from } of effect.moves) slots[slot] = this.slots[from];
    for (const slot of effect.drops) slots[slot] = undefined;
    if (effect.stack) this.move(effect.stack, slots);
    this.slots = slots;
    return buffers;
  }

  private move({ discard = 0, push = [], pop = [] }: StackMoves, slots: Slots[number][]): void {
    this.stack.discard(discard);
    for (const slot of push) this.stack.push(slots[slot]!, fieldOfSlot(this.model, slot));
    for (const slot of pop.toReversed()) slots[slot] = this.stack.pop();
  }

  private fieldIn(slot: Slot): FieldBuffer {
    return {
      buffer: this.buffer(slot),
      type: typeOfSlot(this.model, slot),
      layout: this.layout,
      packing: fieldOfSlot(this.model, slot).packing,
    };
  }

  private isHeld(buffer: DeviceBuffer): boolean {
    if (this.stack.has(buffer)) return true;
    return this.held.size > 0 && [...this.held].some((field) => field.buffer === buffer);
  }

  private takeSpares(slots: readonly Slot[]): DeviceBuffer[] {
    return slots.length > 0
      ? this.pool.take(slots.map((slot) => fieldOfSlot(this.model, slot)))
      : [];
  }
}
