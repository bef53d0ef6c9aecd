import { threefry } from './threefry.js';

function threefryStatements(): string {
  const lines: string[] = [];
  const lanesOf = (vector: string): string[] => [0, 1, 2, 3].map((lane) => `${vector}.s${lane}`);
  threefry<string>(
    {
      constant: (value) => `0x${value.toString(16)}u`,
      add: (a, b) => `${a} + ${b}`,
      xor: (a, b) => `${a} ^ ${b}`,
      rotateLeft: (word, bits) => `rotate(${word}, ${bits}u)`,
      assign(variable, word) {
        lines.push(`  ${variable} = ${word};`);
        return variable;
      },
    },
    lanesOf('counter'),
    lanesOf('key'),
  );
  return lines.join('\n');
}

export const RANDOM = `/* Random numbers as a pure function of a seed, a stream and an index. */
#ifndef HALOCLINE_RANDOM_H
#define HALOCLINE_RANDOM_H

/* Threefry-4x32-13 (Salmon, Moraes, Dror and Shaw, 2011). */
uint4 threefry4x32(uint4 counter, uint4 key) {
  uint x0, x1, x2, x3, parity;
${threefryStatements()}
  return (uint4)(x0, x1, x2, x3);
}

/* Each distribution has words of its own: 0 for uniform numbers, 1 for normal ones, 2 for bits. */
uint4 halocline_draw(ulong seed, uint stream, ulong block, uint distribution) {
  const uint4 counter = (uint4)((uint)block, (uint)(block >> 32), 0u, 0u);
  return threefry4x32(counter, (uint4)((uint)seed, (uint)(seed >> 32), stream, distribution));
}

/* In [0, 1), from a word's top 24 bits. */
float uniform_float(uint word) {
  return (float)(word >> 8) * 0x1p-24f;
}

/*
 * -2 log u, for u = (the low 31 bits | 1) / 2^31. This and the next two functions round only in fma and
 * in lone products, so they have the same bits on every device, which log, sqrt and cos do not.
 */
float halocline_square_radius(uint word) {
  const uint bits = as_uint((float)(int)((word & 0x7fffffffu) | 1u));
  const uint exponent = (bits - 0x4eb504f3u) & 0xff800000u;
  const float f = fma(as_float(bits - exponent), 0x1p-31f, -1.0f);
  float p = fma(f, -0.23792374f, 0.37335992f);
  p = fma(f, p, -0.4099271f);
  p = fma(f, p, 0.49819463f);
  p = fma(f, p, -0.66629016f);
  p = fma(f, p, 1.0000223f);
  p = fma(f, p, -2.000002f);
  return fma(f, p, (float)as_int(exponent) * (-1.3862944f * 0x1p-23f));
}

/* The root times 5.733242: two steps of Goldschmidt's iteration, with their factors left out. */
float halocline_scaled_root(float square) {
  const float inverse = as_float(0x5f1ffff9u - (as_uint(square) >> 1));
  const float rough = square * inverse, step = fma(-rough, inverse, 2.3892446f);
  const float root = rough * step;
  return root * fma(-root, inverse * step, 6.0538945f);
}

/* Two standard normal numbers, by Box and Muller's transform. */
float2 normal_float2(uint first, uint second) {
  /* The angle is pi * x, and the radius's sign gives the other half of the circle. */
  const float x = as_float((second & 0x7fffffu) | 0x3f800000u) - 1.5f, y = x * x;
  const float sine = x * fma(y, fma(y, fma(y, -0.0967401914f, 0.443361475f), -0.901260276f), 0.547959106f);
  const float cosine =
    fma(y, fma(y, fma(y, fma(y, 0.0383197572f, -0.232308364f), 0.707873871f), -0.860733465f), 0.174421382f);
  const float root = halocline_scaled_root(halocline_square_radius(first));
  const float radius = as_float(as_uint(root) ^ (first & 0x80000000u));
  return (float2)(radius * cosine, radius * sine);
}

/* Numbers 4 * block to 4 * block + 3 of a stream, for the price of one. */
uint4 random_bits4(ulong seed, uint stream, ulong block) {
  return halocline_draw(seed, stream, block, 2u);
}

float4 random_uniform4(ulong seed, uint stream, ulong block) {
  const uint4 words = halocline_draw(seed, stream, block, 0u);
  return (float4)(uniform_float(words.x), uniform_float(words.y), uniform_float(words.z), uniform_float(words.w));
}

float4 random_normal4(ulong seed, uint stream, ulong block) {
  const uint4 words = halocline_draw(seed, stream, block, 1u);
  return (float4)(normal_float2(words.x, words.y), normal_float2(words.z, words.w));
}

uint halocline_lane(uint4 words, ulong index) {
  const uint2 pair = (index & 2) != 0 ? words.zw : words.xy;
  return (index & 1) != 0 ? pair.y : pair.x;
}

/* One number of a stream. */
uint random_bits(ulong seed, uint stream, ulong index) {
  return halocline_lane(random_bits4(seed, stream, index >> 2), index);
}

float random_uniform(ulong seed, uint stream, ulong index) {
  return uniform_float(halocline_lane(halocline_draw(seed, stream, index >> 2, 0u), index));
}

float random_normal(ulong seed, uint stream, ulong index) {
  return as_float(halocline_lane(as_uint4(random_normal4(seed, stream, index >> 2)), index));
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* In [0, 1), with 53 random bits. It refines uniform_float(high). */
double uniform_double(uint high, uint low) {
  return (double)(high >> 8) * 0x1p-24f + (double)(low >> 3) * 0x1p-53f;
}

/* Numbers 2 * block and 2 * block + 1 of a stream of doubles. */
double2 random_uniform_double2(ulong seed, uint stream, ulong block) {
  const uint4 words = halocline_draw(seed, stream, block, 0u);
  return (double2)(uniform_double(words.x, words.y), uniform_double(words.z, words.w));
}

double2 random_normal_double2(ulong seed, uint stream, ulong block) {
  const uint4 words = halocline_draw(seed, stream, block, 1u);
  const double turn = 2 * uniform_double(words.z, words.w);
  return sqrt(-2 * log(1 - uniform_double(words.x, words.y))) * (double2)(cospi(turn), sinpi(turn));
}
#endif

#endif
`;
