# 7-point heat
shape: { x: 768, y: 768, z: 768 }
fields:
  u: { init: random(0), boundary: fixed }
update: |
  u = 0.4 * u + 0.1 * (u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1));
