# Gray-Scott reaction and diffusion: a coral grows from scattered seeds
#
# For spots that divide, try --set feed=0.0367 --set kill=0.0649.
shape: { x: 384, y: 384 }
steps: 6000
params:
  feed: 0.0545
  kill: 0.062
  diffusionU: 0.16
  diffusionV: 0.08
functions: |
  #define LAPLACIAN(f) (f(-1,0) + f(1,0) + f(0,-1) + f(0,1) - 4 * f)
fields:
  v:
    init: 'sin(0.08 * x + cos(0.05 * y)) * sin(0.08 * y) > 0.9 ? 0.2 + 0.1 * random(0) : 0'
    boundary: wrap
  u: { init: 1 - 2 * v, boundary: wrap }
update: |
  real reaction = u * v * v;
  u += diffusionU * LAPLACIAN(u) - reaction + feed * (1 - u);
  v += diffusionV * LAPLACIAN(v) + reaction - (feed + kill) * v;
