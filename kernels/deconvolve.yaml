# Richardson-Lucy deconvolution of a volume or a picture, blurred by --in psf=FILE
#
# Each step sharpens it further, and raises its noise. Values must not be negative.
# NaN marks a missing cell. It is left out, and stays missing.
rank: any
steps: 50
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
  u: { input: required }
  seen: { init: u }
  estimate: { init: 0.5, boundary: 0 }
  ratio: { boundary: 0 }
update:
  - |
    real blurred = 0, total = 0;
    FOR_PSF {
      blurred += psf[k][j][i] * estimate((WIDTH - 1) / 2 - i, (HEIGHT - 1) / 2 - j, (DEPTH - 1) / 2 - k);
      total += psf[k][j][i];
    }
    // A missing cell agrees with any estimate.
    ratio = u_masked && isnan(seen) ? 1 / total : seen / (blurred + 1e-12);
  - |
    real gain = 0;
    FOR_PSF gain += psf[k][j][i] * ratio(i - WIDTH / 2, j - HEIGHT / 2, k - DEPTH / 2);
    estimate *= gain;
    u = u_masked && isnan(seen) ? seen : estimate;
