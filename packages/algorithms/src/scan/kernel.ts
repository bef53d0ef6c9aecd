/**
 * Where a tile may not wait for another, the kernel runs twice. The first time it only leaves each
 * tile's total in `totals`, which are then scanned themselves.
 *
 * If an integer sum overflows anywhere, the first place where it does shows in its own two neighbouring
 * results. The first `checked` places are looked at, and `board[1]` is set.
 */
export const SCAN_KERNEL = `
#define TILE (4 * GROUP * ROWS)
#define AHEAD 128
#define PARAMETERS INPUT_PARAMETERS, global T *out, volatile global uint *board, uint first_tile, \\
  int is_exclusive, uint checked

#if IS_SERIAL
KERNEL void scan_tiles(PARAMETERS, global T *totals, int only_totals) {
  const size_t start = get_group_id(0) * TILE, end = min(start + TILE, (size_t)count);
  const size_t tile = first_tile + get_group_id(0);
  T running = NEUTRAL;
  if (only_totals) {
    for (size_t at = start; at < end; at++) running = COMBINE(running, value_at(INPUTS, at));
    totals[tile] = running;
    return;
  }
  const T before = tile > 0 ? totals[tile - 1] : running;
  T last = before;
  bool overflows = false;
  for (size_t at = start; at < end; at++) {
    running = COMBINE(running, value_at(INPUTS, at));
    const T next = COMBINE(before, running);
    out[at] = is_exclusive ? last : next;
    overflows |= OVERFLOWS(last, next) & (at < checked);
    last = next;
  }
  if (overflows) atomic_or(board + 1, 1u);
}
#else
#if IS_CHAINED
KERNEL void scan_tiles(PARAMETERS, uint slots) {
  local T scratch[TEAM_SCRATCH], levels[LEVELS];
  /* Tiles are numbered as they start, so those that one waits for are running. */
  local uint ticket;
  if (get_local_id(0) == 0) ticket = atomic_inc(board);
  BARRIER;
  const uint tile = ticket;
#else
KERNEL void scan_tiles(PARAMETERS, global T *totals, int only_totals) {
  local T scratch[TEAM_SCRATCH];
  const uint tile = first_tile + (uint)get_group_id(0);
#endif
  const uint item = get_local_id(0), lane = item % TEAM;
  const uint start = ((tile - first_tile) * GROUP + item - lane) * ROWS + lane;
  const bool is_full = tile - first_tile < count / TILE;
#if IS_CHAINED
  /* Memory works on a later tile while this one waits. */
  if (tile - first_tile + AHEAD < count / TILE) {
    const uint later = (tile - first_tile + AHEAD) * TILE;
    for (uint at = item * (32 / sizeof(*in0)); at < TILE; at += GROUP * (32 / sizeof(*in0)))
      prefetch(in0 + later + at, 1);
  }
#endif
  V4 rows[ROWS];
  if (is_full) {
#pragma unroll
    for (uint row = 0; row < ROWS; row++) rows[row] = quad_at(INPUTS, start + row * TEAM, true, NEUTRAL);
  } else {
#pragma unroll
    for (uint row = 0; row < ROWS; row++) rows[row] = quad_at(INPUTS, start + row * TEAM, false, NEUTRAL);
  }

  /* Each quad is scanned, and gets what comes before it within its team. */
  T starts[ROWS], running = NEUTRAL;
#pragma unroll
  for (uint row = 0; row < ROWS; row++) {
    V4 quad = rows[row];
    quad.y = COMBINE(quad.x, quad.y);
    quad.z = COMBINE(quad.y, quad.z);
    quad.w = COMBINE(quad.z, quad.w);
    rows[row] = quad;
    const T scanned = team_scan(quad.w, lane);
    starts[row] = COMBINE(running, team_shift(scanned, lane));
    running = COMBINE(running, team_last(scanned));
  }

  const T in_tile = teams_before(running, scratch), total = COMBINE(in_tile, running);
#if IS_CHAINED
  const T before = look_back(board, slots, tile, total, levels);
#else
  if (only_totals) {
    if (item == GROUP - 1) totals[tile] = total;
    return;
  }
  const T before = tile > 0 ? totals[tile - 1] : NEUTRAL;
#endif

  const T team_start = COMBINE(before, in_tile);
  bool overflows = false;
#pragma unroll
  for (uint row = 0; row < ROWS; row++) {
    const uint quad = start + row * TEAM, at = 4 * quad;
    const T s = COMBINE(team_start, starts[row]);
    const V4 r = rows[row];
    const V4 ends = (V4)(COMBINE(s, r.x), COMBINE(s, r.y), COMBINE(s, r.z), COMBINE(s, r.w));
    overflows |= (OVERFLOWS(s, ends.x) & (at < checked)) | (OVERFLOWS(ends.x, ends.y) & (at + 1 < checked)) |
      (OVERFLOWS(ends.y, ends.z) & (at + 2 < checked)) | (OVERFLOWS(ends.z, ends.w) & (at + 3 < checked));
    store_quad(out, quad, count, is_full, is_exclusive ? (V4)(s, ends.x, ends.y, ends.z) : ends);
  }
  if (overflows) atomic_or(board + 1, 1u);
}
#endif`;
