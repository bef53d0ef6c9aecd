/**
 * `mark_tiles` leaves a bit for each element in `marks`, and each tile's count. `gather_tiles` needs
 * only those, so the condition is evaluated once. A tile has `WORDS` words of marks.
 */

export const MARK_KERNEL = `
#if IS_SERIAL
KERNEL void mark_tiles(INPUT_PARAMETERS, global uint *marks, global uint *counts) {
  const size_t start = get_group_id(0) * WORDS * 32, end = min(start + WORDS * 32, (size_t)count);
  uint kept = 0;
  for (size_t at = start; at < end; at += 32) {
    const uint held = min(end - at, (size_t)32);
    uint word = 0;
    if (held == 32) for (uint bit = 0; bit < 32; bit++) word |= value_at(INPUTS, at + bit) << bit;
    else for (uint bit = 0; bit < held; bit++) word |= value_at(INPUTS, at + bit) << bit;
    marks[at / 32] = word;
    kept += popcount(word);
  }
  counts[get_group_id(0)] = kept;
}
#else
uint nibble_of(V4 flags) {
  return flags.x | flags.y << 1 | flags.z << 2 | flags.w << 3;
}

KERNEL void mark_tiles(INPUT_PARAMETERS, global uint *marks, global uint *counts) {
  local uint nibbles[GROUP], scratch[TEAM_SCRATCH];
  const uint item = get_local_id(0), tile = get_group_id(0), start = tile * 8 * GROUP + item;
  uint rows = 0;
  if (tile < count / (32 * WORDS)) {
#pragma unroll
    for (uint row = 0; row < 8; row++) rows |= nibble_of(quad_at(INPUTS, start + row * GROUP, true, 0)) << 4 * row;
  } else {
    for (uint row = 0; row < 8; row++) rows |= nibble_of(quad_at(INPUTS, start + row * GROUP, false, 0)) << 4 * row;
  }
  nibbles[item] = rows;
  BARRIER;

  /* A word of marks is one row of eight neighbouring work-items. */
  const uint row = item / (GROUP / 8), neighbours = item % (GROUP / 8) * 8;
  uint word = 0;
#pragma unroll
  for (uint next = 0; next < 8; next++) word |= (nibbles[neighbours + next] >> 4 * row & 15u) << 4 * next;
  marks[tile * WORDS + item] = word;
  const uint scanned = team_scan(popcount(word), item % TEAM);
  const uint kept = teams_before(team_last(scanned), scratch) + scanned;
  if (item == GROUP - 1) counts[tile] = kept;
}
#endif`;

/** `ends` is the running sum of the counts. */
export const GATHER_KERNEL = `
#define BATCH 4
KERNEL void gather_tiles(global const V *x, uint count, global const uint *marks, global const uint *ends, global V *out) {
  const uint tile = get_group_id(0), start = tile * WORDS * 32;
  uint target = tile > 0 ? ends[tile - 1] : 0;
#if IS_SERIAL
  for (size_t at = start; at < min(start + WORDS * 32, count); at += 32) {
    for (uint word = marks[at / 32]; word != 0; word &= word - 1) out[target++] = x[at + 31 - clz(word & -word)];
  }
#else
  local uint2 words[GROUP];
  local uint scratch[TEAM_SCRATCH];
  const uint item = get_local_id(0), word = marks[tile * WORDS + item];
  const uint scanned = team_scan(popcount(word), item % TEAM);
  target += teams_before(team_last(scanned), scratch) + scanned - popcount(word);
  words[item] = (uint2)(word, target);
  BARRIER;
  for (uint batch = 0; batch < 32; batch += BATCH) {
    V values[BATCH];
#pragma unroll
    for (uint row = 0; row < BATCH; row++) values[row] = x[min(start + (batch + row) * GROUP + item, count - 1)];
#pragma unroll
    for (uint row = 0; row < BATCH; row++) {
      const uint at = (batch + row) * GROUP + item, bit = 1u << at % 32;
      const uint2 entry = words[at / 32];
      if ((entry.x & bit) != 0) out[entry.y + popcount(entry.x & (bit - 1))] = values[row];
    }
  }
#endif
}`;
