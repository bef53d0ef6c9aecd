# Convolution of a volume or a picture with the kernel in --in psf=FILE
#
# NaN marks a missing cell. It stays missing, and counts as the weighted mean of the others.
# Where the kernel has negative weights, it counts as the cell in the middle.
rank: any
tables:
  psf: { rank: 3 } # it has no file, so a run must give one
functions: |
  #define WIDTH (int)(sizeof psf[0][0] / sizeof psf[0][0][0])
  #define HEIGHT (int)(sizeof psf[0] / sizeof psf[0][0])
  #define DEPTH (int)(sizeof psf / sizeof psf[0])
  #define FOR_PSF \
    for (int k = 0; k < DEPTH; k++) \
      for (int j = 0; j < HEIGHT; j++) \
        for (int i = 0; i < WIDTH; i++)
fields:
  u: { input: required, boundary: reflect }
update: |
  real sum = 0, lost = 0, total = 0, least = 0;
  FOR_PSF {
    real weight = psf[k][j][i], v = u(WIDTH / 2 - i, HEIGHT / 2 - j, DEPTH / 2 - k);
    bool isMissing = u_masked && isnan(v);
    sum += weight * (isMissing ? 0 : v);
    lost += isMissing ? weight : 0;
    total += weight;
    least = fmin(least, weight);
  }
  bool hasMean = least == 0 && total - lost > 1e-5 * total;
  if (!u_masked) u = sum;
  else if (!isnan(u)) u = lost == 0 ? sum : sum + lost * (hasMean ? sum / (total - lost) : u);
