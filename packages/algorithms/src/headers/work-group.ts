/**
 * Runs of 16 work-items are combined first, then the runs. No barrier is in a loop or a branch, so
 * WGSL can prove that all work-items reach each, and a CPU driver builds it quickly.
 */
const DEFINITION = `DEFINE_GROUP_FUNCTIONS(name, type, combine, neutral)
  type group_scan_exclusive_##name(type value, local type *scratch) {
    const uint item = halocline_group_item();
    halocline_scan_runs_##name(value, scratch);
    type before = neutral;
    for (uint last = 15u; last < item; last += 16u) before = combine(before, scratch[last]);
    if (item % 16u != 0u) before = combine(before, scratch[item - 1u]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
  }
  type group_scan_inclusive_##name(type value, local type *scratch) {
    const type before = group_scan_exclusive_##name(value, scratch);
    return combine(before, value);
  }
  type group_reduce_##name(type value, local type *scratch) {
    const uint size = halocline_group_size();
    halocline_scan_runs_##name(value, scratch);
    type total = neutral;
    for (uint end = 16u; end < size; end += 16u) total = combine(total, scratch[end - 1u]);
    total = combine(total, scratch[size - 1u]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
  }`;

const SCAN_RUNS = `
  void halocline_scan_runs_##name(type value, local type *scratch) {
    const uint item = halocline_group_item();
    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint end = item % 16u == 0u ? min(item + 16u, halocline_group_size()) : 0u;
    for (uint next = item + 1u; next < end; next++) {
      value = combine(value, scratch[next]);
      scratch[next] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
`;

/** The header without its ready-made functions, for kernels that define their own. */
export const GROUP_MACRO = `#ifndef DEFINE_GROUP_FUNCTIONS
uint halocline_group_item(void) {
  return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}

uint halocline_group_size(void) {
  return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

/* Defines the three functions for combine(a, b), which must be associative. */
#define ${DEFINITION.replace('\n', SCAN_RUNS).replaceAll('\n', ' \\\n')}
#endif
`;

function functionsOf(type: string, least: string, greatest: string, family = ''): string {
  return `DEFINE_GROUP_FUNCTIONS(add_${type}, ${type}, HALOCLINE_ADD, 0)
DEFINE_GROUP_FUNCTIONS(min_${type}, ${type}, ${family}min, ${greatest})
DEFINE_GROUP_FUNCTIONS(max_${type}, ${type}, ${family}max, ${least})`;
}

export const WORK_GROUP = `/*
 * Reduce and scan over a work-group of any size, in the order of its work-items, x first:
 *
 *   group_reduce_OP_TYPE(value, scratch)          all values combined, for every work-item
 *   group_scan_inclusive_OP_TYPE(value, scratch)  those up to the work-item's own
 *   group_scan_exclusive_OP_TYPE(value, scratch)  those before it
 *
 * Every work-item must make the call. scratch is local memory with an element for each.
 */
#ifndef HALOCLINE_WORK_GROUP_H
#define HALOCLINE_WORK_GROUP_H

${GROUP_MACRO}
#define HALOCLINE_ADD(a, b) ((a) + (b))
${functionsOf('int', 'INT_MIN', 'INT_MAX')}
${functionsOf('uint', '0u', 'UINT_MAX')}
${functionsOf('long', 'LONG_MIN', 'LONG_MAX')}
${functionsOf('ulong', '0ul', 'ULONG_MAX')}
${functionsOf('float', '-INFINITY', 'INFINITY', 'f')}
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
${functionsOf('double', '-INFINITY', 'INFINITY', 'f')}
#endif

#endif
`;
