# sample.zarr is this stencil's checkpoint at step 3, in format version 1. Never write it anew:
# it stands for the checkpoints that users have on their disks.
shape: { x: 4, y: 3 }
params: { rise: 1 }
fields:
  u: { init: 'x + 10 * y', boundary: wrap }
  count: { type: i16, components: 2 }
scalars:
  lift: { init: 0, next: 'lift + rise' }
update: |
  u = u(-1, 0) + lift;
  count[0] += 1;
  count[1] -= 2;
monitors:
  total: { sum: u }
every: 2
probes:
  corner: { value: u, at: [0, 0] }
