import type { DeviceBuffer } from '@halocline/core';
import type { Layout } from './layout.js';
import type { FieldType, Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { range, type Reach, type Region } from '../ir/space.js';

/**
 * A slot names one version of a field. Slot `f` is field `f` as it is now; the further ones hold
 * fields as they were before a round, for monitors.
 */
export type Slot = number;

export function keptSlot(model: Model, depth: number, field: number): Slot {
  return (depth + 1) * model.fields.length + field;
}

export function typeOfSlot(model: Model, slot: Slot): FieldType {
  return fieldAt(model, slot % model.fields.length).type;
}

/** What an operation does to the slots. All its parts see the slots as they were before it. */
export interface Effect {
  /** How far from a cell it looks in `reads`. */
  readonly reach: Reach;
  readonly reads: readonly Slot[];
  /** Each gets a spare buffer, which is good only where the operation is launched. */
  readonly writes: readonly Slot[];
  /** Each `slot` comes to share the buffer of `from`. Nothing is copied. */
  readonly moves: readonly { readonly slot: Slot; readonly from: Slot }[];
  /** Slots that are empty afterwards. */
  readonly drops: readonly Slot[];
}

/** The buffers of launches that take them in rotation. */
export type Cycle = readonly (readonly DeviceBuffer[])[];

/** One launch's worth of an order, with its kernel built and its step and scalars bound. */
export interface Operation extends Effect {
  /** It adds to the findings, so it must be launched on each cell of the grid exactly once. */
  readonly observes: boolean;
  /** Queues the work for a region. `buffers` are those of `reads`, then those of `writes`. */
  launch(buffers: readonly DeviceBuffer[], layout: Layout, region: Region): void;
}

/** Operations in a row that differ at most in their step. */
export interface Series {
  readonly length: number;
  at(index: number): Operation;
  /** Launches all from an index on, with the buffers of each in a cycle. It saves the host work. */
  launchFrom?(index: number, cycle: Cycle, layout: Layout, region: Region): void;
}

export const single = (operation: Operation): Series => ({ length: 1, at: () => operation });

export const operationsIn = (series: readonly Series[]): Operation[] =>
  series.flatMap(({ length, at }) => range(length).map((index) => at(index)));
