# The Taylor-Green vortex: incompressible flow in a periodic box, by projection, as it breaks down
#
# The box is 2 pi wide. The grid is staggered: u, v and w lie on each cell's high faces, and p inside.
shape: { x: 64, y: 64, z: 64 }
params:
  reynolds: 200
  waves: 1 # along z; with 0 the vortex keeps its shape, and only decays
  duration: 10
  dx: 2 * M_PI / nx
  dy: 2 * M_PI / ny
  dz: 2 * M_PI / nz
  h: fmin(dx, fmin(dy, dz))
time:
  end: duration
  step: fmin(0.5 * h, 0.15 * reynolds * h * h)
  method: ssp-rk3
functions: |
  // The fluxes of momentum, through a cell's middle and its edges
  #define UU (0.25 * (u + u(1,0,0)) * (u + u(1,0,0)))
  #define VV (0.25 * (v + v(0,1,0)) * (v + v(0,1,0)))
  #define WW (0.25 * (w + w(0,0,1)) * (w + w(0,0,1)))
  #define UV (0.25 * (u + u(0,1,0)) * (v + v(1,0,0)))
  #define UW (0.25 * (u + u(0,0,1)) * (w + w(1,0,0)))
  #define VW (0.25 * (v + v(0,0,1)) * (w + w(0,1,0)))
fields:
  u:
    init: sin((x + 0.5) * dx) * cos(y * dy) * cos(waves * z * dz)
    boundary: wrap
  v:
    init: -cos(x * dx) * sin((y + 0.5) * dy) * cos(waves * z * dz)
    boundary: wrap
  w: { boundary: wrap }
  p: { boundary: wrap }
  change: { boundary: wrap } # of p in one step
update:
  # With the last step's pressure in the rates, the projection has little left to remove.
  - evolve:
      u: laplace(u) / reynolds - ddx_forward(p) - ddx_backward(UU) - ddy_backward(UV) - ddz_backward(UW)
      v: laplace(v) / reynolds - ddy_forward(p) - ddx_backward(UV) - ddy_backward(VV) - ddz_backward(VW)
      w: laplace(w) / reynolds - ddz_forward(p) - ddx_backward(UW) - ddy_backward(VW) - ddz_backward(WW)
  - solve: dt * laplace(change) == ddx_backward(u) + ddy_backward(v) + ddz_backward(w)
    for: change
    tolerance: 1e-2
  - |
    u -= dt * ddx_forward(change);
    v -= dt * ddy_forward(change);
    w -= dt * ddz_forward(change);
    p += change;
monitors:
  energy: { sum: 0.5 * (u * u + v * v + w * w) / ((real)nx * ny * nz) }
  divergence: { max: fabs(ddx_backward(u) + ddy_backward(v) + ddz_backward(w)) }
every: 10
