/**
 * One pass of a radix sort. A work-group takes a `span` of keys. `count_digits` leaves its counts by
 * digit and then by group, so that their running sum says where `scatter` puts each group's keys.
 * Keys and values are bits, of the types `V` and `VALUE`, and `ORDER` makes a key rise with its number.
 */

export const DIGITS = 256;

/** Work-items that rank their keys together, in a table of their own. A word has a bit for each. */
export const SQUAD = 16;

export const COMMON = `
#define DIGITS ${DIGITS}u
#if HAS_VALUES
#define VALUE_PARAMETERS , global const VALUE *values, global VALUE *sorted_values
#else
#define VALUE_PARAMETERS
#endif
#define SCATTER_PARAMETERS global const V *keys, global V *sorted, global const uint *starts, \\
  uint count, uint span, uint shift VALUE_PARAMETERS

uint digit_of(V bits, uint shift) {
  return (uint)(ORDER >> shift) & (DIGITS - 1);
}
`;

export const SERIAL_KERNELS = `
KERNEL void count_digits(global const V *keys, global uint *counts, uint count, uint span, uint shift) {
  const size_t group = get_group_id(0), end = min((group + 1) * span, (size_t)count);
  uint seen[DIGITS] = {0};
  for (size_t at = group * span; at < end; at++) seen[digit_of(keys[at], shift)]++;
  for (uint digit = 0; digit < DIGITS; digit++) counts[digit * get_num_groups(0) + group] = seen[digit];
}

KERNEL void scatter(SCATTER_PARAMETERS) {
  const size_t group = get_group_id(0), end = min((group + 1) * span, (size_t)count);
  uint next[DIGITS];
  for (uint digit = 0; digit < DIGITS; digit++) next[digit] = starts[digit * get_num_groups(0) + group];
  for (size_t at = group * span; at < end; at++) {
    const V key = keys[at];
    const uint target = next[digit_of(key, shift)]++;
    sorted[target] = key;
#if HAS_VALUES
    sorted_values[target] = values[at];
#endif
  }
}`;

export const PARALLEL_KERNELS = `
#define SQUAD ${SQUAD}u
#define SQUADS (GROUP / SQUAD)
#define TILE (GROUP * ROWS)
#define OWNED (DIGITS / GROUP)
#define COUNT_SHIFT 21
#define EACH_ROW _Pragma("unroll") for (uint row = 0; row < ROWS; row++)
#define EACH_OWNED _Pragma("unroll") for (uint own = 0; own < OWNED; own++)
#define EACH_SQUAD _Pragma("unroll") for (uint squad = 0; squad < SQUADS; squad++)

void count_quad(local uint *seen, V4 keys, uint shift, uint held) {
  atomic_inc(seen + digit_of(keys.x, shift));
  if (held > 1) atomic_inc(seen + digit_of(keys.y, shift));
  if (held > 2) atomic_inc(seen + digit_of(keys.z, shift));
  if (held > 3) atomic_inc(seen + digit_of(keys.w, shift));
}

KERNEL void count_digits(global const V *keys, global uint *counts, uint count, uint span, uint shift) {
  local uint seen[DIGITS];
  const uint item = get_local_id(0), group = get_group_id(0), end = min((group + 1) * span, count);
  EACH_OWNED seen[own * GROUP + item] = 0;
  BARRIER;
  uint quad = group * span / 4 + item;
  for (; quad + 3 * GROUP < end / 4; quad += 4 * GROUP) {
    const V4 a = LOAD(keys, quad, count, true), b = LOAD(keys, quad + GROUP, count, true);
    const V4 c = LOAD(keys, quad + 2 * GROUP, count, true), d = LOAD(keys, quad + 3 * GROUP, count, true);
    count_quad(seen, a, shift, 4);
    count_quad(seen, b, shift, 4);
    count_quad(seen, c, shift, 4);
    count_quad(seen, d, shift, 4);
  }
  for (; 4 * quad < end; quad += GROUP) count_quad(seen, LOAD(keys, quad, count, false), shift, end - 4 * quad);
  BARRIER;
  EACH_OWNED counts[(own * GROUP + item) * (uint)get_num_groups(0) + group] = seen[own * GROUP + item];
}

/* A tile is sorted in local memory first, so that neighbouring work-items write neighbouring keys. */
KERNEL void scatter(SCATTER_PARAMETERS) {
  local uint words[WORDS] __attribute__((aligned(8))), bases[DIGITS], scratch[TEAM_SCRATCH];
  const uint item = get_local_id(0), group = get_group_id(0), end = min((group + 1) * span, count);
  const uint member = item % SQUAD, own_start = (item - member) * ROWS + member;
  local uint *table = words + item / SQUAD * DIGITS;
  uint next[OWNED];
  EACH_OWNED next[own] = starts[(item * OWNED + own) * (uint)get_num_groups(0) + group];

  for (uint start = group * span; start < end; start += TILE) {
    /* What fills up the last tile sorts last, and is not written. */
    const uint held = min(TILE, end - start);
    V mine[ROWS];
    if (held == TILE) {
      EACH_ROW mine[row] = keys[start + own_start + row * SQUAD];
    } else {
      EACH_ROW mine[row] = own_start + row * SQUAD < held ? keys[start + own_start + row * SQUAD] : LAST_KEY;
    }
    EACH_SQUAD EACH_OWNED words[squad * DIGITS + own * GROUP + item] = 0;
    BARRIER;

    /*
     * Each key adds 1 to its digit's count, in a word's top bits, and its member's bit below. The
     * word's change then tells which members of the row have the same digit, whatever their order.
     */
    uint places[ROWS];
    EACH_ROW {
      local uint *word = table + digit_of(mine[row], shift);
      const uint before = *word;
      BARRIER;
      atomic_add(word, (1u << COUNT_SHIFT) + (1u << member));
      BARRIER;
      places[row] = (before >> COUNT_SHIFT) + popcount((*word - before) & ((1u << member) - 1));
    }
    BARRIER;

    /* The counts become the places in the tile at which each squad's keys of each digit start. */
    uint owned_total = 0;
    EACH_OWNED EACH_SQUAD owned_total += words[squad * DIGITS + item * OWNED + own] >> COUNT_SHIFT;
    const uint scanned = team_scan(owned_total, item % TEAM);
    uint place = teams_before(team_last(scanned), scratch) + scanned - owned_total;
    EACH_OWNED {
      const uint digit = item * OWNED + own, base = next[own] - place;
      bases[digit] = base;
      EACH_SQUAD {
        const uint seen = words[squad * DIGITS + digit] >> COUNT_SHIFT;
        words[squad * DIGITS + digit] = place;
        place += seen;
      }
      next[own] = base + place;
    }
    BARRIER;
    EACH_ROW places[row] += table[digit_of(mine[row], shift)];
    BARRIER;

    local STAGED_KEY *staged = (local STAGED_KEY *)words;
    EACH_ROW staged[places[row]] = mine[row];
    BARRIER;
    uint targets[ROWS];
    EACH_ROW mine[row] = staged[row * GROUP + item];
    EACH_ROW targets[row] = bases[digit_of(mine[row], shift)] + row * GROUP + item;
    if (held == TILE) {
      EACH_ROW sorted[targets[row]] = mine[row];
    } else {
      EACH_ROW if (row * GROUP + item < held) sorted[targets[row]] = mine[row];
    }
    BARRIER;
#if HAS_VALUES
    local STAGED_VALUE *staged_values = (local STAGED_VALUE *)words;
    VALUE carried[ROWS];
    EACH_ROW carried[row] = values[start + min(own_start + row * SQUAD, held - 1)];
    EACH_ROW staged_values[places[row]] = carried[row];
    BARRIER;
    EACH_ROW if (row * GROUP + item < held) sorted_values[targets[row]] = staged_values[row * GROUP + item];
    BARRIER;
#endif
  }
}`;
