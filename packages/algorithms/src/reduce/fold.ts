/** Every reduction is a tree of fixed shape, so its result has the same bits each time. */
import type { TypedArray } from '@halocline/core';
import type { Element } from '../arguments/elements.js';
import type { Job } from '../device/job.js';
import type { Source } from '../headers/headers.js';
import type { Reader } from '../source/reader.js';

/** How values of the type `V` are gathered in an accumulator of the type `A`. */
export interface Reducer {
  /** With the types and `user`, it decides all the rest. */
  readonly name: string;
  /** `A` is so many of these. */
  readonly element: Element;
  readonly width: 1 | 2 | 4;
  readonly neutral: string;
  /** Defines `A absorb(A, V value, long index)` and `A merge(A, A)`. An `absorb` sees rising indices. */
  readonly code: string;
  readonly user?: readonly Source[];
}

const MOST_GROWTH = 8;

const KERNELS = `
#define TILE (4 * GROUP * rows)
#if IS_SERIAL
/* Several accumulators, with their lanes apart, so that the compiler can make vectors of them. */
#define CHAINS 64
KERNEL void fold_tiles(INPUT_PARAMETERS, global A *partials, uint first_tile, uint rows) {
  size_t at = get_group_id(0) * TILE;
  const size_t end = min(at + TILE, (size_t)count);
  LANE lanes[WIDTH][CHAINS];
  A total = NEUTRAL;
  for (int chain = 0; chain < CHAINS; chain++) KEEP(total);
  for (; at + CHAINS <= end; at += CHAINS) {
    for (int chain = 0; chain < CHAINS; chain++) {
      const A next = absorb(KEPT, value_at(INPUTS, at + chain), first + at + chain);
      KEEP(next);
    }
  }
  for (; at < end; at++) total = absorb(total, value_at(INPUTS, at), first + at);
  for (int chain = 0; chain < CHAINS; chain++) total = merge(total, KEPT);
  partials[first_tile + get_group_id(0)] = total;
}
#define group_reduce_partials(value, scratch) (value)
#else
DEFINE_GROUP_FUNCTIONS(partials, A, merge, NEUTRAL)

A absorb_quad(A total, INPUT_PARAMETERS, uint quad, bool is_full) {
  const V4 values = quad_at(INPUTS, quad, is_full, 0);
  const uint at = 4 * quad;
  if (is_full || at < count) total = absorb(total, values.s0, first + at);
  if (is_full || at + 1 < count) total = absorb(total, values.s1, first + (at + 1));
  if (is_full || at + 2 < count) total = absorb(total, values.s2, first + (at + 2));
  if (is_full || at + 3 < count) total = absorb(total, values.s3, first + (at + 3));
  return total;
}

KERNEL void fold_tiles(INPUT_PARAMETERS, global A *partials, uint first_tile, uint rows) {
  local A scratch[GROUP];
  const uint tile = get_group_id(0), start = tile * GROUP * rows + (uint)get_local_id(0);
  A total = NEUTRAL;
  if (tile < count / TILE) {
    for (uint row = 0; row < rows; row += BATCH) {
#pragma unroll
      for (uint next = 0; next < BATCH; next++)
        total = absorb_quad(total, INPUTS, start + (row + next) * GROUP, true);
    }
  } else {
    for (uint quad = start; 4 * quad < count; quad += GROUP) total = absorb_quad(total, INPUTS, quad, false);
  }
  total = group_reduce_partials(total, scratch);
  if (get_local_id(0) == 0) partials[first_tile + tile] = total;
}
#endif

KERNEL void fold_partials(global const A *partials, uint count, global A *merged) {
  local A scratch[GROUP];
  const uint start = (uint)get_group_id(0) * GROUP * PARTIALS + (uint)get_local_id(0);
  A total = NEUTRAL;
  for (uint row = 0; row < PARTIALS; row += 4) {
#pragma unroll
    for (uint next = 0; next < 4; next++) {
      const uint at = start + (row + next) * GROUP;
      const A partial = partials[min(at, count - 1)];
      if (at < count) total = merge(total, partial);
    }
  }
  total = group_reduce_partials(total, scratch);
  if (get_local_id(0) == 0) merged[get_group_id(0)] = total;
}`;

/** How a serial kernel stores an accumulator, and loads it. */
function chainsOf({ element, width }: Reducer): Record<string, string | number> {
  const lanes = Array.from({ length: width }, (_, lane) => `lanes[${lane}][chain]`);
  const stores = lanes.map((place, lane) => `${place} = value${width > 1 ? `.s${lane}` : ''}`);
  return {
    LANE: element.name,
    WIDTH: width,
    KEPT: `(A)(${lanes.join(', ')})`,
    'KEEP(value)': stores.join(', '),
  };
}

/** The accumulator of all values. */
export async function fold(job: Job, reader: Reader, reducer: Reducer): Promise<TypedArray> {
  const { name, element, width, neutral, code, user } = reducer;
  const { group, isSerial } = job.tuning;
  const least = job.tuning.rows.reduce;
  const perItem = isSerial ? 64 : 16;
  const program = await reader.build([name, element.name, user], () => ({
    name,
    defines: {
      A: element.name + (width > 1 ? width : ''),
      NEUTRAL: neutral,
      ...(isSerial && chainsOf(reducer)),
      BATCH: least,
      PARTIALS: perItem,
    },
    generated: code,
    code: KERNELS,
    user,
  }));
  // Tiles grow with the array, so that one work-group can merge their partial results.
  let rows = least;
  while (rows < MOST_GROWTH * least && reader.length > job.tile(rows) * group * perItem) rows *= 2;
  const tile = job.tile(rows);
  let count = Math.max(1, Math.ceil(reader.length / tile));
  let partials = job.room(element.array, width * count);
  // One tile of nothing gives the neutral element.
  for (const window of reader.length > 0 ? reader.windows() : [{ offset: 0, length: 0 }]) {
    job.launch(program, 'fold_tiles', Math.max(1, Math.ceil(window.length / tile)), {
      ...reader.argumentsFor(window),
      partials,
      first_tile: window.offset / tile,
      rows,
    });
  }
  // A queue hands its commands over at the next microtask, so the device can start meanwhile.
  await Promise.resolve();
  while (count > 1) {
    const groups = Math.ceil(count / (group * perItem));
    const merged = job.room(element.array, width * groups);
    job.launch(program, 'fold_partials', groups, { partials, count, merged });
    [partials, count] = [merged, groups];
  }
  return job.peek(partials, 0, width);
}
