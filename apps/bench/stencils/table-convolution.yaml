shape: [32, 32, 32]
tables: { psf: psf.npy }
fields:
  u: { init: random(0), boundary: reflect }
update: |
  real sum = 0;
  for (int k = -7; k <= 7; k++)
    for (int j = -7; j <= 7; j++)
      for (int i = -7; i <= 7; i++) sum += psf[k + 7][j + 7][i + 7] * u(i, j, k);
  u = sum;
