/** A work-item's own copies from global to local memory, for NVIDIA from Ampere on, in inline PTX. */

const copyOf = (cache: string, bytes: number): string =>
  `  if (bytes == ${bytes})
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; cp.async.${cache}.shared.global [%0], [%1], ${bytes}, p; }"
      : : "r"((uint)to), "l"(from), "r"(skips) : "memory");`;

export const ASYNC_COPY_SOURCE = `#define async_item_copy(to, from, count, skips) \\
  halocline_async_copy((ulong)(to), (ulong)(from), (count) * sizeof(*(to)), skips)
static inline __attribute__((always_inline)) void halocline_async_copy(ulong to, ulong from, uint bytes, int skips) {
${[copyOf('ca', 4), copyOf('ca', 8), copyOf('cg', 16)].join('\n')}
}
// Unlike \`barrier\`, subgroups may reach it at different places in the code.
#define async_item_barrier() __asm__ volatile("barrier.sync 0;" : : : "memory")
#define async_item_commit() __asm__ volatile("cp.async.commit_group;" : : : "memory")
#define async_item_wait(pending) __asm__ volatile("cp.async.wait_group " #pending ";" : : : "memory")
`;
