/** A work-group counts in local memory if `LOCAL_BINS` is not 0, and adds its counts at the end. */
export const HISTOGRAM_KERNEL = `
#define TILE (4 * GROUP * ROWS)
#if LOCAL_BINS
#define SPACE local
#define START LOCAL_START
#else
#define SPACE global
#define START V
#endif
#define BIN_PARAMETERS uint bins, V low, V high, REAL origin, REAL scale
#define BINS bins, low, high, origin, scale

void count_value(V value, SPACE uint *counts, SPACE const START *starts, BIN_PARAMETERS) {
  if (!(value >= low && value <= high)) return;
#if HAS_GUESS
  /* The value lies in one of the two bins beside the nearest edge. */
  uint bin = min((uint)(int)(((REAL)value - origin) * scale + 0.5f), bins - 1);
  bin -= (uint)(value < starts[bin]);
#else
  uint bin = 0;
  for (uint left = bins; left > 1; left -= left / 2) bin += value >= starts[bin + left / 2] ? left / 2 : 0;
#endif
#if IS_SERIAL && LOCAL_BINS
  counts[bin]++;
#else
  atomic_inc(counts + bin);
#endif
}

KERNEL void count_tiles(INPUT_PARAMETERS, global uint *all_counts, global const V *all_starts, BIN_PARAMETERS) {
  const uint item = get_local_id(0), start = (uint)get_group_id(0) * TILE, end = min(start + TILE, count);
#if LOCAL_BINS
  local uint counts[LOCAL_BINS];
  local START starts[LOCAL_BINS];
  for (uint bin = item; bin < bins; bin += GROUP) {
    counts[bin] = 0;
    starts[bin] = all_starts[bin];
  }
  BARRIER;
#else
  global uint *counts = all_counts;
  global const V *starts = all_starts;
#endif

#if IS_SERIAL
  for (size_t at = start; at < end; at++) count_value(value_at(INPUTS, at), counts, starts, BINS);
#else
  uint quad = start / 4 + item;
  for (; quad + 3 * GROUP < end / 4; quad += 4 * GROUP) {
    V4 rows[4];
#pragma unroll
    for (uint row = 0; row < 4; row++) rows[row] = quad_at(INPUTS, quad + row * GROUP, true, 0);
#pragma unroll
    for (uint row = 0; row < 4; row++) {
      count_value(rows[row].x, counts, starts, BINS);
      count_value(rows[row].y, counts, starts, BINS);
      count_value(rows[row].z, counts, starts, BINS);
      count_value(rows[row].w, counts, starts, BINS);
    }
  }
  for (; 4 * quad < end; quad += GROUP) {
    const V4 values = quad_at(INPUTS, quad, false, 0);
    count_value(values.x, counts, starts, BINS);
    if (4 * quad + 1 < end) count_value(values.y, counts, starts, BINS);
    if (4 * quad + 2 < end) count_value(values.z, counts, starts, BINS);
    if (4 * quad + 3 < end) count_value(values.w, counts, starts, BINS);
  }
#endif

#if LOCAL_BINS
  BARRIER;
  for (uint bin = item; bin < bins; bin += GROUP) {
    if (counts[bin] != 0) atomic_add(all_counts + bin, counts[bin]);
  }
#endif
}`;
