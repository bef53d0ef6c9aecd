# Lattice Boltzmann D3Q19: flow past a sphere in a periodic box
#
# Draw other obstacles with --in solid=FILE. Each population is kept as its excess over the fluid at
# rest, so that `type: f16` halves the memory and loses little.
shape: { x: 160, y: 64, z: 64 }
steps: 1000
params:
  flow: 0.08 # at the start, in cells a step
  viscosity: 0.01
  radius: 0.14 * ny
  omega: 1 / (3 * viscosity + 0.5)
functions: |
  // Direction i + 9 is the opposite of i, and the last one rests.
  constant int cx[] = {1, 0, 0, 1, 1, 1, 1, 0, 0,   -1, 0, 0, -1, -1, -1, -1, 0, 0,   0};
  constant int cy[] = {0, 1, 0, 1, -1, 0, 0, 1, 1,   0, -1, 0, -1, 1, 0, 0, -1, -1,   0};
  constant int cz[] = {0, 0, 1, 0, 0, 1, -1, 1, -1,   0, 0, -1, 0, 0, -1, 1, -1, 1,   0};

  real equilibrium(int i, real excess, real3 v) {
    real still = excess - 1.5 * (1 + excess) * dot(v, v);
    if (i == 18) return 1.0 / 3 * still;
    real speeds[] = {v.x, v.y, v.z, v.x + v.y, v.x - v.y, v.x + v.z, v.x - v.z, v.y + v.z, v.y - v.z};
    real along = speeds[i % 9], odd = 3 * (1 + excess) * along, even = still + 1.5 * odd * along;
    return (i % 9 < 3 ? 1.0 / 18 : 1.0 / 36) * (i < 9 ? even + odd : even - odd);
  }
fields:
  speed: {} # only to look at
  solid:
    type: u8
    init: 'length((real3)(x - 0.25 * nx, y - 0.5 * ny, z - 0.5 * nz)) < radius'
  f:
    components: 19
    init: 'solid ? 0 : equilibrium(component, 0, (real3)(flow, 0, 0))'
    boundary: wrap
update: |
  real in[19];
  for (int i = 0; i < 19; i++) in[i] = f[i](-cx[i], -cy[i], -cz[i]);
  real excess = in[18];
  real3 momentum = 0;
  for (int i = 0; i < 9; i++) {
    excess += in[i] + in[i + 9];
    if (cx[i]) momentum.x += cx[i] * (in[i] - in[i + 9]);
    if (cy[i]) momentum.y += cy[i] * (in[i] - in[i + 9]);
    if (cz[i]) momentum.z += cz[i] * (in[i] - in[i + 9]);
  }
  real3 v = momentum * (1 / (1 + excess));
  // A solid cell sends all that arrives back the way it came.
  for (int i = 0; i < 19; i++)
    f[i] = solid ? in[i == 18 ? i : (i + 9) % 18] : mix(in[i], equilibrium(i, excess, v), omega);
  speed = solid ? 0 : length(v);
