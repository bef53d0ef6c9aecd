# Maxwell, 3-D, six fields in two stages
shape: { x: 512, y: 512, z: 512 }
params: { dt: 0.5 }
fields:
  ex: { init: random(0), boundary: 0 }
  ey: { init: random(1), boundary: 0 }
  ez: { init: random(2), boundary: 0 }
  hx: { init: random(3), boundary: 0 }
  hy: { init: random(4), boundary: 0 }
  hz: { init: random(5), boundary: 0 }
update:
  - |
    hx -= dt * ((ez(0,1,0) - ez) - (ey(0,0,1) - ey));
    hy -= dt * ((ex(0,0,1) - ex) - (ez(1,0,0) - ez));
    hz -= dt * ((ey(1,0,0) - ey) - (ex(0,1,0) - ex));
  - |
    ex += dt * ((hz - hz(0,-1,0)) - (hy - hy(0,0,-1)));
    ey += dt * ((hx - hx(0,0,-1)) - (hz - hz(-1,0,0)));
    ez += dt * ((hy - hy(-1,0,0)) - (hx - hx(0,-1,0)));
