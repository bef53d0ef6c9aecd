# Heat spreading through a plate whose edges keep their temperature
shape: { x: 512, y: 512 }
steps: 1000
params:
  alpha: 0.2 # diffusivity * dt / dx^2; stable up to 1/4
functions: |
  bool inDisc(int x, int y, real cx, real cy, real radius) {
    return hypot(x - cx * nx, y - cy * ny) < radius * min(nx, ny);
  }
fields:
  u:
    init: 'inDisc(x, y, 0.38, 0.42, 0.16) || inDisc(x, y, 0.7, 0.68, 0.08) ? 1 : 0'
    boundary: fixed
update: |
  u += alpha * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u);
monitors:
  hottest: { max: u }
