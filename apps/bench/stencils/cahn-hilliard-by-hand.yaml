# Classic Runge-Kutta spelled out: each slope takes a stage for the potential and one for its Laplacian.
shape: [64, 64]
steps: 2000
params: { dt: 0.02, kappa: 1 }
functions: |
  #define LAPLACE(f) (f(1, 0) + f(-1, 0) + f(0, 1) + f(0, -1) - 4 * f(0, 0))
  #define POTENTIAL(f) (f * f * f - f - kappa * LAPLACE(f))
fields:
  c: { init: 0.1 * random_normal(0), boundary: wrap }
  trial: { boundary: wrap }
  mu: { boundary: wrap }
  sum: {}
update:
  - mu = POTENTIAL(c);
  - real k = LAPLACE(mu); sum = k; trial = c + 0.5 * dt * k;
  - mu = POTENTIAL(trial);
  - real k = LAPLACE(mu); sum += 2 * k; trial = c + 0.5 * dt * k;
  - mu = POTENTIAL(trial);
  - real k = LAPLACE(mu); sum += 2 * k; trial = c + dt * k;
  - mu = POTENTIAL(trial);
  - c += dt / 6 * (sum + LAPLACE(mu));
