import type { Element } from '../arguments/elements.js';

/** The macros for scans of counts. */
export const COUNTING = { T: 'uint', 'COMBINE(a, b)': '((a) + (b))', NEUTRAL: '0u' };

/** A shuffle applied to each 32-bit word of `value`, since shuffles take no other size everywhere. */
function byWords({ name, bytes }: Element, shuffle: (word: string) => string): string {
  if (bytes < 4) return `(${name})${shuffle('(uint)value')}`;
  if (bytes === 4) return shuffle('value');
  return `as_${name}((uint2)(${shuffle('as_uint2(value).x')}, ${shuffle('as_uint2(value).y')}))`;
}

/** Scans over teams, of the type `T` with `COMBINE` and `NEUTRAL`. Every work-item must make each call. */
export function defineTeams(type: Element): string {
  return `
#if TEAM > 1
#define TEAM_SCRATCH (GROUP / TEAM)

T from_lane_below(T value, uint distance) {
  return ${byWords(type, (word) => `sub_group_shuffle_up(${word}, distance)`)};
}

T team_last(T value) {
  const uint last = get_sub_group_local_id() | (TEAM - 1);
  return ${byWords(type, (word) => `sub_group_shuffle(${word}, last)`)};
}

T team_scan(T value, uint lane) {
#pragma unroll
  for (uint distance = 1; distance < TEAM; distance *= 2) {
    const T below = from_lane_below(value, distance);
    if (lane >= distance) value = COMBINE(below, value);
  }
  return value;
}

/* From an inclusive scan to an exclusive one. */
T team_shift(T value, uint lane) {
  const T below = from_lane_below(value, 1u);
  return lane == 0 ? NEUTRAL : below;
}

/* The totals of the teams before this one. A barrier must come before scratch is written again. */
T teams_before(T team_total, local T *scratch) {
  const uint item = get_local_id(0);
  if (item % TEAM == 0) scratch[item / TEAM] = team_total;
  BARRIER;
  T before = NEUTRAL;
#pragma unroll
  for (uint team = 0; team + 1 < GROUP / TEAM; team++) {
    const T total = scratch[team];
    if (team < item / TEAM) before = COMBINE(before, total);
  }
  return before;
}
#else
#define TEAM_SCRATCH GROUP
#define team_last(value) (value)
#define team_scan(value, lane) (value)
#define team_shift(value, lane) NEUTRAL
#define teams_before group_scan_exclusive_items
DEFINE_GROUP_FUNCTIONS(items, T, COMBINE, NEUTRAL)
#endif
`;
}
