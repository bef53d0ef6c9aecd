// A wind channel: the inflow at the x- face moves one cell downstream in each step.
//
//     halocline run EvalKernel.cl --halo 1 --shape 64x64x64 --steps 10 --out u.npy
//
// One work-item runs for each cell of a chunk with its halo, x fastest. `out` starts as a copy of
// `in`, and only its interior is kept. The offsets and the grid's size include the halo, so a cell's
// place along x in the grid itself is xOffset + i % chunkWidth - halo.
kernel void super(global const float *in, global float *out, int chunkWidth, int chunkHeight,
                  int xOffset, int yOffset, int zOffset, int width, int height, int depth,
                  int halo) {
  const int i = get_global_id(0);
  // A row's first cell is halo, and has nothing upstream.
  if (i % chunkWidth > 0) out[i] = in[i - 1];
}
