# Non-local means: averages the cells of a volume or a picture whose surroundings look alike
#
# NaN marks a missing cell. It is left out, and stays missing.
rank: any
params:
  h: 10 # patches that differ by much more than this count for little
  noise: 0 # its standard deviation, if that is known
  radius: { type: length, value: 3 } # of the search
  patch: { type: length, value: 1 } # the radius of the surroundings
functions: |
  int3 cellsIn(real3 reach) { return convert_int3(round(reach)) * (int3)(1, ny > 1, nz > 1); }

  // The mean square of the difference between the patch here and that at (a, b, c).
  real unlikeness(int a, int b, int c) {
    int3 r = cellsIn(patch);
    real sum = 0, count = 0;
    for (int k = -r.z; k <= r.z; k++)
      for (int j = -r.y; j <= r.y; j++)
        for (int i = -r.x; i <= r.x; i++) {
          real difference = u(a + i, b + j, c + k) - u(i,j,k);
          if (u_masked && isnan(difference)) continue;
          sum += difference * difference;
          count += 1;
        }
    return sum / count;
  }
fields:
  u: { input: required, boundary: reflect }
update: |
  int3 r = cellsIn(radius);
  real sum = 0, total = 0;
  for (int k = -r.z; k <= r.z; k++)
    for (int j = -r.y; j <= r.y; j++)
      for (int i = -r.x; i <= r.x; i++) {
        real difference = u(i,j,k) - u;
        if (u_masked && isnan(difference)) continue;
        real weight = exp(fmax(unlikeness(i, j, k) - 2 * noise * noise, 0.0) * (-1 / (h * h)));
        sum += weight * difference;
        total += weight;
      }
  u += sum / total;
