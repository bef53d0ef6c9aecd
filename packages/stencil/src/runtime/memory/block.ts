import type { Context, DeviceBuffer, Queue } from '@halocline/core';
import type { ReadableGrid, WritableGrid } from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import type { Region } from '../../ir/space.js';
import {
  bufferKindOf,
  fieldOfSlot,
  typeOfSlot,
  type Effect,
  type Slot,
} from '../../plan/effect.js';
import { bufferLengthOf, type Layout } from '../../plan/layout.js';
import type { StackMoves } from '../../plan/orders.js';
import type { Copier } from '../kernels/copier.js';
import { oneByOne, timesOf, type Launch } from '../kernels/launch.js';
import { BufferPool } from './buffer-pool.js';
import { BufferStack } from './buffer-stack.js';
import { Slider } from './slider.js';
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
  /** Where copies must stop when the device halts. */
  copier: Copier | undefined;
  private readonly pool: BufferPool;
  private readonly stack: BufferStack;
  private readonly staging: Staging;
  private readonly queue: Queue;
  private readonly slider: Slider | undefined;
  private readonly held = new Set<HeldField>();
  private beforePreview: { readonly branch: object; readonly slots: Slots } | undefined;

  /** @param layout May be replaced between launches by any that fits the buffers. */
  constructor(
    context: Context,
    private readonly model: Model,
    public layout: Layout,
    options: {
      readonly length?: number | undefined;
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
    this.slider =
      model.slide &&
      new Slider(model, layout, (buffer, from, to, length) =>
        this.copy(buffer, from, buffer, to, length),
      );
  }

  /** A slot's buffer, with the field as the layout says. An empty slot gets a spare one. */
  buffer(slot: Slot): DeviceBuffer {
    const buffer = this.bufferAsItIs(slot);
    this.slider?.bringToStart(buffer);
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
    if (effect.isSparse) return this.runSparse(launch, region);
    if (this.slider) return this.runInPlace(this.slider, launch, region);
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

  /** The result goes back to the fields as they lie now, if the launches since have written nothing. */
  mark(): () => void {
    const slots = this.beforePreview?.slots ?? this.slots;
    const [slideBack, restack] = [this.slider?.mark(slots), this.stack.mark()];
    return () => {
      [this.slots, this.beforePreview] = [slots, undefined];
      slideBack?.();
      restack();
    };
  }

  /** Allocates now what a launch that writes these slots would. */
  reserveSpares(written: Iterable<Slot>): void {
    this.takeSpares([...written].filter((slot) => !this.slides(slot)));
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
    if (!this.isShared(slot)) return buffer;
    const own = this.takeSpares([slot])[0]!;
    this.copy(buffer, 0, own, 0, buffer.length);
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

  private copy(
    source: DeviceBuffer,
    offset: number,
    target: DeviceBuffer,
    targetOffset: number,
    length: number,
  ): void {
    const { copier, queue } = this;
    if (!copier) return void source.copyTo(target, { offset, targetOffset, length, queue });
    const type = this.pool.typeOf(source);
    copier.copyStretch(
      type,
      length,
      { buffer: source, offset },
      { buffer: target, offset: targetOffset },
    );
  }

  private bufferAsItIs(slot: Slot): DeviceBuffer {
    const existing = this.slots[slot];
    if (existing) return existing;
    const slots = [...this.slots];
    const buffer = (slots[slot] = this.takeSpares([slot])[0]!);
    this.slots = slots;
    return buffer;
  }

  private slides(slot: Slot): boolean {
    return !!this.slider && !fieldOfSlot(this.model, slot).packing;
  }

  private runSparse(launch: Launch, region: Region): void {
    const { reads, writes } = launch.effect;
    for (const slot of writes) if (this.isShared(slot)) this.unshared(slot);
    const cycle = [[...reads, ...writes].map((slot) => this.bufferAsItIs(slot))];
    const shifted = this.slider ? { ...launch, shifts: { of: this.slider.shiftOf } } : launch;
    launch.kernel?.enqueue(shifted, cycle, this.layout, region);
  }

  private runInPlace(slider: Slider, launch: Launch, region: Region): void {
    const { reads, writes } = launch.effect;
    for (const each of oneByOne([launch])) {
      const buffers = this.assign(each.effect);
      const outputs = buffers.slice(reads.length);
      const written = outputs.filter((_, index) => this.slides(writes[index]!));
      slider.run(each, buffers.slice(0, reads.length), outputs, written, region);
    }
  }

  private assign(effect: Effect): DeviceBuffer[] {
    const buffers = effect.reads.map((slot) => this.bufferAsItIs(slot));
    const slots = [...this.slots];
    for (const { slot, from } of effect.moves) slots[slot] = this.slots[from];
    for (const slot of [...effect.writes, ...effect.drops]) slots[slot] = undefined;
    const targets = this.targetsOf(effect.writes, slots);
    effect.writes.forEach((slot, index) => buffers.push((slots[slot] = targets[index]!)));
    if (effect.stack) this.move(effect.stack, slots);
    this.slots = slots;
    return buffers;
  }

  /** Spares, or for fields that slide, buffers that the slots are about to give up. */
  private targetsOf(writes: readonly Slot[], kept: Slots): DeviceBuffer[] {
    if (!this.slider) return this.takeSpares(writes);
    const taken = new Set(kept);
    const kindOf = (slot: Slot): string => bufferKindOf(fieldOfSlot(this.model, slot));
    const reused = writes.map((slot) => {
      const buffer = this.slots.find(
        (each, other) =>
          each &&
          this.slides(slot) &&
          kindOf(other) === kindOf(slot) &&
          !taken.has(each) &&
          !this.isHeld(each),
      );
      taken.add(buffer);
      return buffer;
    });
    const spares = this.takeSpares(writes.filter((_, index) => !reused[index]));
    return reused.map((buffer) => buffer ?? spares.shift()!);
  }

  private isShared(slot: Slot): boolean {
    const buffer = this.bufferAsItIs(slot);
    return (
      this.isHeld(buffer) || this.slots.some((each, other) => each === buffer && other !== slot)
    );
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
    if (slots.length === 0) return [];
    const spares = this.pool.take(slots.map((slot) => fieldOfSlot(this.model, slot)));
    for (const spare of spares) this.slider?.forget(spare);
    return spares;
  }
}
