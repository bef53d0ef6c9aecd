// One of nearly everything, as the seed of the mutation test.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define JOIN(a, b) a##b
#define SHOW(format, ...) printf(#format "\n", ##__VA_ARGS__)
#if defined(WIDTH) && WIDTH > 4 || 0x10 % 3 == 2
#error too wide
#elif !defined WIDTH
#define WIDTH 4
#endif

typedef enum Mode { OFF, SLOW = 1 << 2, FAST } Mode;
typedef struct __attribute__((packed, aligned(8))) Body {
  float3 place;
  union {
    int id;
    uchar bytes[4];
  };
  global struct Body *next;
} Body;

constant float weights[][2] = {{0.5f, 0x1p-2f}, [2] = {[1] = 1e-3f}, 4, 5};
constant char name[] = "caf\u00e9\x21";
const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

static inline float mass(const Body *restrict body, int (*grid)[3]);

kernel __attribute__((reqd_work_group_size(8, 1, 1))) void
simulate(global float *out, global const half *in, local volatile int *count,
         read_only image2d_t map, unsigned long n, double scale) {
  local float tile[WIDTH * 2];
  const size_t i = get_global_id(0);
  int grid[2][3] = {0}, *cell = &grid[1][sizeof(short)];
  Body body = {.place = (float3)(1, (float2)(2)), .bytes[1] = 'a'};
  JOIN(float, 4) color = read_imagef(map, nearest, (int2)(i, 0)).wzyx;
  event_t copied = async_work_group_copy(tile, out, 8, 0);
  wait_group_events(1, &copied);
#pragma unroll 2
  for (int k = 0; k < vec_step(color); ++k) {
    switch ((Mode)k) {
    case OFF:
      continue;
    case FAST:
      if (i >= n)
        goto done;
    default:
      color.s01 += k ? weights[k][1] : -vload_half(i, in);
    }
  }
  do
    *cell++ ^= atomic_add(count, ~(int)n) >> 1, n /= 2;
  while (n && !any(color < 0));
  color = isnan(color) ? 0 : convert_float4(as_uchar4(body.id)) * (float)scale;
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore4(shuffle(color, (uint4)(3)) + mass(&(Body){1}, grid), i, out);
done:
  SHOW(done);
}

static inline float mass(const Body *restrict body, int (*grid)[3]) {
  return body->next != NULL ? length(body->place) : (*grid)[0] + name[1];
}
