# FDTD: a dipole's pulse runs along a silicon waveguide, and into a perfectly matched layer
#
# The grid and its units are those of `maxwell`. Draw another device with --in impermittivity=FILE,
# which is 1 over the relative permittivity. The layer is Roden and Gedney's convolutional one.
shape: { x: 160, y: 48, z: 40 }
steps: 900
params:
  dt: 0.5 # stable up to 1 / sqrt(3)
  period: 48 # of the pulse
  core: 12 # the guide's relative permittivity
  layer: { type: i32, value: 12 } # cells
  conductivity: 2 # at the layer's outer edge
functions: |
  real pulse(real time) {
    real phase = M_PI * (time / period - 1.2);
    return (1 - 2 * phase * phase) * exp(-phase * phase);
  }

  // The share of the layer's memory that lasts a step, along each axis
  real3 lastingAt(real3 place) {
    real3 depth = fmax(fmax(-place - 0.5, place - (real3)(nx, ny, nz) + 0.5), 0) * (1.0 / layer);
    return exp(-conductivity * dt * depth * depth * depth);
  }

  real absorbed(real slope, real lasting, real *memory) {
    *memory = lasting * (*memory + slope) - slope;
    return slope + *memory;
  }

  // Each axis has the memories of four derivatives along it.
  #define IN_X(i, slope) absorbed(slope, lasting.x, &memoryX[i])
  #define IN_Y(i, slope) absorbed(slope, lasting.y, &memoryY[i])
  #define IN_Z(i, slope) absorbed(slope, lasting.z, &memoryZ[i])
fields:
  ey: { boundary: 0, pad: layer }
  ez: { boundary: 0 }
  ex: { boundary: 0 }
  hx: { boundary: 0 }
  hy: { boundary: 0 }
  hz: { boundary: 0 }
  memoryX: { within: x, components: 4 }
  memoryY: { within: y, components: 4 }
  memoryZ: { within: z, components: 4 }
  impermittivity: { init: 'abs(y - ny / 2) <= 6 && abs(z - nz / 2) <= 3 ? 1 / core : 1' }
update:
  - |
    real3 lasting = lastingAt((real3)(x, y, z) + 0.5);
    hx -= dt * (IN_Y(0, ddy_forward(ez)) - IN_Z(0, ddz_forward(ey)));
    hy -= dt * (IN_Z(1, ddz_forward(ex)) - IN_X(0, ddx_forward(ez)));
    hz -= dt * (IN_X(1, ddx_forward(ey)) - IN_Y(1, ddy_forward(ex)));
  - |
    real3 lasting = lastingAt((real3)(x, y, z));
    real gain = dt * impermittivity;
    ex += gain * (IN_Y(2, ddy_backward(hz)) - IN_Z(2, ddz_backward(hy)));
    ey += gain * (IN_Z(3, ddz_backward(hx)) - IN_X(2, ddx_backward(hz)));
    ez += gain * (IN_X(3, ddx_backward(hy)) - IN_Y(3, ddy_backward(hx)));
sources:
  - { field: ey, at: [nx / 8, ny / 2, nz / 2], add: 'dt * pulse((t + 0.5) * dt) * impermittivity' }
probes:
  output: { value: ey, at: [7 * nx / 8, ny / 2, nz / 2] }
