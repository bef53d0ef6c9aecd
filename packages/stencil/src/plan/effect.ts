/** What a launch does to a partition's buffers. */
import { cellTypeOf, type Field, type FieldType, type Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { NO_REACH, type Reach } from '../ir/space.js';
import type { MonitorGroup } from './fusion.js';
import type { StackMoves } from './orders.js';
import type { Pass } from './pass.js';

/**
 * A slot names one version of a field. Slot `f` is field `f` as it is now; the further ones hold
 * fields as they were before a round, for monitors.
 */
export type Slot = number;

export function fieldOfSlot(model: Model, slot: Slot): Field {
  return fieldAt(model, slot % model.fields.length);
}

export const typeOfSlot = (model: Model, slot: Slot): FieldType =>
  cellTypeOf(fieldOfSlot(model, slot));

/** Fields with the same one can take each other's buffers. */
export const bufferKindOf = (field: Field): string =>
  `${cellTypeOf(field)} ${field.packing?.length ?? ''}`;

/** All its parts see the slots as they were before it. */
export interface Effect {
  /** How far from a cell it looks in `reads`. */
  readonly reach: Reach;
  readonly reads: readonly Slot[];
  /** Each gets a spare buffer, which is good only where the kernel is launched. */
  readonly writes: readonly Slot[];
  /** Each `slot` comes to share the buffer of `from`. Nothing is copied. */
  readonly moves: readonly { readonly slot: Slot; readonly from: Slot }[];
  /** Slots that are empty afterwards. */
  readonly drops: readonly Slot[];
  /** It changes a few cells, and reads no neighbours. So it needs no spare, where nothing else needs the old values. */
  readonly isSparse?: boolean;
  readonly stack?: StackMoves;
}

export const NO_EFFECT: Effect = { reach: NO_REACH, reads: [], writes: [], moves: [], drops: [] };

export function effectOfPass(pass: Pass): Effect {
  return {
    ...NO_EFFECT,
    reach: pass.reach,
    reads: pass.inputs,
    writes: pass.outputs.map(({ field }) => field),
    moves: pass.moves.map(({ field, from }) => ({ slot: field, from })),
  };
}

function keptSlots(model: Model, { depth, kept }: MonitorGroup): Slot[] {
  return kept.map((field) => (depth + 1) * model.fields.length + field);
}

/** It has the monitors' reach, since what it keeps must be good that far. */
export function effectOfKeeping(model: Model, group: MonitorGroup): Effect {
  const moves = keptSlots(model, group).map((slot, index) => ({ slot, from: group.kept[index]! }));
  return { ...NO_EFFECT, reach: group.access.reach, moves };
}

/** @param current The fields that the monitors read as they are now. */
export function effectOfMeasuring(
  model: Model,
  group: MonitorGroup,
  current: readonly number[],
): Effect {
  const kept = keptSlots(model, group);
  return { ...NO_EFFECT, reach: group.access.reach, reads: [...kept, ...current], drops: kept };
}
