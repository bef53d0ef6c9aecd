# Flow in a lid-driven cavity, by projection on a staggered grid, until it is steady
#
# The cavity is one unit wide. u lies on each cell's high x face, v on its high y face, p inside.
shape: { x: 64, y: 64 }
steps: 20000
params:
  reynolds: 100
  lid: 1
  h: 1.0 / nx
  viscosity: lid / reynolds
  dt: '0.8 * fmin(0.25 * h * h / viscosity, fmin(h / lid, 2 * viscosity / (lid * lid)))'
  omega: 1.5 # over-relaxation of the pressure
functions: |
  #define LAPLACIAN(f) (f(-1,0) + f(1,0) + f(0,-1) + f(0,1) - 4 * f)

  // The flux of momentum between two cells
  real flux(real a, real b, real carrierA, real carrierB) {
    return 0.25 * (a + b) * (carrierA + carrierB);
  }
fields:
  u: { boundary: { x-: 0, x+: fixed, y-: odd, y+: { odd: lid } } }
  v: { boundary: { x: odd, y-: 0, y+: fixed } }
  p: { boundary: nearest } # times dt / h
  divergence: {} # times h
update:
  - |
    real outflowU = flux(u, u(1,0), u, u(1,0)) - flux(u(-1,0), u, u(-1,0), u)
                  + flux(u, u(0,1), v, v(1,0)) - flux(u(0,-1), u, v(0,-1), v(1,-1));
    real outflowV = flux(v, v(0,1), v, v(0,1)) - flux(v(0,-1), v, v(0,-1), v)
                  + flux(v, v(1,0), u, u(0,1)) - flux(v(-1,0), v, u(-1,0), u(-1,1));
    u += dt * viscosity / (h * h) * LAPLACIAN(u) - dt / h * outflowU;
    v += dt * viscosity / (h * h) * LAPLACIAN(v) - dt / h * outflowV;
  - divergence = u - u(-1,0) + v - v(0,-1);
  # The last step's pressure is a close guess, so a few red-black sweeps are enough.
  - repeat: 4
    update:
      - if (((x + y) & 1) == 0) p += 0.25 * omega * (LAPLACIAN(p) - divergence);
      - if (((x + y) & 1) == 1) p += 0.25 * omega * (LAPLACIAN(p) - divergence);
  - |
    u -= p(1,0) - p;
    v -= p(0,1) - p;
monitors:
  change: { max: fabs(u - old(u)) / dt }
until: change < 1e-3 * lid * lid
every: 100
