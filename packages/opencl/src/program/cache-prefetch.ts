/** `prefetch` for NVIDIA, in inline PTX, so that it surely asks the L2 cache for the memory. */
export const CACHE_PREFETCH_SOURCE = `#undef prefetch
#define prefetch(pointer, count) halocline_prefetch((ulong)(pointer), (count) * sizeof(*(pointer)))
static inline __attribute__((always_inline)) void halocline_prefetch(ulong address, ulong bytes) {
  for (ulong offset = 0; offset < bytes; offset += 32)
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address + offset));
}
`;
