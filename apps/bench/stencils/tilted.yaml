# Eleven fields and nested derivatives of order 8: acoustic waves in rock with a tilted axis
#
# The self-adjoint form of Zhang, Zhang and Zhang (Geophysics 76, 2011). Cells have size 1.
shape: { x: 352, y: 352, z: 352 }
order: 8
params: { dt: 0.2, layer: { type: i32, value: 16 } }
functions: |
  #define ALONG(u) (ax * ddx(u) + ay * ddy(u) + az * ddz(u))
  #define TWICE_ALONG(u) (ddx(ax * ALONG(u)) + ddy(ay * ALONG(u)) + ddz(az * ALONG(u)))

  int beyond(int place, int size) { return max(-place, place - (size - 1)); }
fields:
  p: { boundary: 0, pad: layer }
  q: { boundary: 0 }
  pBefore: {}
  qBefore: {}
  speed: { init: 1 + 0.2 * sin(0.03 * z) }
  epsilon: { init: 0.2 + 0.05 * sin(0.05 * x) }
  delta: { init: 0.1 + 0.04 * sin(0.04 * y) }
  # The axis of symmetry
  ax: { init: 0.5 * sin(0.02 * x + 0.03 * z), boundary: 0 }
  ay: { init: 0.4 * cos(0.03 * y), boundary: 0 }
  az: { init: sqrt(1 - ax * ax - ay * ay), boundary: 0 }
  kept:
    init: '1 - 5e-4 * pown((real)max(max(beyond(x, nx), beyond(y, ny)), max(beyond(z, nz), 0)), 2)'
update: |
  real across = laplace(p) - TWICE_ALONG(p), along = TWICE_ALONG(q);
  real scale = dt * dt * speed * speed, coupling = sqrt(1 + 2 * delta);
  p += kept * (p - pBefore) + scale * ((1 + 2 * epsilon) * across + coupling * along);
  q += kept * (q - qBefore) + scale * (coupling * across + along);
  pBefore = p(0,0,0);
  qBefore = q(0,0,0);
sources:
  - { field: p, at: [nx / 2, ny / 2, nz / 2], add: 0.01 * sin(0.1 * t) }
