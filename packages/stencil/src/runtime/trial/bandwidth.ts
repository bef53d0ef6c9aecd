import type { Context } from '@halocline/core';
import { coverBox, groupLimitsOf } from '../../codegen/work-group.js';
import { recallBandwidth, rememberBandwidth } from '../../tune/memory.js';

/** Far more than any cache holds. WebGPU may bind only the lesser. */
const SIZES = [2 ** 28, 2 ** 27];
/** The wait for a result, up to a millisecond on WebGPU, must be lost in a timing. */
const LEAST_SECONDS = 0.02;
const ROW = 4096;

/** A kernel, since a driver's own copy may go through a slower engine. */
const COPY = `kernel void copy(global const uint4 *restrict source, global uint4 *restrict target) {
  const uint index = get_global_id(1) * ${ROW} + get_global_id(0);
  target[index] = source[index];
}`;

/** In bytes a second, read and written. */
export async function measureBandwidth(context: Context, bytes: number): Promise<number> {
  using program = await context.build({ name: 'bandwidth.cl', text: COPY });
  using source = context.buffer(Uint32Array, bytes / 4);
  using target = context.buffer(Uint32Array, bytes / 4);
  const kernel = program.kernel('copy');
  const range = coverBox(
    [ROW, bytes / 16 / ROW, 1],
    [256, 1, 1],
    groupLimitsOf(kernel, context.device),
  );
  const secondsFor = async (copies: number): Promise<number> => {
    const began = performance.now();
    for (let copy = 0; copy < copies; copy++) kernel.launch({ ...range, args: [source, target] });
    await context.queue.finish();
    return (performance.now() - began) / 1000;
  };
  // The first launch ends the build.
  await secondsFor(1);
  const each = Math.min(await secondsFor(4), await secondsFor(4)) / 4;
  const copies = Math.ceil(LEAST_SECONDS / each);
  return (2 * bytes * copies) / Math.min(await secondsFor(copies), await secondsFor(copies));
}

/** No driver tells a GPU's bandwidth, so it is measured once, when a grid has room for that. */
export async function bandwidthOf(
  context: Context,
  mayMeasure: boolean,
  gridBytes: number,
): Promise<number | undefined> {
  const { device } = context;
  if (device.type === 'cpu') return undefined;
  const known = await recallBandwidth(device);
  const bytes = SIZES.find((size) => size <= device.limits.maxBinding);
  if (known || !mayMeasure || !bytes || gridBytes < 2 * bytes) return known;
  const bandwidth = await measureBandwidth(context, bytes);
  await rememberBandwidth(device, bandwidth);
  return bandwidth;
}
