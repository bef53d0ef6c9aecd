// Functions of two small integers, each of which leans on one part of the language. The test runs
// them as a stencil, and through the OpenCL driver's own compiler.
typedef struct {
  int count;
  int2 range;
  short history[3];
} Tally;

constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61};
constant char small[2][3] = {{1, -2, 3}, {4, 5}};

int case_early_returns(int a, int b) {
  if (a < 0) {
    if (b < 0) return 1;
    a = -a;
  } else if (b == 3) {
    return 2;
  }
  if (a > 5) return a * b;
  return a - b;
}

int case_short_circuits(int a, int b) {
  int n = 0;
  int both = a > 0 && (n += 2, b > 0);
  int either = b > 2 || n++ > 1;
  int pick = a & 1 ? n-- : ++b;
  return both + 2 * either + 4 * n + 64 * pick + 4096 * b;
}

int case_break_and_continue(int a, int b) {
  int sum = 0, i;
  for (i = 0; i < 9; i++) {
    if (i == a) continue;
    if (i > b) break;
    for (int j = 0; j < 3; j++) {
      if (i + j == a + 4) return -sum;
      sum += i * j + 1;
    }
  }
  return sum * 16 + i;
}

int case_switch(int a, int b) {
  int result = 0;
  for (int i = 0; i < 2; i++) {
    switch (a + i) {
      case 0:
      case 1:
        result += 5;
      case 2:;
        int twice = 2 * result;
        result = twice + 1;
        if (b < 0) break;
      default:
        result -= 7;
        continue;
      case -3:
        twice = b;
        return twice;
    }
    result *= 3;
  }
  return result;
}

int case_goto(int a, int b) {
  int found = -1;
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < b; j++)
      if (i * j == a) {
        found = 10 * i + j;
        goto done;
      }
  found -= 100;
done:
  return found;
}

int case_guarded_loop(int a, int b) {
  // This would never end for the cells that the condition keeps out.
  int steps = 0;
  if (a > 0)
    for (int n = a; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps + b;
}

int divisor(int a, int b) {
  while (b != 0) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

int case_nested_loops(int a, int b) {
  int sum = 0;
  for (int i = 0; i < a; i++) {
    int j = i;
    do {
      sum += divisor(12 + i, j);
      if (sum > 90) return -j;
      if (j == 5) break;
    } while (++j < b);
  }
  return sum + divisor(a, b);
}

int case_long_loops(int a, int b) {
  uint hash = a, total = 0;
  for (int i = 0; i < 1000; i++) hash = hash * 31 + (i ^ b);
  for (int i = 0; i < 500; i++) total += i;
  int n = b;
  while (n-- > 0) hash += n;
  while (1)
    if (++a > 3) break;
  return hash + total + n + a;
}

int case_insertion_sort(int a, int b) {
  int list[] = {a, 3, b, a * b, -a, 0};
  for (int i = 1; i < 6; i++) {
    int key = list[i], j = i - 1;
    while (j >= 0 && list[j] > key) {
      list[j + 1] = list[j];
      j--;
    }
    list[j + 1] = key;
  }
  return list[1] + 100 * list[3] + 10000 * list[4];
}

int case_histogram(int a, int b) {
  int bins[2][3] = {{0}};
  for (int i = 0; i < a + 8; i++) bins[i & 1][(i * i + b + 9) % 3] += i;
  return bins[0][0] + 50 * bins[1][(b + 9) % 3] + primes[a + 8] * small[b & 1][(a + 9) % 3];
}

void swap(int *first, int *second) {
  int kept = *first;
  *first = *second;
  *second = kept;
}

int case_pointers(int a, int b) {
  int list[4] = {1, 2, 3, 4};
  int *chosen = a > b ? &a : list + (b & 3);
  swap(chosen, &b);
  int sum = 0;
  for (int *p = list; p != list + 1 + (a & 3); ++p) sum = sum * 10 + *p;
  int *maybe = b > 1 ? &list[3] : 0;
  if (maybe) sum += *maybe + (maybe - list);
  return sum + 1000 * a + 77 * b;
}

Tally noted(Tally tally, int value) {
  tally.history[tally.count++ % 3] = value * 9000;
  tally.range = (int2)(min(tally.range.x, value), max(tally.range.y, value));
  return tally;
}

int case_structs(int a, int b) {
  Tally tallies[2] = {{.range = (int2)(9, -9)}, {1}};
  Tally *tally = &tallies[a & 1];
  *tally = noted(noted(*tally, a), b);
  return tallies[0].range.y - tally->range.x + tallies[1].history[1] + noted(*tally, 1).count;
}

int case_vectors(int a, int b) {
  int4 v = (int4)(a, (int2)(b, 2), -3);
  v.wx += v.yz;
  v.hi.x *= 2;
  int4 picked = v > 1 ? v.wzyx : -v;
  int4 mixed = select(picked, shuffle(v, (uint4)(b, 2, a, 1)), picked != v) + !v + (v && picked);
  int list[8] = {0};
  vstore4(mixed, b & 1, list);
  return list[1] + 40 * vload2(1, list).y + 1600 * mixed.z + any(v < -2) + 2 * all(v < 5);
}

int case_narrow_types(int a, int b) {
  char c = a * 40;
  uchar u = b * 50;
  ushort w = -a;
  bool flag = a & 6;
  c += 100;
  u >>= 1;
  uchar2 pair = ((uchar2)(u, 200) + (uchar2)(c)) << (uchar2)(9);
  return c + u * 3 + w + flag + pair.x - pair.y + as_char(u) + convert_uchar_sat(a * 90) +
         add_sat(u, (uchar)200) + clz(u) + rotate(c, (char)3) + mul_hi(c, c) + abs(c) +
         popcount(c) + hadd(c, (char)b) + convert_uint_sat(a) + convert_int_sat((uint)b) / 4;
}

int case_wide_integers(int a, int b) {
  long wide = (long)a * 3000000000L + b;
  ulong mixed = (ulong)wide * 0x9E3779B97F4A7C15UL;
  return (int)(mixed >> 40) + (int)(wide / 7 % 1000) + (b != 0 ? a / b + a % b : 0) + (a >> 1) +
         abs_diff(a, b) + clamp(a, -2, 3) + mad24(a, b, 5) + (int)max(wide, 5L) % 9 +
         bitselect(a, b, 12) + popcount(b);
}

int case_floats(int a, int b) {
  float p = a * 0.25f, q = b * 1.5f, whole;
  float3 v = (float3)(p, q, 2);
  float sum = dot(v, cross(v.yzx, (float3)(1, 2, 4))) + step(p, q) + mix(p, q, 0.5f) +
              fract(p, &whole) + clamp(q, -2.0f, 3.0f) + p / 8 + sign(q) + fabs(p) +
              smoothstep(-2.0f, 2.0f, p) + (p * p * p);
  return (int)((sum + whole) * 8192) + convert_int_rte(q) + convert_int_rtn(p) + signbit(p) +
         isgreater(p, q) + isnan(as_float(a)) + isnormal(p) + (int)round(q) +
         (int)rint(length((float2)(3 * a, 4 * a)) + pown(p * 4, 3));
}
