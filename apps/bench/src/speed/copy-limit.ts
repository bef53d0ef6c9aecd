import type { Context } from '@halocline/core';

const SOURCE = `
kernel void scramble(global uint4 *cells) {
  const uint index = get_global_id(1) * get_global_size(0) + get_global_id(0);
  cells[index] = (uint4)(index * 2654435761u) * (uint4)(3, 5, 7, 11);
}

kernel void copy(global const uint4 *restrict from, global uint4 *restrict to) {
  const uint index = get_global_id(1) * get_global_size(0) + get_global_id(0);
  to[index] = from[index];
}`;

const ROW = 4096;
const COPIES = 20;

/** Bytes copied each second by a plain kernel: the limit for a stencil that takes one pass a step. */
export async function measureCopy(context: Context, cells: number): Promise<number> {
  const rows = Math.max(
    1,
    Math.floor(Math.min(cells, context.device.limits.maxBinding / 4) / 4 / ROW),
  );
  await using program = await context.build(SOURCE);
  await using from = context.buffer(Uint32Array, 4 * ROW * rows);
  await using to = context.buffer(Uint32Array, from.length);
  const range = { global: [ROW, rows], local: [256, 1] };
  await program.kernel('scramble').launch({ ...range, args: [from] });
  const copy = program.kernel('copy');
  let best = Infinity;
  for (let repeat = 0; repeat < 4; repeat++) {
    const began = performance.now();
    for (let pass = 0; pass < COPIES; pass++) copy.launch({ ...range, args: [from, to] });
    await context.finish();
    best = Math.min(best, (performance.now() - began) / 1000);
  }
  return (from.byteLength * COPIES) / best;
}
