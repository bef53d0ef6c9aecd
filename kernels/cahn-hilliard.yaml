# Cahn-Hilliard: a mixture separates into two phases, which then coarsen
#
# c is -1 in one phase and 1 in the other. The engine chooses each time step.
shape: { x: 192, y: 192 }
time: { end: duration }
params:
  duration: 200
  mixture: 0 # the mean of c: 0 gives bands, and 0.4 droplets
  kappa: 1 # the square of an interface's width
functions: |
  real energyDensity(real share) {
    real2 slope = (real2)(ddx_forward(share), ddy_forward(share));
    return 0.25 * pown(share * share - 1, 2) + 0.5 * kappa * dot(slope, slope);
  }
fields:
  c: { init: mixture + 0.1 * random_normal(0), boundary: wrap }
update:
  - evolve: { c: laplace(c * c * c - c - kappa * laplace(c)) }
monitors:
  mean: { sum: c / ((real)nx * ny) }
  energy: { sum: energyDensity(c) * (dx * dy) }
