# 7-point heat with a field of coefficients, a source and a probe
shape: { x: 512, y: 512, z: 512 }
fields:
  u: { boundary: 0 }
  diffusivity: { init: '0.1 + 0.05 * sin(0.1 * x) * cos(0.07 * y + 0.05 * z)' }
update: u += diffusivity * laplace(u);
sources:
  - { field: u, at: [nx / 2, ny / 2, nz / 2], add: 0.01 * sin(0.1 * t) }
probes:
  near: { value: u, at: [nx / 2 + 3, ny / 2, nz / 2] }
