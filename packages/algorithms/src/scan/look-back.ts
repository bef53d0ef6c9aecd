import type { Element } from '../arguments/elements.js';
import type { Tuning } from '../device/tuning.js';

/** The board starts with the counter of tiles and the flag of an overflow, on a cache line of their own. */
export const BOARD_HEAD = 32;

/** Enough levels for this many bits of a tile's number. */
const TILE_BITS = 25;

const wordsOf = ({ bytes }: Element): number => Math.ceil(bytes / 2);

/** The board's lowest level has `slots`, and each further one half as many as the last. */
export function boardFor(type: Element, tiles: number): { slots: number; words: number } {
  const slots = 2 ** Math.ceil(Math.log2(Math.max(tiles, 512)));
  return { slots, words: BOARD_HEAD + 2 * slots * wordsOf(type) };
}

/**
 * A scan in one pass, for devices where a tile may wait for earlier ones. Tiles post their totals on a
 * board, as in Merrill and Garland's decoupled look-back. Here the board is a tree: the last of every
 * TEAM tiles also posts their total one level up, and so on. A tile's start is then the same few
 * entries combined in the same order on every run, and no long chain of waits can form.
 *
 * Each word of an entry has 16 bits of the value and a flag, so no fence is needed.
 */
export function defineLookBack(type: Element, { team }: Tuning): string {
  const bits = type.bytes === 8 ? 'ulong' : 'uint';
  const [toBits, fromBits] = type.bytes < 4 ? ['(uint)', '(T)'] : [`as_${bits}`, `as_${type.name}`];
  return `
#define TEAM_BITS ${Math.log2(team)}
#define LEVELS ${Math.ceil(TILE_BITS / Math.log2(team))}
#define WORDS ${wordsOf(type)}
#define POSTED 0x10000u

uint entry_at(uint slots, uint level, uint node) {
  return ${BOARD_HEAD} + (2 * slots - (2 * slots >> level) + node) * WORDS;
}

void post(volatile global uint *board, uint entry, T value) {
#pragma unroll
  for (uint word = 0; word < WORDS; word++)
    board[entry + word] = POSTED | (uint)(${toBits}(value) >> 16 * word) & 0xffffu;
}

T wait_for(volatile global uint *board, uint entry) {
  ${bits} bits;
  uint posted;
  do {
    bits = 0;
    posted = POSTED;
#pragma unroll
    for (uint word = 0; word < WORDS; word++) {
      const uint seen = board[entry + word];
      posted &= seen;
      bits |= (${bits})(seen & 0xffffu) << 16 * word;
    }
  } while (posted == 0);
  return ${fromBits}(bits);
}

/* All tiles before this one, combined. A team reads each level. The last work-item gives the total. */
T look_back(volatile global uint *board, uint slots, uint tile, T total, local T *levels) {
  const uint item = get_local_id(0), lane = item % TEAM, level = (GROUP - 1 - item) / TEAM;
  const bool posts = item == GROUP - 1;
  if (posts) post(board, entry_at(slots, 0, tile), total);
  const uint node = level < LEVELS ? tile >> TEAM_BITS * level : 0, elders = node % TEAM;
  T seen = NEUTRAL;
  if (lane < elders) seen = wait_for(board, entry_at(slots, level, node - elders + lane));
  seen = team_scan(seen, lane);
  /* This must not wait for the higher levels, or each entry of level 1 would wait for the last. */
  if (posts && elders == TEAM - 1) post(board, entry_at(slots, 1, tile / TEAM), COMBINE(seen, total));
  if (lane == TEAM - 1 && level < LEVELS) levels[level] = seen;
  BARRIER;
  T before = levels[0];
#pragma unroll
  for (uint above = 2; above <= LEVELS; above++) {
    before = COMBINE(levels[above - 1], before);
    if (posts && above < LEVELS && ((tile + 1) & ((1u << TEAM_BITS * above) - 1)) == 0)
      post(board, entry_at(slots, above, tile >> TEAM_BITS * above), COMBINE(before, total));
  }
  return before;
}
`;
}
