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
    real w = i == 18 ? 1.0 / 3 : i % 9 < 3 ? 1.0 / 18 : 1.0 / 36;
    real along = cx[i] * v.x + cy[i] * v.y + cz[i] * v.z;
    return w * (excess + (1 + excess) * (along * (3 + 4.5 * along) - 1.5 * dot(v, v)));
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
  real in[19], excess = 0;
  real3 momentum = 0;
  for (int i = 0; i < 19; i++) {
    in[i] = f[i](-cx[i], -cy[i], -cz[i]);
    excess += in[i];
    momentum += (real3)(cx[i], cy[i], cz[i]) * in[i];
  }
  real3 v = momentum * (1 / (1 + excess));
  // A solid cell sends all that arrives back the way it came.
  for (int i = 0; i < 19; i++)
    f[i] = solid ? in[i == 18 ? i : (i + 9) % 18] : mix(in[i], equilibrium(i, excess, v), omega);
  speed = solid ? 0 : length(v);
