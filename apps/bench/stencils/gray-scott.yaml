# Gray-Scott, 2-D
shape: { x: 16384, y: 16384 }
params: { feed: 0.04, kill: 0.06 }
fields:
  u: { init: random(0), boundary: wrap }
  v: { init: 0.25 * random(1), boundary: wrap }
update: |
  real reaction = u * v * v;
  u += 0.16 * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u) - reaction + feed * (1 - u);
  v += 0.08 * (v(-1,0) + v(1,0) + v(0,-1) + v(0,1) - 4 * v) + reaction - (feed + kill) * v;
