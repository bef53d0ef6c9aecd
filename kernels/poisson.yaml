# Poisson's equation, -laplacian(u) = source, by red-black over-relaxation until it has converged
#
# The grid is one unit wide, and u keeps its starting values on the edges.
shape: { x: 257, y: 257 }
steps: 10000
params:
  h: 1.0 / (nx - 1)
  omega: '2 / (1 + sin(M_PI / (max(nx, ny) - 1)))' # the best for a square
  tolerance: 1e-5
functions: |
  #define RELAX u += 0.25 * omega * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u + h * h * source)

  real charge(int x, int y, real cx, real cy) {
    return 100 * exp(-200 * (pown(x * h - cx, 2) + pown(y * h - cy, 2)));
  }
fields:
  u: { boundary: fixed }
  source: { init: 'charge(x, y, 0.35, 0.4) - charge(x, y, 0.65, 0.6)' }
update:
  - if (((x + y) & 1) == 0) RELAX;
  - if (((x + y) & 1) == 1) RELAX;
monitors:
  change: { max: fabs(u - old(u)) }
  largest: { max: fabs(u) }
until: change <= tolerance * largest
every: 20
