import type { Context } from '@halocline/core';
import { recallBandwidth, rememberBandwidth } from '../../tune/memory.js';

/** Far more than any cache holds. */
const BYTES = 2 ** 28;
const COPIES = 8;

async function measure(context: Context): Promise<number> {
  using source = context.buffer(Uint32Array, BYTES / 4);
  using target = context.buffer(Uint32Array, BYTES / 4);
  let best = Infinity;
  for (let timing = 0; timing < 3; timing++) {
    const began = performance.now();
    for (let copy = 0; copy < COPIES; copy++) source.copyTo(target);
    await context.queue.finish();
    best = Math.min(best, (performance.now() - began) / 1000);
  }
  return (2 * BYTES * COPIES) / best;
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
  if (known || !mayMeasure || gridBytes < 2 * BYTES || device.limits.maxAllocation < BYTES)
    return known;
  const bandwidth = await measure(context);
  await rememberBandwidth(device, bandwidth);
  return bandwidth;
}
