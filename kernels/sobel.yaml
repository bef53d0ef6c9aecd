# Sobel edge strength of a volume or a picture: the length of its smoothed gradient
#
# NaN marks a missing cell. It stays missing, and adds no slope to its neighbours.
rank: any
functions: |
  // 1 2 1 across both of the other axes
  #define SMOOTH(at, i) (at(i, -1) + at(i, 1) + 2 * at(i, 0))
  #define SLOPE(at) (SMOOTH(at, -1) + SMOOTH(at, 1) + 2 * SMOOTH(at, 0))

  real cell(int i, int j, int k) { real v = u(i,j,k); return u_masked && isnan(v) ? u(0,0,0) : v; }
  real alongX(int i, int j) { return cell(1,i,j) - cell(-1,i,j); }
  real alongY(int i, int j) { return cell(i,1,j) - cell(i,-1,j); }
  real alongZ(int i, int j) { return cell(i,j,1) - cell(i,j,-1); }
fields:
  u: { input: required, boundary: reflect }
update: |
  if (u_masked && isnan(u)) return;
  u = length((real3)(SLOPE(alongX), SLOPE(alongY), SLOPE(alongZ)));
  // Along an axis that is not there, 1 2 1 has only counted each cell four times.
  u *= (ny > 1 ? 1 : 0.25) * (nz > 1 ? 1 : 0.25);
