# Sobel edge strength of a volume or a picture: the length of its smoothed gradient
rank: any
functions: |
  // 1 2 1 across both of the other axes
  #define SMOOTH(at, i) (at(i, -1) + at(i, 1) + 2 * at(i, 0))
  #define SLOPE(at) (SMOOTH(at, -1) + SMOOTH(at, 1) + 2 * SMOOTH(at, 0))

  real alongX(int i, int j) { return u(1,i,j) - u(-1,i,j); }
  real alongY(int i, int j) { return u(i,1,j) - u(i,-1,j); }
  real alongZ(int i, int j) { return u(i,j,1) - u(i,j,-1); }
fields:
  u: { input: required, boundary: reflect }
update: |
  u = length((real3)(SLOPE(alongX), SLOPE(alongY), SLOPE(alongZ)));
  // Along an axis that is not there, 1 2 1 has only counted each cell four times.
  u *= (ny > 1 ? 1 : 0.25) * (nz > 1 ? 1 : 0.25);
