#include "record.h"

typedef struct { char tag; short count; float3 place; long total; uchar tail[3]; } Mixed;
typedef struct __attribute__((packed)) { char first; int second; short third; } Packed;
typedef struct { uchar red, green, blue; } Color;
typedef union { float number; uint bits; uchar bytes[4]; } Pun;
typedef struct { global const int *data; int length; } Span;

Mixed bumped(Mixed value, int by) { value.count += by; value.tail[1] = by; value.total *= by; return value; }

CHECK(records) {
  BEGIN;
  Mixed first = {in[id], in[id + 1], (float3)(1, 2, id), in[id + 2], {7}}, both[2] = {[1] = first};
  both[0] = bumped(first, id);
  Mixed chosen = id & 1 ? both[0] : both[1];
  PUT(chosen.tag); PUT(chosen.count); PUT_FLOAT(chosen.place.z); PUT_LONG(chosen.total);
  PUT(chosen.tail[1]); PUT(bumped(first, 2).count); PUT(first.count); PUT(sizeof(Mixed));
  Packed tight = ((global const Packed *)in)[id];
  PUT(tight.first); PUT(tight.second); PUT(tight.third);
  global Packed *packed = (global Packed *)(out + 256 * id + 200);
  packed[1] = tight; packed[2].second = -id;
  global Color *colors = (global Color *)(out + 256 * id + 220);
  colors[1] = (Color){id, 2, 3}; colors[2] = colors[1]; colors[2].green++;
  Pun pun = {.number = id + 0.5f};
  pun.bytes[id & 1] = 9; PUT(pun.bits); PUT(pun.bytes[3]);
  for (int round = 0; round < 2; round++) { int fresh[3] = {1}; fresh[2] += 5; PUT(fresh[2]); }
}

typedef struct { float x, y; } Point;
typedef struct { Point from; float3 along; struct { int8 ids; uchar4 loop; }; long2 stamps; } Ray;
constant Point corners[] = {{1, 2}, {3, 4}};

Point flipped(Point point) { return (Point){point.y, point.x}; }
void stretch(Ray *ray) { ray->along *= 2; }

CHECK(plainStructs) {
  BEGIN;
  int count = id;
  Ray ray = {.from = flipped(corners[id & 1]), .ids = (int8)(count++), .stamps = in[id]}, pointed;
  ray.from = flipped(ray.from); ray.along.zx = (float2)(id, 3); ray.ids.s5 += 2; ray.ids[id & 7]--;
  ray.loop.y = 300 + id; ray.stamps.y <<= 20; pointed = ray; stretch(&pointed);
  Ray Point = id & 2 ? ray : pointed;
  PUT_FLOAT(Point.along.z); PUT_FLOAT(flipped(Point.from).x); PUT4(Point.ids.hi); PUT4(Point.loop);
  global Ray *rays = (global Ray *)(out + 256 * id + 64);
  rays[0] = ((global const Ray *)in)[id & 3]; ray = rays[0]; PUT_LONG(ray.stamps.y); PUT4(ray.loop);
  rays[1].from = flipped(Point.from); PUT_LONG(pointed.stamps.y);
}

void swap(int *left, int *right) { int kept = *left; *left = *right; *right = kept; }
int sum(const int *values, int count) { int total = 0; while (count--) total += *values++; return total; }
global const int *larger(global const int *left, global const int *right) { return *left > *right ? left : right; }
int last(Span span) { return span.data[span.length - 1]; }
void advance(global const int **cursor) { *cursor += 3; }
int orDefault(const int *value) { return value ? *value : -1; }

constant int primes[] = {2, 3, 5, 7}, squares[] = {1, 4, 9, 16};
constant int *constant tables[] = {primes, squares + 1};
constant struct { char name[4]; short2 pair; } entries[] = {{"ab", (short2)(1, -2)}, {"xyz", (short2)(3, 4)}};

CHECK(pointers) {
  BEGIN;
  int a = in[id], b = id, grid[3][4] = {{1, 2}, {3}, {id}};
  swap(&a, &b); swap(&a, &grid[id % 3][1]); PUT(a); PUT(b); PUT(sum(grid[0], 4));
  int *either = id & 1 ? &a : grid[2];
  *either += 10; PUT(a); PUT(grid[2][0]); PUT(either == &a); PUT(orDefault(0)); PUT(orDefault(id & 2 ? either : 0));
  PUT(larger(in + id, in + 70) - in); PUT(*larger(in + id, out + 256 * id));
  Span span = {in + id, 4};
  advance(&span.data); PUT(last(span));
  global const int *cursor = in; advance(&cursor); PUT(cursor - in);
  for (int *back = &grid[1][3]; back >= grid[1]; back--) PUT(*back);
  int (*rows)[4] = grid; PUT(rows[2][0]); PUT(&grid[2] - rows);
  PUT(*(global const int *)((uintptr_t)in + 4 * id)); PUT(((uintptr_t)(in + 1)) & 15);
  PUT(((global const char *)in)[id]); PUT(((global const ushort *)in + 3)[id]);
  PUT4(vload4(id, (global const uchar *)in + 1));
  PUT(tables[id & 1][2]); PUT((id & 1 ? primes : squares)[id & 3]);
  PUT(entries[id & 1].name[2]); PUT(entries[id & 1].pair.y); PUT("text"[id % 5]);
  uchar bytes[5] = "abcd"; bytes[id & 3] += 200; PUT(bytes[1]);
}

CHECK(neighbouringBytes) {
  local uchar shared[16];
  local short2 pairs[16];
  int id = get_global_id(0), lane = get_local_id(0);
  shared[lane] = in[id]; pairs[lane].y = in[id]; pairs[15 - lane].x = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global uchar *)out)[id] = shared[15 - lane];
  ((global short *)out)[100 + id] = pairs[lane].x - pairs[lane].y;
  vstore3((char3)(id, -id, 3), id, (global char *)out + 1001);
}

CHECK(pingPong) {
  BEGIN;
  local int first[16], second[16];
  local int *from = first, *to = second;
  int lane = get_local_id(0);
  from[lane] = in[id] >> 8;
  for (int reach = 1; reach < get_local_size(0); reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[lane] = from[lane] + (lane >= reach ? from[lane - reach] : 0);
    local int *kept = from; from = to; to = kept;
  }
  PUT(from[lane]);
}

CHECK(groupCopies) {
  local int tile[40];
  size_t group = get_group_id(0);
  event_t copy = async_work_group_strided_copy(tile, in + group, 40, 3, 0);
  wait_group_events(1, &copy);
  copy = async_work_group_copy(out + 100 * group, tile + 1, 39, 0);
  wait_group_events(1, &copy);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

CHECK(atomics) {
  int id = get_global_id(0);
  local int lowest;
  local long total;
  if (get_local_id(0) == 0) { lowest = INT_MAX; total = 0; }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&lowest, in[id]); atom_add(&total, in[id] * 5L);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(out, lowest); atomic_min(out + 1, in[id]); atomic_max((global uint *)out + 2, in[id]);
  atomic_xor(out + 3, in[id]); atomic_dec(out + 4); out[100 + atomic_inc(out + 5)] = 1;
  atomic_xchg((global float *)out + 6, 2.5f);
  int seen;
  do seen = ((volatile global int *)out)[7]; while (atomic_cmpxchg(out + 7, seen, seen + id) != seen);
  global long *longs = (global long *)(out + 8);
  atom_add(longs, total); atom_min(longs + 1, in[id] * 3L); out[200 + atom_inc(longs + 2)] = 1;
}

#define TIGHT 1
#pragma pack(push, TIGHT)
typedef struct { char tag; int value; } Tight;
#pragma pack(push)
#pragma pack(2)
typedef struct { char tag; long value; struct { char a; int b __attribute__((aligned(8))); } inner; } Even;
#pragma pack(pop)
typedef union { int value; char bytes[5]; } TightAgain;
_Pragma("pack()")
typedef struct { char tag; int value; Tight tight; } Loose;
#pragma pack(pop)

CHECK(packPragma) {
  BEGIN;
  PUT(sizeof(Tight)); PUT(sizeof(Even)); PUT(sizeof(TightAgain)); PUT(sizeof(Loose));
  PUT(((global const Tight *)in)[id].value); PUT_LONG(((global const Even *)in)[id].value);
  if (__builtin_expect(id > 3, 1)) PUT(((global const Even *)in)[id].inner.b);
}

extern constant int cubes[], count, unused;
constant int *constant second = &cubes[1];
int cube_at(int index) { return cubes[index % count]; }
constant int cubes[] = {1, 8, 27}, count = sizeof cubes / sizeof *cubes;

CHECK(externConstants) {
  BEGIN;
  extern constant int later;
  PUT(cube_at(id)); PUT(*second); PUT(later);
}

constant int later = 11;
