import type { Context, DeviceBuffer, Queue } from '@halocline/core';
import type { ReadableGrid, WritableGrid } from '@halocline/grid';
import type { Layout } from '../../plan/layout.js';
import type { Model } from '../../ir/model.js';
import type { Region } from '../../ir/space.js';
import { BufferSupply } from './buffer-pool.js';
import { typeOfSlot, type Effect, type Operation, type Series, type Slot } from '../../plan/effect.js';
import { Staging, type FieldBuffer } from './staging.js';

/** Which buffer each slot has. Slots may share one, since a buffer in a slot is never written. */
export type Slots = readonly (DeviceBuffer | undefined)[];

const areSame = (a: Slots, b: Slots): boolean =>
  a.length === b.length && a.every((buffer, slot) => buffer === b[slot]);

/** A field that later operations leave as it is, until it is released. */
export interface HeldField extends FieldBuffer {
  release(): void;
}

/** Some cells of every field, on a device. */
export class Block {
  /** Replaced, never changed, so that a caller can keep a table and put it back. */
  slots: Slots = [];
  private readonly supply: BufferSupply;
  private readonly staging: Staging;
  private readonly queue: Queue;
  private readonly held = new Set<HeldField>();

  /** @param layout May be replaced between launches by any that fits the buffers. */
  constructor(
    context: Context,
    private readonly model: Model,
    public layout: Layout,
    options: { readonly length?: number; readonly queue?: Queue } = {},
  ) {
    this.supply = new BufferSupply(context, model, options.length ?? layout.length);
    this.staging = new Staging(context);
    this.queue = options.queue ?? context.queue;
  }

  /** A slot's buffer. An empty slot gets a spare one. */
  buffer(slot: Slot): DeviceBuffer {
    const existing = this.slots[slot];
    if (existing) return existing;
    const slots = [...this.slots];
    const buffer = (slots[slot] = this.takeSpare(slot, slots));
    this.slots = slots;
    return buffer;
  }

  /** Gives an operation its buffers and updates the slots. The result launches it on a region. */
  bind(operation: Operation): (region: Region) => void {
    const buffers = this.assign(operation);
    return (region) => operation.launch(buffers, this.layout, region);
  }

  /** Binds and launches a series. The slots soon come round to an earlier state, and repeat. */
  launch(series: Series, region: Region): void {
    const turns: { readonly slots: Slots; readonly buffers: DeviceBuffer[] }[] = [];
    for (let index = 0; index < series.length; index++) {
      const { slots } = this;
      const start = turns.findIndex((turn) => areSame(turn.slots, slots));
      if (series.launchFrom && start >= 0) {
        const cycle = turns.slice(start);
        series.launchFrom(
          index,
          cycle.map(({ buffers }) => buffers),
          this.layout,
          region,
        );
        this.slots = cycle[(series.length - index) % cycle.length]!.slots;
        return;
      }
      const operation = series.at(index);
      const buffers = this.assign(operation);
      operation.launch(buffers, this.layout, region);
      if (series.launchFrom) turns.push({ slots, buffers });
    }
  }

  /** Allocates now what an operation that writes these slots would. */
  reserveSpares(written: Iterable<Slot>): void {
    const slots = [...this.slots];
    for (const slot of written) slots[slot] = this.takeSpare(slot, slots);
  }

  /** Keeps a slot's present values from being overwritten, at the price of another spare buffer. */
  hold(slot: Slot): HeldField {
    const field: HeldField = { ...this.fieldIn(slot), release: () => this.held.delete(field) };
    this.held.add(field);
    return field;
  }

  /** The grid has three axes. The region may overhang it along a wrapped one. */
  upload(slot: Slot, grid: ReadableGrid, region: Region): Promise<void> {
    return this.staging.upload(this.fieldIn(slot), grid, region, this.queue);
  }

  download(
    source: Slot | HeldField,
    grid: WritableGrid,
    region: Region,
    queue = this.queue,
  ): Promise<void> {
    const field = typeof source === 'number' ? this.fieldIn(source) : source;
    return this.staging.download(field, grid, region, queue);
  }

  close(): void {
    this.slots = [];
    this.supply.close();
    this.staging.close();
  }

  private assign(effect: Effect): DeviceBuffer[] {
    const buffers = effect.reads.map((slot) => this.buffer(slot));
    const slots = [...this.slots];
    for (const slot of effect.writes) buffers.push((slots[slot] = this.takeSpare(slot, slots)));
    for (const { slot, from } of effect.moves) slots[slot] = this.slots[from];
    for (const slot of effect.drops) slots[slot] = undefined;
    this.slots = slots;
    return buffers;
  }

  private fieldIn(slot: Slot): FieldBuffer {
    return { buffer: this.buffer(slot), type: typeOfSlot(this.model, slot), layout: this.layout };
  }

  private takeSpare(slot: Slot, next: Slots): DeviceBuffer {
    const isHeld = (buffer: DeviceBuffer): boolean =>
      this.held.size > 0 && [...this.held].some((field) => field.buffer === buffer);
    return this.supply.take(
      typeOfSlot(this.model, slot),
      (buffer) => this.slots.includes(buffer) || next.includes(buffer) || isHeld(buffer),
    );
  }
}
