/** Where the cells that travel in one direction lie: in their blocks, and packed in a message buffer. */
import { cellsOf } from '../../ir/region.js';
import { bytesOf, cellTypeOf, type FieldType, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { roundUp, type Region } from '../../ir/space.js';
import type { Block } from '../memory/block.js';
import type { Routes } from '../../plan/in-core/routes.js';

/** Every item starts at a multiple of this many bytes, which suits all types. */
const ITEM_ALIGNMENT = 8;

/** Long messages travel in slices, so that download, network and upload all work at once. */
const SLICE_BYTES = 2 ** 22;

/** A box of one field. */
export interface Item {
  readonly block: Block;
  readonly field: number;
  readonly type: FieldType;
  readonly region: Region;
  /** In the message buffer, in elements. */
  readonly offset: number;
}

/** The bytes of a message buffer that go to or come from one peer. */
export interface Span {
  readonly peer: number;
  readonly start: number;
  readonly end: number;
}

export interface Packing {
  readonly items: readonly Item[];
  /** The first slice of each peer's message, then the second, and so on. */
  readonly slices: readonly (readonly Span[])[];
  readonly bytes: number;
}

function inSlices(spans: readonly Span[]): Span[][] {
  const slices: Span[][] = [];
  for (const { peer, start, end } of spans) {
    for (let from = start, index = 0; from < end; from += SLICE_BYTES, index++) {
      (slices[index] ??= []).push({ peer, start: from, end: Math.min(end, from + SLICE_BYTES) });
    }
  }
  return slices;
}

export function packingOf(
  model: Model,
  blocks: readonly Block[],
  routes: Routes,
  fields: readonly number[],
): Packing {
  const items: Item[] = [];
  const spans: Span[] = [];
  let bytes = 0;
  for (const [peer, pieces] of routes) {
    const start = bytes;
    for (const field of fields) {
      const type = cellTypeOf(fieldAt(model, field));
      for (const { block, region } of pieces) {
        items.push({ block: blocks[block]!, field, type, region, offset: bytes / bytesOf(type) });
        bytes += roundUp(cellsOf(region) * bytesOf(type), ITEM_ALIGNMENT);
      }
    }
    spans.push({ peer, start, end: bytes });
  }
  return { items, slices: inSlices(spans), bytes };
}
