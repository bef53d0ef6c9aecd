# 5-point heat
shape: { x: 16384, y: 16384 }
fields:
  u: { init: random(0), boundary: fixed }
update: u = 0.6 * u + 0.1 * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1));
