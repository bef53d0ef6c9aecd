#include "record.h"

#define OPERATORS(PUT_ONE, a, b)                                                                 \
  PUT_ONE(a + b); PUT_ONE(a - b); PUT_ONE(a * b); PUT_ONE(a / (b | one)); PUT_ONE(a % (b | one)); \
  PUT_ONE(a & b); PUT_ONE(a | b); PUT_ONE(a ^ b); PUT_ONE(a << b); PUT_ONE(a >> b);               \
  PUT_ONE(-a); PUT_ONE(~a); PUT_ONE(!a); PUT_ONE(a < b); PUT_ONE(a >= b); PUT_ONE(a != b);        \
  PUT_ONE(a && b); PUT_ONE(a > b ? a : b)

CHECK(longs) {
  BEGIN;
  long a = (long)in[id] << 32 | (uint)in[id + 64], b = (long)in[id + 128] * in[id + 192] >> id;
  long one = 1;
#define PUT_WIDE(value) PUT_LONG((long)(value))
  OPERATORS(PUT_WIDE, a, b);
  OPERATORS(PUT_WIDE, (ulong)a, (ulong)b);
  PUT_FLOAT((float)a); PUT_FLOAT((float)(ulong)b); PUT_LONG((long)(in[id] * 1000.0f));
  PUT_LONG(get_global_id(0) - 5); PUT_LONG(get_global_id(0) * 3000000000u);
  PUT(get_global_id(0) < in[id]); PUT((bool)(a & 0xffffffff00000000));
  b *= 1.5f;
  PUT_LONG(b);
}

CHECK(narrowVectors) {
  BEGIN;
  { char4 a = as_char4(in[id]), b = as_char4(in[id + 64]) & (char)~2, one = 1; OPERATORS(PUT4, a, b); }
  { uchar4 a = as_uchar4(in[id]), b = as_uchar4(in[id + 64]), one = 1; OPERATORS(PUT4, a, b); }
  { short4 a = as_short4(vload2(id, in)), b = as_short4(vload2(id + 64, in)), one = 1; OPERATORS(PUT4, a, b); }
}

CHECK(wideVectors) {
  BEGIN;
  { uint16 a = as_uint16(vload16(0, in + id)), b = as_uint16(vload16(1, in + id)), one = 1;
#define PUT_SOME(value) PUT4((value).s05af)
    OPERATORS(PUT_SOME, a, b); }
  { long3 a = as_long4(vload8(0, in + id)).xyz, b = convert_long3(vload3(9, in + id)), one = 1;
#define PUT_ENDS(value) PUT_LONG((value).x); PUT_LONG((value).z)
    OPERATORS(PUT_ENDS, a, b); }
}

CHECK(lanes) {
  BEGIN;
  int8 v = vload8(0, in + id);
  v.s01234567 = v.s76543210; PUT4(v.lo);
  v.even.xy = v.odd.zw; v.hi.y += 3; v.s3++; PUT4(v.lo); PUT4(v.hi);
  v[id & 7] = 9; PUT(v[(id + 1) & 7]); PUT4(v.even);
  PUT4((int4)(v.s0, v.s21, 4)); PUT4(((int8)(v.s012, v.hi, 1)).odd);
  PUT4(as_uchar16(v.lo).s159d); PUT4(as_short8(v.hi).odd); PUT_LONG(as_long(convert_short4(v.lo)));
  PUT(as_short(convert_char2(v.s01))); PUT4(as_char4(as_float(v.s0)));
  int3 three = v.s012; three.hi = (int2)(7, 8); PUT(three.z);
  global int4 *slot = (global int4 *)(out + 256 * id + 248);
  slot[0] = v.lo; slot[0].wx = slot[0].xw; slot[1].y = 5; slot[1][id & 3] += 2;
}

CHECK(smallScalars) {
  BEGIN;
  char c = in[id]; uchar u = in[id]; short s = in[id]; ushort w = in[id]; bool flag = in[id] & 4;
  PUT(c += 100); PUT(u *= 7); PUT(s >>= 3); PUT(w--); PUT(++c); PUT((uchar)c); PUT((short)w);
  PUT((ushort)c); PUT(flag + flag); flag += 2; PUT(flag); PUT((char)(id * 1.7f));
  PUT_FLOAT((float)u); PUT_FLOAT((float)(uint)in[id]); u += 0.5f; PUT(u);
}

CHECK(castsOfCasts) {
  BEGIN;
  uint u = in[id]; int i = in[id + 64]; long l = (long)in[id] * i >> 2;
  PUT_LONG((long)(float)u); PUT_LONG((ulong)(float)u); PUT_LONG((long)(float)i);
  PUT_LONG((long)(float)l); PUT_FLOAT((float)(long)u); PUT_FLOAT((float)(ulong)i);
  PUT_LONG((long)(float)(i < 0)); PUT_LONG((ulong)(short)u); PUT((uint)(float)(u >> 1));
  PUT_LONG(convert_long2(convert_float2((uint2)(u, 1))).x);
}

int4 same(int4 v) { return v; }

CHECK(boolsInVectors) {
  BEGIN;
  bool odd = id & 1;
  int4 assigned = odd, zero = 0;
  PUT4(assigned); PUT4((int4)odd); PUT4((int4)(odd)); PUT4((int4)(odd, odd, 0, 1));
  PUT4(zero + odd); PUT4(same(odd)); PUT4(max(zero, odd)); PUT4((float4)(odd));
}

constant float extremes[] = {INFINITY, -0.0f, FLT_MAX, FLT_MIN, 0.1f};

CHECK(constantTraps) {
  BEGIN;
  PUT(1 << 31); PUT(id << 33); PUT(0xffffffffu + 2); PUT(INT_MIN); PUT(-0x80000000u);
  PUT_FLOAT(INFINITY); PUT_FLOAT(-FLT_MAX); PUT_FLOAT(FLT_MAX * 2); PUT_FLOAT(-0.0f);
  PUT_FLOAT(extremes[id % 5]); PUT_FLOAT(extremes[0]); PUT_FLOAT(as_float(0xff800000));
  PUT4((int4)(INT_MAX) + (int4)(id)); PUT4((uint4)(1) << (uint4)(31, 32, 33, 2));
  PUT4((float4)(FLT_MAX) * (float4)(2) > 0); PUT(get_local_size(0) - 17 > 0);
  int few[2] = {1, 2};
  if (id > 1000) { PUT(id / 0); PUT(few[5]); PUT(in[-1]); PUT(clamp(id, 3, 1)); PUT(7 / (get_local_size(0) / 64)); }
  float odd = as_float(id & 1 ? 0x7fc00000 : in[id] & 0xffffff | 0x3f000000);
  PUT(odd != odd); PUT(odd == odd); PUT(odd != 1); PUT(!(odd < 1)); PUT((bool)odd);
}

CHECK(halves) {
  BEGIN;
  ushort stored[8] = {0};
  float value = (in[id] >> 12) * 0x1p-6f;
  vstore_half(value, 0, (half *)stored); vstore_half_rtz(value, 1, (half *)stored);
  vstorea_half3_rtp((float3)(value, -value, 1), 1, (half *)stored);
  PUT4(vload4(0, stored)); PUT4(vload4(1, stored));
  PUT_FLOAT(vload_half3(1, (half *)stored).y); PUT_FLOAT(vloada_half3(1, (half *)stored).y);
}

float2 two_sum(float a, float b) {
  float2 result;
  result.x = a + b;
  float b_part = result.x - a;
  result.y = (a - (result.x - b_part)) + (b - b_part);
  return result;
}

float8 nearest(float8 x) { return x + 0x1.8p23f - 0x1.8p23f; }

CHECK(sumsTakenApart) {
  BEGIN;
  float sum = 1e4f, lost = 0;
  for (int i = 0; i < 200; i++) {
    float term = (in[id + i] >> 12) * 0x1p-30f - lost;
    float grown = sum + term;
    lost = (grown - sum) - term;
    sum = grown;
  }
  PUT_FLOAT(sum); PUT_FLOAT(lost);
  float small = (in[id] >> 12) * 0x1p-14f;
  PUT_FLOAT(two_sum(sum, small).y); PUT_FLOAT(nearest(small).s5);
  PUT(isnan(two_sum(as_float(id | 0xffffffc0), 1).x));
}
