# Non-local means: averages the cells of a volume or a picture whose surroundings look alike
#
# Each step slides a copy to the next offset of the search, and takes in its cells (Darbon and
# others, 2008). NaN marks a missing cell. It is left out, as is all beyond the grid, and stays missing.
rank: any
steps: (2 * rx + 1) * (2 * ry + 1) * (2 * rz + 1)
params:
  h: 10 # patches that differ by much more than this count for little
  noise: 0 # its standard deviation, if that is known
  radius: { type: length, value: 3 } # of the search
  patch: { type: length, value: 1 } # the radius of the surroundings
  rx: { type: i32, value: round(radius.x) }
  ry: { type: i32, value: round(radius.y) * (ny > 1) }
  rz: { type: i32, value: round(radius.z) * (nz > 1) }
functions: |
  #define MISSING MAXFLOAT
fields:
  u: { input: required }
  seen: { init: 'isnan(u) ? MISSING : u' }
  other: { init: seen, boundary: wrap }
  square: { boundary: -1 } # of the difference between the two; negative where there is none
  total: { init: 1 } # of the weights so far
update:
  - |
    int i = t % (2 * rx + 1), j = t / (2 * rx + 1) % (2 * ry + 1), k = t / ((2 * rx + 1) * (2 * ry + 1));
    other = i > 0 ? other(1,0,0) : j > 0 ? other(-2 * rx, 1, 0)
          : k > 0 ? other(-2 * rx, -2 * ry, 1) : other(-rx, -ry, -rz);
    bool isInside = x >= rx - i && x - nx < rx - i && y >= ry - j && y - ny < ry - j
                 && k <= 2 * rz && z >= rz - k && z - nz < rz - k;
    bool counts = isInside && (i != rx || j != ry || k != rz) && seen != MISSING && other != MISSING;
    square = counts ? (other - seen) * (other - seen) : -1;
  - |
    int3 r = convert_int3(round(patch)) * (int3)(1, ny > 1, nz > 1);
    real sum = 0, count = 0;
    for (int k = -r.z; k <= r.z; k++)
      for (int j = -r.y; j <= r.y; j++)
        for (int i = -r.x; i <= r.x; i++) {
          sum += square(i,j,k) < 0 ? 0 : square(i,j,k);
          count += square(i,j,k) < 0 ? 0.0 : 1.0;
        }
    if (square < 0) return;
    real weight = exp(fmax(sum / count - 2 * noise * noise, 0.0) * (-1 / (h * h)));
    total += weight;
    u += weight / total * (other - u);
