# Grey erosion of a volume or a picture: the least value in a box around each cell
rank: any
params:
  radius: { type: i32, value: 1 }
fields:
  u: { type: input, input: required, boundary: reflect }
update: # one axis after another
  - for (int k = 1; k <= radius; k++) u = min(u, min(u(-k,0,0), u(k,0,0)));
  - for (int k = 1; k <= radius; k++) u = min(u, min(u(0,-k,0), u(0,k,0)));
  - for (int k = 1; k <= radius; k++) u = min(u, min(u(0,0,-k), u(0,0,k)));
