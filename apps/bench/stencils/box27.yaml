# 27-point box
shape: { x: 768, y: 768, z: 768 }
fields:
  u: { init: random(0), boundary: fixed }
functions: constant real weight[4] = { 0.088, 0.064, 0.034, 0.015 };
update: |
  real sum = 0;
  for (int k = -1; k <= 1; k++)
    for (int j = -1; j <= 1; j++)
      for (int i = -1; i <= 1; i++) sum += weight[i * i + j * j + k * k] * u(i, j, k);
  u = sum;
