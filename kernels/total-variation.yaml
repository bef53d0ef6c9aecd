# Total-variation denoising of a volume or a picture, by Chambolle's projection
#
# NaN marks a missing cell. It stays missing, and nothing flows to or from it.
rank: any
steps: 100
params:
  weight: 10 # in the unit of the values; more gives a flatter result
  tau: 0.5 / (1 + (ny > 1) + (nz > 1))
functions: |
  real rise(int i, int j, int k) {
    real difference = u(i,j,k) - u(0,0,0);
    return u_masked && isnan(difference) ? 0 : difference;
  }
fields:
  u: { input: required, boundary: nearest }
  seen: { init: u }
  p: { components: 3, boundary: 0 } # the flux across the upper faces
update:
  - |
    real3 slope = (real3)(rise(1, 0, 0), ny > 1 ? rise(0, 1, 0) : 0, nz > 1 ? rise(0, 0, 1) : 0);
    real shrink = 1 / (1 + tau / weight * length(slope));
    p[0] = (p[0] - tau * slope.x) * shrink;
    if (ny > 1) p[1] = (p[1] - tau * slope.y) * shrink;
    if (nz > 1) p[2] = (p[2] - tau * slope.z) * shrink;
  - |
    u = seen + (p[0](-1,0,0) - p[0]);
    if (ny > 1) u += p[1](0,-1,0) - p[1];
    if (nz > 1) u += p[2](0,0,-1) - p[2];
