# Two 7-point stages, through an intermediate field: Cahn-Hilliard in 3-D
shape: { x: 512, y: 512, z: 512 }
params: { dt: 0.01, kappa: 0.5 }
fields:
  c: { init: 0.1 * random_normal(0), boundary: wrap }
  potential: { boundary: wrap }
update:
  - potential = c * c * c - c - kappa * laplace(c);
  - c += dt * laplace(potential);
