shape: [256, 256]
steps: 100
params: { courant: 0.25, place: 100 }
tables: { wavelet: wavelet.npy }
fields:
  u: { boundary: 0 }
  before: {}
update: |
  u = 2 * u - before + courant * (u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1) - 4 * u);
  before = u(0, 0);
sources:
  - { field: u, at: [place, 128], add: 'wavelet[t]' }
