# Gaussian blur of a volume or a picture, one axis after another
rank: any
params:
  sigma: 2 # cells
  radius: { type: i32, value: (int)(4 * sigma + 0.5) }
functions: |
  real weight(int k) { return k == 0 ? 1 : exp(-0.5 * k * k / (sigma * sigma)); }

  // Along the axis whose unit vector is (i, j, l). The weights fold to constants.
  real blur(int i, int j, int l) {
    real total = 1;
    for (int k = 1; k <= radius; k++) total += 2 * weight(k);
    real sum = 1 / total * u(0,0,0);
    for (int k = 1; k <= radius; k++)
      sum += weight(k) / total * (u(-k * i, -k * j, -k * l) + u(k * i, k * j, k * l));
    return sum;
  }
fields:
  u: { input: required, boundary: reflect }
update:
  - u = blur(1, 0, 0);
  - if (ny > 1) u = blur(0, 1, 0);
  - if (nz > 1) u = blur(0, 0, 1);
