# Gaussian blur of a volume or a picture, one axis after another
#
# NaN marks a missing cell. It is left out, and stays missing.
rank: any
params:
  sigma: { type: length, value: 2 }
  truncate: 4 # how many sigmas the blur reaches
functions: |
  real bell(int k, real width) { return k == 0 ? 1 : exp(-0.5 * k * k / (width * width)); }

  // Along the axis whose unit vector is (i, j, l). The host works out the weights.
  #define BLUR(name, at) \
    real name(real width, int i, int j, int l) { \
      int radius = (int)(truncate * width + 0.5); \
      real total = 1; \
      for (int k = 1; k <= radius; k++) total += 2 * bell(k, width); \
      real sum = 1 / total * at(0, 0, 0); \
      for (int k = 1; k <= radius; k++) \
        sum += bell(k, width) / total * (at(-k * i, -k * j, -k * l) + at(k * i, k * j, k * l)); \
      return sum; \
    }

  real valueAt(int i, int j, int k) { return u(i,j,k); }
  real valueOrZero(int i, int j, int k) { real v = u(i,j,k); return u_masked && isnan(v) ? 0 : v; }
  real presentAt(int i, int j, int k) { return isnan(u(i,j,k)) ? 0 : 1; }
  real shareAt(int i, int j, int k) { return fabs(share(i,j,k)); }
  BLUR(blur, valueAt)
  BLUR(blurValues, valueOrZero)
  BLUR(blurPresence, presentAt)
  BLUR(blurShare, shareAt)

  // So that rounding leaves no mark where no cell is missing.
  real snapped(real part) { return part > 0.999999 ? 1 : part; }
  real finished(real sum, real part) { return signbit(part) ? NAN : sum / part; }
fields:
  u: { input: required, boundary: reflect }
  share: { boundary: reflect } # of the blur that has met no missing cell; negative in one
update:
  - |
    if (u_masked) share = copysign(snapped(blurPresence(sigma.x, 1, 0, 0)), isnan(u) ? -1.0 : 1.0);
    u = blurValues(sigma.x, 1, 0, 0);
    if (u_masked && ny == 1 && nz == 1) u = finished(u, share);
  - |
    if (ny == 1) return;
    u = blur(sigma.y, 0, 1, 0);
    if (!u_masked) return;
    real part = copysign(snapped(blurShare(sigma.y, 0, 1, 0)), share);
    if (nz > 1) share = part;
    else u = finished(u, part);
  - |
    if (nz == 1) return;
    u = blur(sigma.z, 0, 0, 1);
    if (u_masked) u = finished(u, copysign(snapped(blurShare(sigma.z, 0, 0, 1)), share));
