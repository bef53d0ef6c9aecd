# Heat spreading through a block whose faces keep their temperature
shape: { x: 128, y: 128, z: 128 }
steps: 200
params:
  alpha: 0.125 # diffusivity * dt / dx^2; stable up to 1/6
fields:
  u:
    # A hot ring
    init: 'hypot(hypot(x - 0.5 * nx, y - 0.5 * ny) - 0.25 * nx, z - 0.5 * nz) < 0.08 * nx ? 1 : 0'
    boundary: fixed
update: |
  u += alpha * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1) - 6 * u);
monitors:
  hottest: { max: u }
