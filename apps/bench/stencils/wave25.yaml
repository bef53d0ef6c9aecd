# 25-point wave, two fields
shape: { x: 768, y: 768, z: 768 }
fields:
  u: { init: random(0), boundary: fixed }
  before: { init: u }
functions: constant real weight[5] = { -8.5417, 1.6, -0.2, 0.0254, -0.0018 };
update: |
  real laplacian = weight[0] * u;
  for (int k = 1; k <= 4; k++)
    laplacian += weight[k] * (u(-k,0,0) + u(k,0,0) + u(0,-k,0) + u(0,k,0) + u(0,0,-k) + u(0,0,k));
  u = 2 * u - before + 0.05 * laplacian;
  before = u(0,0,0);
