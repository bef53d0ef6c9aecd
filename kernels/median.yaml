# Median of each 3x3x3 neighbourhood of a volume, or each 3x3 of a picture
#
# A missing cell (NaN) makes its neighbourhood missing.
rank: any
functions: |
  void order(u_type *low, u_type *high) {
    u_type a = *low, b = *high;
    *low = a < b ? a : b;
    *high = b < a ? a : b;
  }
fields:
  u: { type: input, input: required, boundary: reflect }
update: |
  int count = nz > 1 ? 27 : 9;
  u_type a[27];
  for (int i = 0; i < count; i++) a[i] = u(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
  u_type missing = 0;
  for (int i = 0; i < count; i++) if (a[i] != a[i]) missing = a[i];
  // Among more than half of the values, neither the least nor the greatest is the median. So move
  // those two to the front of a window, drop them, and take in one more value.
  for (int first = 0, last = count / 2 + 1; last < count; first += 2, last++) {
    for (int i = first; i < last; i += 2) order(&a[i], &a[i + 1]);
    for (int i = first + 2; i <= last; i += 2) order(&a[first], &a[i]);
    for (int i = first + 3; i <= last; i += 2) order(&a[i], &a[first + 1]);
    if ((last - first) % 2 == 0) order(&a[last], &a[first + 1]);
  }
  u = missing != missing ? missing : a[count - 1];
