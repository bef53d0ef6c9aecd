# Perona-Malik diffusion: smooths the noise in a volume or a picture, and keeps its edges
#
# NaN marks a missing cell. It stays missing, and nothing flows to or from it.
rank: any
steps: 10
params:
  kappa: 10 # differences much larger than this count as edges
  rate: 0.125 # stable up to 1/6
functions: |
  real flux(real difference) {
    // fmin turns NaN into an edge that nothing crosses, for less than a test with isnan costs.
    difference = fmin(difference, 100 * fabs(kappa));
    return difference * exp(difference * difference * (-1 / (kappa * kappa)));
  }
fields:
  u: { input: required, boundary: nearest }
update: |
  u += rate * (flux(u(1,0,0) - u) - flux(u - u(-1,0,0))
             + flux(u(0,1,0) - u) - flux(u - u(0,-1,0))
             + flux(u(0,0,1) - u) - flux(u - u(0,0,-1)));
