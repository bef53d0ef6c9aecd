# An acoustic shot of order 8, with a sponge inside its faces and a line of receivers. peers/shot.py has the same.
spacing: [10, 10, 10]
order: 8
params: { dt: 0.001, frequency: 15, layer: 'floor(nx / 16.0)' }
functions: |
  real ricker(real phase) { return (1 - 2 * phase * phase) * exp(-phase * phase); }
  int inside(int place, int size) { return min(place, size - 1 - place); }
fields:
  u: { boundary: 0 }
  before: {}
  speed: { init: '4 * z < 2 * nz + x - nx / 2 ? 2000 : 3200' }
update: |
  real depth = fmax(layer - min(min(inside(x, nx), inside(y, ny)), inside(z, nz)), 0);
  real kept = 1 - 0.2 / (layer * layer) * depth * depth;
  u += kept * (u - before) + speed * speed * (dt * dt * laplace(u));
  before = u(0,0,0);
sources:
  - field: u
    at: ['floor(nx / 2.0)', 'floor(ny / 2.0)', 'floor(0.375 * nz)']
    weights: linear
    add: ricker(M_PI * (frequency * t * dt - 1.2))
probes:
  gather:
    value: u
    from: [0, 'floor(ny / 2.0)', 'floor(0.3125 * nz)']
    to: [nx - 1, 'floor(ny / 2.0)', 'floor(0.3125 * nz)']
    count: nx
