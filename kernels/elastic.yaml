# Elastic waves from a vertical force, of order 4 on a staggered grid, with a line of receivers
#
# Virieux's scheme. Each velocity lies half a cell further along its own axis, and each shear stress
# along both of its axes. Give a model in SI units with --in lambda=FILE, and so mu and buoyancy.
shape: { x: 128, y: 96, z: 96 }
spacing: { x: 10, y: 10, z: 10 } # metres, unless the model's files have their own
steps: 300
order: 4
params:
  fastest: 4000 # m/s; no P wave in the model may be faster
  dt: '0.45 * fmin(dx, fmin(dy, dz)) / fastest'
  frequency: '120 / fmax(dx, fmax(dy, dz))' # Hz
  force: 1e12 # newtons, at the pulse's peak
  layer: { type: i32, value: 20 } # cells
  damping: 0.1 # the share that a cell at the outer edge loses in a step
  depth: 'floor(0.3 * nz)' # of the source, in cells; the receivers lie at half of it
functions: |
  real ricker(real time) {
    real phase = M_PI * (frequency * time - 1.2);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
  }

  int beyond(int place, int size) { return max(-place, place - (size - 1)); }

  real keptAt(int x, int y, int z) {
    real inLayer = max(max(beyond(y, ny), beyond(x, nx)), max(beyond(z, nz), 0));
    return 1 - damping / max(layer * layer, 1) * inLayer * inLayer;
  }
fields:
  vz: { boundary: 0, pad: layer }
  vx: { boundary: 0 }
  vy: { boundary: 0 }
  sxx: { boundary: 0 }
  syy: { boundary: 0 }
  szz: { boundary: 0 }
  sxy: { boundary: 0 }
  sxz: { boundary: 0 }
  syz: { boundary: 0 }
  # Sediment over rock
  lambda: { init: 'z < 0.6 * nz ? 6e9 : 12e9' }
  mu: { init: 'z < 0.6 * nz ? 5e9 : 12e9' }
  buoyancy: { init: 'z < 0.6 * nz ? 1.0 / 2000 : 1.0 / 2500' } # 1 / density
update:
  - |
    real kept = keptAt(x, y, z), shear = dt * mu;
    real3 stretch = (real3)(ddx_backward(vx), ddy_backward(vy), ddz_backward(vz));
    real swell = dt * lambda * (stretch.x + stretch.y + stretch.z);
    sxx = kept * (sxx + swell + 2 * shear * stretch.x);
    syy = kept * (syy + swell + 2 * shear * stretch.y);
    szz = kept * (szz + swell + 2 * shear * stretch.z);
    sxy = kept * (sxy + shear * (ddy_forward(vx) + ddx_forward(vy)));
    sxz = kept * (sxz + shear * (ddz_forward(vx) + ddx_forward(vz)));
    syz = kept * (syz + shear * (ddz_forward(vy) + ddy_forward(vz)));
  - |
    real kept = keptAt(x, y, z), push = dt * buoyancy;
    vx = kept * (vx + push * (ddx_forward(sxx) + ddy_backward(sxy) + ddz_backward(sxz)));
    vy = kept * (vy + push * (ddx_backward(sxy) + ddy_forward(syy) + ddz_backward(syz)));
    vz = kept * (vz + push * (ddx_backward(sxz) + ddy_backward(syz) + ddz_forward(szz)));
sources:
  - field: vz
    at: [nx / 2, ny / 2, depth]
    add: 'dt * force / (dx * dy * dz) * ricker((t + 0.5) * dt) * buoyancy'
probes:
  shot:
    value: vz
    from: [0, ny / 2, floor(0.5 * depth)]
    to: [nx - 1, ny / 2, floor(0.5 * depth)]
    count: nx
