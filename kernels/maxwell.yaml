# Maxwell's equations on a Yee grid: a dipole's pulse in a box with conducting walls
#
# The speed of light and the cell size are 1. Each component of E lies half a cell further along
# its own axis, and each of H half a cell further along the other two.
shape: { x: 128, y: 112, z: 64 }
steps: 190
params:
  dt: 0.5 # stable up to 1 / sqrt(3)
  period: 16 # of the pulse
functions: |
  real pulse(real time) {
    real phase = M_PI * (time / period - 1.2);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
  }
fields:
  # E along a wall is 0. The low walls are the first cells, and the high walls lie just outside.
  ez: { boundary: { default: 0, x-: fixed, y-: fixed } }
  ex: { boundary: { default: 0, y-: fixed, z-: fixed } }
  ey: { boundary: { default: 0, x-: fixed, z-: fixed } }
  hx: { boundary: 0 }
  hy: { boundary: 0 }
  hz: { boundary: 0 }
update:
  - |
    hx -= dt * ((ez(0,1,0) - ez) - (ey(0,0,1) - ey));
    hy -= dt * ((ex(0,0,1) - ex) - (ez(1,0,0) - ez));
    hz -= dt * ((ey(1,0,0) - ey) - (ex(0,1,0) - ex));
  - |
    ex += dt * ((hz - hz(0,-1,0)) - (hy - hy(0,0,-1)));
    ey += dt * ((hx - hx(0,0,-1)) - (hz - hz(-1,0,0)));
    ez += dt * ((hy - hy(-1,0,0)) - (hx - hx(0,-1,0)));
sources:
  - { field: ez, at: [3 * nx / 8, 3 * ny / 8, nz / 2], add: 'dt * pulse(t * dt)' }
