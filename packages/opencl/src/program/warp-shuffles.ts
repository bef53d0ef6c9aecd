/** The subgroup functions for NVIDIA, whose OpenCL has none, in inline PTX. */

export const WARP_SIZE = 32;

/** PTX's mode, and the last lane that may be read. */
const shuffles = {
  sub_group_shuffle: 'idx.b32 %0, %1, %2, 31',
  sub_group_shuffle_up: 'up.b32 %0, %1, %2, 0',
  sub_group_shuffle_down: 'down.b32 %0, %1, %2, 31',
  sub_group_shuffle_xor: 'bfly.b32 %0, %1, %2, 31',
};

const HEAD = 'static inline __attribute__((overloadable, always_inline))';

/** Each has a name of our own behind a macro, so it cannot clash with a driver's. */
function defineShuffle([name, instruction]: [string, string]): string {
  const own = `halocline_${name}`;
  const asWord = (type: string): string =>
    `${HEAD} ${type} ${own}(${type} value, uint lane) {
  return as_${type}(${own}(as_uint(value), lane));
}`;
  const asTwoWords = (type: string): string =>
    `${HEAD} ${type} ${own}(${type} value, uint lane) {
  uint2 words = as_uint2(value);
  return as_${type}((uint2)(${own}(words.x, lane), ${own}(words.y, lane)));
}`;
  return `#define ${name} ${own}
${HEAD} uint ${own}(uint value, uint lane) {
  uint result;
  __asm__ volatile("shfl.sync.${instruction}, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
  return result;
}
${[...['int', 'float'].map(asWord), ...['long', 'ulong', 'double'].map(asTwoWords)].join('\n')}
`;
}

const laneFunctions = `#define get_sub_group_size() ${WARP_SIZE}u
#define get_sub_group_local_id halocline_get_sub_group_local_id
${HEAD} uint halocline_get_sub_group_local_id(void) {
  uint lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
`;

export function warpShuffleSource(): string {
  return [
    '#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n',
    laneFunctions,
    ...Object.entries(shuffles).map(defineShuffle),
  ].join('');
}
