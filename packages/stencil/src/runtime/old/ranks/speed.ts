import type { Context } from '@halocline/core';
import { domainOf, withHalo } from '../../../plan/halo.js';
import { cellsOf } from '../../../ir/region.js';
import { layoutOf } from '../../../plan/layout.js';
import type { Model } from '../../../ir/model.js';
import { AXES, NO_REACH, widest, withComponent, ZERO, type Vector } from '../../../ir/space.js';
import { Block } from '../../memory/block.js';
import { operationsIn } from '../../../plan/effect.js';
import type { ScheduleOptions } from '../schedules.js';
import { StencilDevice } from '../../kernels/device-kernels.js';
import { statedScalars } from '../../drive/scalars.js';
import type { Order } from '../../../plan/orders.js';
import { sweepsOf } from '../../../plan/fusion.js';
import { fusedRounds, needsPlain } from '../../../plan/passes.js';

const TRIAL_SECONDS = 0.03;

/** Enough to fill a device and outgrow its caches. */
const TRIAL_CELLS = { cpu: 2 ** 22, other: 2 ** 25 };

function trialSize(size: Vector, cells: number): Vector {
  const longest = AXES.reduce((a, b) => (size[a] > size[b] ? a : b));
  if (size[0] * size[1] * size[2] <= cells) return size;
  return trialSize(withComponent(size, longest, Math.ceil(size[longest] / 2)), cells);
}

/**
 * Cells a second at which a device does one round of each sweep, on a sample of zeros. Undefined if
 * there is nothing that is safe to time: a loop on data might never end on them.
 */
export async function measureSpeed(
  context: Context,
  model: Model,
  options: ScheduleOptions,
): Promise<number | undefined> {
  const sweeps = sweepsOf(model).filter((sweep) => !needsPlain(sweep));
  if (sweeps.length === 0) return undefined;
  const cells = context.device.type === 'cpu' ? TRIAL_CELLS.cpu : TRIAL_CELLS.other;
  const region = { low: ZERO, high: trialSize(options.size, cells) };
  const device = await StencilDevice.open(context, model, { ...options, tune: 'never' });
  try {
    let seconds = 0;
    for (const sweep of sweeps) {
      const rounds = fusedRounds(device.scheduleOf(sweep));
      const order: Order = { kind: 'sweep', sweep, rounds, step: 0, scalars: statedScalars(model) };
      const operations = operationsIn((await device.compile([order])).byOrder.flat());
      const reach = operations.map((operation) => operation.reach).reduce(widest, NO_REACH);
      const block = new Block(
        context,
        model,
        layoutOf(withHalo(domainOf(model, [1, 1, 1]), region, reach)),
      );
      try {
        const run = async (): Promise<void> => {
          for (const operation of operations) block.bind(operation)(region);
          await device.queue.finish();
        };
        seconds += (await fastestOf(run)) / rounds;
      } finally {
        block.close();
      }
    }
    return cellsOf(region) / seconds;
  } finally {
    device.close();
  }
}

async function fastestOf(run: () => Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let total = 0; times.length < 3 || total < TRIAL_SECONDS; total += times.at(-1)!) {
    const started = performance.now();
    await run();
    times.push((performance.now() - started) / 1000);
  }
  return Math.min(...times);
}
