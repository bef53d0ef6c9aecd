# Conway's Game of Life on a torus, from a random start
shape: { x: 256, y: 256 }
steps: 200
params:
  density: 0.35
fields:
  alive: { type: u8, init: random(0) < density, boundary: wrap }
update: |
  int count = 0; // the cell itself included
  for (int j = -1; j <= 1; j++)
    count += alive(-1,j) + alive(0,j) + alive(1,j);
  alive = count == 3 || (count == 4 && alive);
monitors:
  population: { sum: alive }
