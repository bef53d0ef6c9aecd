# Incompressible flow past a cylinder in a channel, by projection, until it is steady
#
# This is case 2D-1 of Schäfer and Turek (1996), whose drag coefficient is 5.58. The grid is staggered:
# u lies on each cell's high x face, v on its high y face, and p inside. Keep its proportions.
shape: { x: 440, y: 82 }
steps: 20000
params:
  peak: 0.3 # the speed in the middle of the inflow
  viscosity: 0.001
  radius: 0.05
  height: 0.41
  dx: height / ny
  dy: dx
  dt: '0.9 * fmin(0.25 * dx * dx / viscosity, viscosity / (peak * peak))'
  pressure: 2 * peak * peak / 9 # the dynamic pressure of the mean inflow
functions: |
  // How much more a cell rubs on the cylinder than on a neighbour, on a line from (a, b) along a.
  real rubbing(real a, real b) {
    real gap = fabs(a) - sqrt(fmax(radius * radius - b * b, 0));
    return fabs(b) < radius && gap < dx ? dx / fmax(gap, 1e-3 * dx) - 1 : 0;
  }

  // The share of a velocity that is left after a step, at a place counted in cells.
  real kept(real i, real j) {
    real a = i * dx - 0.2, b = j * dy - 0.2;
    if (hypot(a, b) <= radius) return 0;
    return 1 / (1 + dt * viscosity / (dx * dx) * (rubbing(a, b) + rubbing(b, a)));
  }

  #define INFLOW (4 * peak * (y + 0.5) / ny * (1 - (y + 0.5) / ny))
  #define SQUARE(a) ((a) * (a))
  #define SHEAR (0.25 * (u + u(0,1)) * (v + v(1,0)))
fields:
  u:
    init: INFLOW
    boundary: { x-: { value: INFLOW }, x+: outflow, y: odd }
  v: { boundary: { x-: odd, x+: outflow, y-: 0, y+: fixed } }
  p: { boundary: { default: reflect, x+: odd } }
  change: { boundary: { default: reflect, x+: odd } } # of p in one step
  keptU: { init: 'kept(x + 1, y + 0.5)' }
  keptV: { init: 'kept(x + 0.5, y + 1)' }
  forceX: {} # on the cylinder
  forceY: {}
update:
  - |
    real freeU = u + dt * (viscosity * laplace(u) - ddx_forward(p)
                           - ddx_backward(SQUARE(0.5 * (u + u(1,0)))) - ddy_backward(SHEAR));
    real freeV = v + dt * (viscosity * laplace(v) - ddy_forward(p)
                           - ddy_backward(SQUARE(0.5 * (v + v(0,1)))) - ddx_backward(SHEAR));
    forceX = (1 - keptU) * freeU / dt * dx * dy;
    forceY = (1 - keptV) * freeV / dt * dx * dy;
    u = keptU * freeU;
    v = keptV * freeV;
  # What one step leaves of the divergence, the next one removes.
  - solve: dt * laplace(change) == ddx_backward(u) + ddy_backward(v)
    for: change
    tolerance: 0.1
  - |
    u -= dt * ddx_forward(change);
    v -= dt * ddy_forward(change);
    p += change;
monitors:
  drag: { sum: forceX / (pressure * 2 * radius) }
  lift: { sum: forceY / (pressure * 2 * radius) }
  acceleration: { max: fabs(u - old(u)) / dt }
until: acceleration < 1e-3 * peak * peak / radius
every: 50
