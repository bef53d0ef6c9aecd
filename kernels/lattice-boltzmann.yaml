# Lattice Boltzmann D2Q9: the wake of a cylinder in a channel
#
# Draw other obstacles with --in solid=FILE, or empty the channel with --set radius=0.
shape: { x: 480, y: 128 }
steps: 8000
params:
  inflow: 0.1 # cells a step
  viscosity: 0.016
  radius: 0.085 * ny
  omega: 1 / (3 * viscosity + 0.5)
functions: |
  constant int cx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  constant int cy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  constant int opposite[] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  constant real w[] = {4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9,
                       1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

  real equilibrium(int i, real density, real2 v) {
    real along = cy[i] == 0 ? cx[i] * v.x : cx[i] == 0 ? cy[i] * v.y : cx[i] * v.x + cy[i] * v.y;
    return w[i] * density * (1 - 1.5 * dot(v, v) + along * (3 + 4.5 * along));
  }

  real freeStream(int i) { return equilibrium(i, 1, (real2)(inflow, 0)); }
fields:
  speed: {} # only to look at
  solid:
    type: u8
    init: 'y == 0 || y == ny - 1 || hypot(x - 0.18 * nx, y - 0.46 * ny) < radius'
  f:
    components: 9
    init: 'solid ? w[component] : freeStream(component)'
    boundary: { x: { value: freeStream(component) }, y: nearest }
update: |
  real in[9];
  for (int i = 0; i < 9; i++) in[i] = f[i](-cx[i], -cy[i]);
  real east = in[1] + in[5] + in[8], west = in[3] + in[6] + in[7];
  real density = in[0] + in[2] + in[4] + east + west;
  real2 v = (real2)(east - west, in[2] + in[5] + in[6] - in[4] - in[7] - in[8]) * (1 / density);
  // A solid cell sends all that arrives back the way it came.
  for (int i = 0; i < 9; i++)
    f[i] = solid ? in[opposite[i]] : mix(in[i], equilibrium(i, density, v), omega);
  speed = solid ? 0 : length(v);
