# An acoustic shot through a 2-D model, of order 8, with an absorbing layer and a line of receivers
#
# Give a velocity model in m/s with --in speed=FILE, and save the receivers with --out shot=FILE.
# y is the depth.
shape: { x: 480, y: 240 }
spacing: { x: 10, y: 10 } # metres, unless the model's file has its own
steps: 900
order: 8
params:
  fastest: 5000 # m/s; no speed in the model may be higher
  dt: '0.5 * fmin(dx, dy) / fastest'
  frequency: '150 / fmax(dx, dy)' # Hz; ten cells to a wavelength in water
  layer: { type: i32, value: 40 } # cells
  damping: 0.08 # the share of its velocity that a cell at the outer edge loses in a step
  source: 0.5 * (nx - 1) # its x, in cells
  depth: 2 # of the source and the receivers, in cells
functions: |
  real ricker(real time) {
    real phase = M_PI * (frequency * time - 1.2);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
  }

  int beyond(int place, int size) { return max(-place, place - (size - 1)); }
fields:
  u: { boundary: 0 }
  before: {}
  speed:
    init: 'y < 0.2 * ny ? 1500 : y < 0.35 * ny + 0.1 * x ? 2200 : 3200' # water, and a dipping reflector
    pad: layer
update: |
  real inLayer = max(max(beyond(x, nx), beyond(y, ny)), 0);
  real kept = 1 - damping / max(layer * layer, 1) * inLayer * inLayer;
  u += kept * (u - before) + dt * dt * speed * speed * laplace(u);
  before = u(0,0);
sources:
  - field: u
    at: [source, depth]
    add: 'dt * dt / (dx * dy) * ricker(t * dt) * speed * speed'
probes:
  shot: { value: u, from: [0, depth], to: [nx - 1, depth], count: nx }
