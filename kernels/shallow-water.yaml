# Shallow water in a tank: a round dam breaks, and the time step follows the fastest wave
#
# Finite volumes with Rusanov's flux. The depth must stay above zero.
shape: { x: 384, y: 256 }
spacing: { x: 0.1, y: 0.1 } # metres
steps: 100000
params:
  duration: 4 # seconds
  gravity: 9.81
  courant: 0.45
functions: |
  real waveSpeed(real depth, real momentum) {
    return fabs(momentum * (1 / depth)) + sqrt(gravity * depth);
  }

  // Of a state (depth, momentum across a face, momentum along it)
  real3 carried(real3 q) {
    real velocity = q.y * (1 / q.x);
    return (real3)(q.y, q.y * velocity + 0.5 * gravity * q.x * q.x, q.z * velocity);
  }

  real3 flux(real3 low, real3 high) {
    real speed = fmax(waveSpeed(low.x, low.y), waveSpeed(high.x, high.y));
    return 0.5 * (carried(low) + carried(high) - speed * (high - low));
  }

  #define ALONG_X(i) (real3)(h(i,0), hu(i,0), hv(i,0))
  #define ALONG_Y(j) (real3)(h(0,j), hv(0,j), hu(0,j))
fields:
  h: { init: 'hypot(x - 0.35 * nx, y - 0.4 * ny) < 0.15 * ny ? 2 : 1', boundary: reflect }
  hu: { boundary: { x: odd, y: reflect } }
  hv: { boundary: { x: reflect, y: odd } }
update: |
  real3 outX = flux(ALONG_X(0), ALONG_X(1)) - flux(ALONG_X(-1), ALONG_X(0));
  real3 outY = flux(ALONG_Y(0), ALONG_Y(1)) - flux(ALONG_Y(-1), ALONG_Y(0));
  real3 loss = dt * (outX * (1 / dx) + outY.xzy * (1 / dy));
  h -= loss.x;
  hu -= loss.y;
  hv -= loss.z;
monitors:
  fastest: { max: 'waveSpeed(h, fmax(fabs(hu), fabs(hv)))' }
  volume: { sum: h * (dx * dy) }
scalars:
  dt: { next: 'courant * fmin(dx, dy) / fastest' }
  time: { init: 0, next: time + dt }
until: time >= duration
