# The Euler equations of a gas, with WENO5: two shear layers roll up into billows
#
# Finite volumes with Jiang and Shu's weights and Rusanov's flux, in a periodic box.
shape: { x: 250, y: 250 }
spacing: { x: 0.004, y: 0.004 }
params:
  duration: 1.5
  gamma: 1.4
  courant: 0.4
time: { end: duration, step: 'courant * fmin(dx, dy) / fastest', method: ssp-rk3 }
functions: |
  // A state is (density, momentum across a face, momentum along it, energy).
  real pressureOf(real4 q) { return (gamma - 1) * (q.w - 0.5 * dot(q.yz, q.yz) * (1 / q.x)); }

  real soundOf(real4 q) { return sqrt(gamma * pressureOf(q) * (1 / q.x)); }

  real signalOf(real4 q) { return fabs(q.y * (1 / q.x)) + soundOf(q); }

  real4 carried(real4 q) {
    real velocity = q.y * (1 / q.x), pressure = pressureOf(q);
    return (real4)(q.y, q.y * velocity + pressure, q.z * velocity, (q.w + pressure) * velocity);
  }

  real4 trustIn(real4 bend, real4 slope) {
    real4 roughness = 4e-6 + 13.0 / 3 * bend * bend + slope * slope; // four times Jiang and Shu's
    return 1 / (roughness * roughness);
  }

  // The state on the face between c and d, as seen from c
  real4 weno(real4 a, real4 b, real4 c, real4 d, real4 e) {
    real4 behind = trustIn(a + c - 2 * b, a - 4 * b + 3 * c);
    real4 centred = trustIn(b + d - 2 * c, d - b);
    real4 ahead = trustIn(c + e - 2 * d, e - 4 * d + 3 * c);
    real4 sum = behind * (1.0 / 3 * a - 7.0 / 6 * b + 11.0 / 6 * c) + centred * (5 * c - b + 2 * d)
              + ahead * (c + 2.5 * d - 0.5 * e);
    return sum * (1 / (behind + 6 * centred + 3 * ahead));
  }

  real4 flux(real4 a, real4 b, real4 c, real4 d, real4 e, real4 f) {
    real4 low = weno(a, b, c, d, e), high = weno(f, e, d, c, b);
    return 0.5 * (carried(low) + carried(high) - fmax(signalOf(low), signalOf(high)) * (high - low));
  }

  #define ALONG_X(i) (real4)(density(i,0), mx(i,0), my(i,0), energy(i,0))
  #define ALONG_Y(j) (real4)(density(0,j), my(0,j), mx(0,j), energy(0,j))
  #define FLUX(Q, i) flux(Q(i - 2), Q(i - 1), Q(i), Q(i + 1), Q(i + 2), Q(i + 3))

  real4 gain() {
    real4 inX = FLUX(ALONG_X, -1) - FLUX(ALONG_X, 0), inY = FLUX(ALONG_Y, -1) - FLUX(ALONG_Y, 0);
    return inX * (1 / dx) + inY.xzyw * (1 / dy);
  }
fields:
  density: { init: '1.5 - 0.5 * tanh(10 * cospi(2 * (y + 0.5) / ny))', boundary: wrap }
  mx: { init: density * (density - 1.5), boundary: wrap }
  my: { init: 0.01 * density * sinpi(4 * (x + 0.5) / nx), boundary: wrap }
  energy: { init: 2.5 / (gamma - 1) + 0.5 * (mx * mx + my * my) / density, boundary: wrap }
update:
  - evolve: { density: gain().x, mx: gain().y, my: gain().z, energy: gain().w }
monitors:
  fastest:
    max: 'fmax(fabs(mx), fabs(my)) * (1 / density) + soundOf((real4)(density, mx, my, energy))'
