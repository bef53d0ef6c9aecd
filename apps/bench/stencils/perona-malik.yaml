# Perona-Malik, 3-D
shape: { x: 768, y: 768, z: 768 }
params: { kappa: 0.5 }
fields:
  u: { init: random(0), boundary: nearest }
functions: |
  real flux(real d) { return d * exp(d * d * (-1 / (kappa * kappa))); }
update: |
  u += 0.1 * (flux(u(-1,0,0) - u) + flux(u(1,0,0) - u) + flux(u(0,-1,0) - u) + flux(u(0,1,0) - u) +
              flux(u(0,0,-1) - u) + flux(u(0,0,1) - u));
