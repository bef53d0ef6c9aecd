# Smoke from a chimney in a gusty wind, by semi-Lagrangian advection
#
# Each cell looks back along the wind for the smoke that reaches it. That is stable at any step, and
# does not conserve the smoke exactly. Lengths are in cells.
shape: { x: 384, y: 192 }
time: { end: duration, step: 1 }
params:
  duration: 240
  wind: 2
  gusts: 1.5 # the speed of the eddies
  eddy: 96 # their wavelength
  emission: 0.4
functions: |
  // The eddies are the curl of a stream function, so the wind has no divergence.
  real2 velocity(real2 place, real when) {
    real2 phase = 2 * (place - (real2)(0.5 * wind * when, 0.2 * wind * when)) / eddy;
    return (real2)(wind + gusts * sinpi(phase.x) * cospi(phase.y), -gusts * cospi(phase.x) * sinpi(phase.y));
  }
fields:
  smoke: { boundary: 0, reach: ceil(fabs(wind) + fabs(gusts)) + 1 }
update: |
  real2 here = (real2)(x, y);
  real2 halfway = here - 0.5 * dt * velocity(here, time + dt);
  real2 from = here - dt * velocity(halfway, time + 0.5 * dt);
  real away = distance(here, (real2)(0.1 * nx, 0.5 * ny));
  smoke = sample(smoke, from.x, from.y) + dt * emission * exp(-away * away / 18);
monitors:
  total: { sum: smoke }
