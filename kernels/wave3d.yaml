# An acoustic shot, of order 8 in space, with an absorbing layer and a line of receivers
#
# Give a velocity model in m/s with --in speed=FILE, and save the receivers with --out shot=FILE.
shape: { x: 128, y: 128, z: 96 }
spacing: { x: 10, y: 10, z: 10 } # metres, unless the model's file has its own
steps: 400
params:
  fastest: 5000 # m/s; no speed in the model may be higher
  dt: '0.4 * fmin(dx, fmin(dy, dz)) / fastest'
  frequency: '150 / fmax(dx, fmax(dy, dz))' # Hz; ten cells to a wavelength in water
  layer: { type: i32, value: 24 } # cells
  damping: 0.2 # the share of its velocity that a cell at the outer edge loses in a step
  depth: 'floor(0.25 * nz)' # of the source and the receivers, in cells
functions: |
  constant real weight[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};

  real ricker(real time) {
    real phase = M_PI * (frequency * time - 1.2);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
  }

  int beyond(int place, int size) { return max(-place, place - (size - 1)); }
fields:
  u: { boundary: 0 }
  before: {}
  speed:
    init: 'z < 0.35 * nz + 0.15 * x ? 2000 : 3200' # a dipping reflector
    pad: layer
update: |
  real3 scale = dt * dt / (real3)(dx * dx, dy * dy, dz * dz);
  real laplacian = weight[0] * (scale.x + scale.y + scale.z) * u;
  for (int k = 1; k <= 4; k++) {
    laplacian += weight[k] * scale.x * (u(-k,0,0) + u(k,0,0));
    laplacian += weight[k] * scale.y * (u(0,-k,0) + u(0,k,0));
    laplacian += weight[k] * scale.z * (u(0,0,-k) + u(0,0,k));
  }
  real inLayer = max(max(beyond(y, ny), beyond(x, nx)), max(beyond(z, nz), 0));
  real kept = 1 - damping / max(layer * layer, 1) * inLayer * inLayer;
  u += kept * (u - before) + speed * speed * laplacian;
  before = u(0,0,0);
sources:
  - field: u
    at: [0.5 * (nx - 1), 0.5 * (ny - 1), depth]
    add: 'dt * dt / (dx * dy * dz) * ricker(t * dt) * speed * speed'
probes:
  shot:
    value: u
    from: [0, 0.5 * (ny - 1), depth]
    to: [nx - 1, 0.5 * (ny - 1), depth]
    count: nx
