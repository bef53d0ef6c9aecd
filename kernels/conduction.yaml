# Steady conduction through a scanned material, and the conductivity that it has as a whole
#
# Cells above the threshold are solid, and the rest are pores. The face x- is held at 1 and x+ at 0.
# The others are insulated. With no input, the material is a lattice of fibres.
shape: { x: 64, y: 64, z: 64 }
rank: any
params:
  threshold: 0.5
  solid: 100 # conductivities; 0 insulates
  pore: 1
fields:
  temperature:
    init: 1 - (x + 0.5) / nx
    boundary: { default: reflect, x-: { odd: 1 }, x+: { odd: 0 } }
  scan:
    init: sin(0.3 * x) * cos(0.3 * y) + sin(0.3 * y) * cos(0.3 * z) + sin(0.3 * z) * cos(0.3 * x)
    boundary: reflect
functions: |
  #define K (scan > threshold ? solid : pore)
update:
  - solve: div_grad(K, temperature) == 0
    for: temperature
monitors:
  # The heat that enters at x-, scaled to a unit cube
  conductivity: { sum: 'x == 0 ? 2 * K * (1 - temperature) * nx / ((real)ny * nz) : 0' }
