# Median of a box around each cell of a volume or a picture
#
# NaN marks a missing cell. It is left out, and stays missing.
# An even number of cells has the mean of its middle two.
rank: any
params:
  radius: { type: length, value: 1 }
functions: |
  #define MOST_SORTED 125
  #define FOR_BOX(r) \
    for (int k = -r.z; k <= r.z; k++) \
      for (int j = -r.y; j <= r.y; j++) \
        for (int i = -r.x; i <= r.x; i++)

  // Batcher's merge exchange sort has no branches, and only what leads to the middle is computed.
  u_type bySorting(int3 r) {
    u_type a[MOST_SORTED];
    int count = 0;
    // Missing cells go to the two ends in turn, and so leave the middle where it is.
    bool isOdd = false;
    FOR_BOX(r) {
      u_type v = u(i,j,k);
      a[count] = v;
      if (v != v) {
        a[count] = isOdd ? INFINITY : -INFINITY;
        isOdd = !isOdd;
      }
      count++;
    }
    int top = 1;
    while (2 * top < count) top *= 2;
    for (int p = top; p > 0; p /= 2)
      for (int q = top, d = p, side = 0; d > 0; d = q - p, q /= 2, side = p)
        for (int i = 0; i + d < count; i++) {
          if ((i & p) != side) continue;
          u_type low = a[i], high = a[i + d];
          a[i] = low < high ? low : high;
          a[i + d] = low < high ? high : low;
        }
    if (isOdd) return a[count / 2] / 2 + a[count / 2 + 1] / 2;
    return a[count / 2];
  }

  // Torben's method halves a range of values until only the middle ones are left.
  u_type byCounting(int3 r) {
    u_type low = u(0,0,0), high = low;
    uint count = 0;
    FOR_BOX(r) {
      u_type v = u(i,j,k);
      low = min(low, v);
      high = max(high, v);
      count += v == v;
    }
    while (low < high) {
      u_type guess = low / 2 + high / 2, below = low, above = high;
      if (!(guess >= low && guess < high)) guess = low;
      uint lower = 0;
      FOR_BOX(r) {
        u_type v = u(i,j,k);
        lower += v <= guess;
        below = v <= guess ? max(below, v) : below;
        above = v > guess ? min(above, v) : above;
      }
      if (2 * lower == count) low = high = below / 2 + above / 2;
      else if (2 * lower > count) high = below;
      else low = above;
    }
    return low;
  }
fields:
  u: { type: input, input: required, boundary: reflect }
update: |
  int3 r = convert_int3(round(radius)) * (int3)(1, ny > 1, nz > 1);
  if (u == u) u = (2 * r.x + 1) * (2 * r.y + 1) * (2 * r.z + 1) <= MOST_SORTED ? bySorting(r) : byCounting(r);
