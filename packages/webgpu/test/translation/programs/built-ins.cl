// The pure built-ins whose results OpenCL fixes exactly.
#include "record.h"

#define EACH_ROUNDING(action, ...) \
  action(_rte, __VA_ARGS__), action(_rtz, __VA_ARGS__), action(_rtp, __VA_ARGS__), action(_rtn, __VA_ARGS__)
#define EACH_INTEGER(action) \
  action(char), action(uchar), action(short), action(ushort), action(int), action(uint), action(long), action(ulong)

// Of every size from one bit to 64, and either sign.
long any_long(global const int *in, int id) {
  return upsample(in[id], (uint)in[id + 64]) >> (in[id + 128] & 63);
}

constant float edges[] = {0, -0.0f, 0.5f, -1.5f, 2.5f, 255.5f, 0x1p31f, -0x1p31f, 0x1p32f, 0x1p63f, -0x1p63f, 0x1p64f, 65520, 0x1p-25f, INFINITY, -INFINITY};

float any_float(global const int *in, int id, int lowest, int exponents) {
  if (id < sizeof edges / sizeof *edges) return edges[id];
  return as_float((in[id] & 0x807fffff) | (127 + lowest + (uint)in[id + 64] % exponents) << 23);
}

CHECK(floats_to_integers) {
  BEGIN;
  float x = any_float(in, id, -2, 68);
#define ROUNDED(mode, type) PUT_LONG((long)convert_##type##_sat##mode(x))
#define SATURATED(type) EACH_ROUNDING(ROUNDED, type)
  EACH_INTEGER(SATURATED);
  PUT4(convert_short4_sat_rte((float4)(id, -id, id * 0.5f, id * 1000)));
}

CHECK(integers_to_floats) {
  BEGIN;
  long n = any_long(in, id);
#define TO_FLOAT(mode, type) PUT_FLOAT(convert_float##mode((type)n))
  EACH_ROUNDING(TO_FLOAT, int), EACH_ROUNDING(TO_FLOAT, uint);
  EACH_ROUNDING(TO_FLOAT, long), EACH_ROUNDING(TO_FLOAT, ulong);
}

CHECK(integers_saturated) {
  BEGIN;
  long n = any_long(in, id);
#define NARROWED(type) \
  PUT_LONG((long)convert_##type##_sat(n)), PUT_LONG((long)convert_##type##_sat((ulong)n)), \
  PUT_LONG((long)convert_##type##_sat((char)n)), PUT_LONG((long)convert_##type##_sat((uint)n))
  EACH_INTEGER(NARROWED);
}

CHECK(halves) {
  BEGIN;
  ushort bits;
#define STORED(mode, x) vstore_half##mode(x, 0, (half *)&bits), PUT(bits), PUT_FLOAT(vload_half(0, (half *)&bits))
  float x = any_float(in, id, -27, 45);
  EACH_ROUNDING(STORED, x);
}

CHECK(integer_functions) {
  BEGIN;
  long x = any_long(in, id), y = any_long(in, id + 1), z = any_long(in, id + 2);
#define OF_TWO(function, type) PUT_LONG((long)function((type)x, (type)y))
#define FUNCTIONS(type) \
  OF_TWO(add_sat, type), OF_TWO(sub_sat, type), OF_TWO(hadd, type), OF_TWO(rhadd, type), \
  OF_TWO(mul_hi, type), OF_TWO(rotate, type), OF_TWO(abs_diff, type), PUT(clz((type)x)), \
  PUT(popcount((type)x)), PUT_LONG((long)mad_sat((type)x, (type)y, (type)z))
  EACH_INTEGER(FUNCTIONS);
}

CHECK(float_parts) {
  BEGIN;
  float x = any_float(in, id, -20, 40), y = any_float(in, 63 - id, -20, 40), whole;
  PUT(isless(x, y) + 2 * isnotequal(x, y) + 4 * isnormal(x) + 8 * signbit(y) + 16 * isfinite(x));
  PUT4(isgreaterequal((float4)(x, y, 0, 1), (float4)(y, x, x, y)));
  if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0) return;
  int2 counts;
  PUT_FLOAT(frexp((float2)(x, y), &counts).y), PUT(counts.x), PUT(ilogb(y));
  PUT_FLOAT(remquo((float2)(x, y), (float2)(y, x), &counts).x), PUT(counts.x % 8), PUT(counts.y % 8);
  PUT_FLOAT(fract(x, &whole)), PUT_FLOAT(whole);
  PUT_FLOAT(nextafter(x, y)), PUT_FLOAT(maxmag(x, y)), PUT_FLOAT(minmag(x, y)), PUT_FLOAT(sign(x));
}

CHECK(vectors) {
  BEGIN;
  int4 bits = vload4(id, in);
  float4 a = convert_float4(bits >> 24), b = convert_float4(bits & 15);
  PUT4(cross(a, b)), PUT(dot(a.xyz, b.xyz)), PUT4(mix(a, b, 0.25f) * 4), PUT4(step(3, b));
  PUT(any(bits) + 2 * all(bits.lo)), PUT4(select(a, b, bits)), PUT4(bitselect(bits, bits.wzyx, bits.yyxx));
  PUT4(shuffle2(a, b, as_uint4(bits))), PUT4(shuffle(a.lo, as_uint4(bits)));
  // Squares that overflow or underflow must not spoil these.
  float scale = ldexp(1.0f, 3 * id - 100);
  PUT(rint(1024 * distance((float3)(2, 3, 6) * scale, 0) / scale));
  PUT4(rint(1000 * normalize((float4)(1, -2, 2, 4) * scale)));
}
