#include "record.h"

int tick(int *clock) { return ++*clock; }
int sign3(int value) { if (value < 0) return -1; else if (value > 0) return 1; else return 0; }
int firstSet(uint bits) { for (int bit = 0;; bit++) if (bit == 32 || bits >> bit & 1) return bit; }

CHECK(effects) {
  BEGIN;
  int clock = 0, i = id, cells[4] = {0};
  PUT(id & 1 && tick(&clock)); PUT(id & 2 || tick(&clock)); PUT(id & 4 ? tick(&clock) : clock--);
  PUT((tick(&clock), clock * 2)); cells[i++ & 3] += 5; cells[++i & 3]--; PUT(i); PUT4(vload4(0, cells));
  int a, b; a = b = i *= 2; PUT(a + b);
  id & 8 ? (void)tick(&clock) : (void)0; PUT(clock);
  while (tick(&clock) < 9) { if (clock & 1) continue; PUT(clock); }
  do { if (clock == 11) continue; PUT(clock); } while (tick(&clock) < 13);
  for (a = 0, b = 5; a < b; a++, b--) PUT(a * b);
  PUT(sign3(id - 7)); PUT(firstSet(in[id] << id));
}

CHECK(switches) {
  BEGIN;
  for (int round = 0; round < 3; round++) {
    switch ((id + round) % 7) {
      case 0: PUT(1);
      case 1: case 2: PUT(2); if (id & 8) break;
      default: PUT(3); continue;
      case 4:; int kept = id; PUT(kept);
      case 5: kept = 6; PUT(kept);
    }
    switch ((ulong)id << 31) { case 0: PUT(7); break; case 1ul << 32: case 3ul << 31: PUT(8); break; }
    switch ((uint)-id) { case 0xffffffffu: PUT(9); break; default: break; }
  }
  int count = id + 1, rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { PUT(0);
    case 3: PUT(3);
    case 2: PUT(2);
    case 1: PUT(1); } while (--rounds > 0);
  }
}

CHECK(gotos) {
  BEGIN;
  local int shared[16];
  int left = id % 5;
again:
  PUT(left);
  if (left-- > 0) goto again;
  shared[get_local_id(0)] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(shared[15 - get_local_id(0)]);
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++) {
      if (row * column == id) goto found;
      if (column > row) break;
    }
  PUT(-1);
found:
  if (id & 1) { PUT(1); if (id & 2) goto other; } else { other: PUT(2); }
}

CHECK(unrolled) {
  BEGIN;
  int window[3] = {1, 2, 3};
#pragma unroll
  for (int phase = 0; phase < 3; phase++) {
    int taken = window[(phase + 1) % 3];
#pragma unroll
    for (uint bit = 1 << phase; bit > 0; bit >>= 1) PUT(taken * bit);
    if (phase == id) break;
    window[phase] = taken + id;
  }
  PUT(window[1]);
}

#define LINK(n) if (id == (n)) PUT(n); else
#define EIGHT_LINKS(n) LINK(n) LINK(n + 1) LINK(n + 2) LINK(n + 3) LINK(n + 4) LINK(n + 5) LINK(n + 6) LINK(1)

CHECK(chains) {
  BEGIN;
  EIGHT_LINKS(1) EIGHT_LINKS(8) EIGHT_LINKS(15) EIGHT_LINKS(22) EIGHT_LINKS(29) EIGHT_LINKS(36) PUT(-1);
  PUT(id < 9 ? in[0] : id < 20 ? in[id] : id & 1 ? sign3(id) : 4);
}

int depth(uint axis) { return get_global_id(axis) + get_local_size(axis) + get_num_groups(axis); }

CHECK(names) {
  BEGIN;
  int loop = 1, var = 2, fn = 3, __f32 = 4, launch = 5, global_id = 6, _ = 7, vec4f = 8, target = 9;
  loop += id; var += id; fn += id; __f32 += id; launch += id; global_id += id; _ += id; vec4f += id;
  { int loop = var * 2; PUT(loop); }
  PUT(loop + var + fn + __f32 + launch + global_id + _ + vec4f + target); PUT(depth(id % 3));
}
