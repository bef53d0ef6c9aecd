# Bilateral filter: blurs a volume or a picture only among cells of like value
#
# NaN marks a missing cell. It is left out, and stays missing.
rank: any
params:
  sigma: { type: length, value: 1 }
  kappa: 10 # differences much larger than this count as edges
  radius: { type: length, value: ceil(2 * sigma) }
functions: |
  real squared(int k, real width) { return k == 0 ? 0 : k * k / (width * width); }
fields:
  u: { input: required, boundary: reflect }
update: |
  int3 r = convert_int3(round(radius)) * (int3)(1, ny > 1, nz > 1);
  real sum = 0, total = 0;
  for (int k = -r.z; k <= r.z; k++)
    for (int j = -r.y; j <= r.y; j++)
      for (int i = -r.x; i <= r.x; i++) {
        real difference = u(i,j,k) - u;
        // fmin turns NaN into an edge that nothing crosses.
        if (u_masked) difference = fmin(difference, 100 * fabs(kappa));
        real weight = exp(-0.5 * (squared(i, sigma.x) + squared(j, sigma.y) + squared(k, sigma.z)))
                    * exp(difference * difference * (-0.5 / (kappa * kappa)));
        sum += weight * difference;
        total += weight;
      }
  u += sum / total;
