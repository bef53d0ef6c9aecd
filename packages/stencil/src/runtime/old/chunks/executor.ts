import type { Context } from '@halocline/core';
import type { Model } from '../../../ir/model.js';
import { StencilDevice } from '../../kernels/device-kernels.js';
import type { Executor } from '../../executor.js';
import { openResident } from '../resident.js';
import { arrange, isOneBlock, type ArrangeOptions } from '../../../plan/planner.js';
import { BlocksExecutor } from './blocks.js';
import { handWrittenPhase } from './hand-written/phase.js';
import { Stopwatch } from '../../stopwatch.js';
import { StreamExecutor } from '../stream-executor.js';
import { Workshop } from './workshop.js';

export interface ExecutorOptions extends ArrangeOptions {
  /** Stops a sweep between two chunks. The fields are then lost. */
  readonly signal?: AbortSignal | undefined;
}

/** An executor on one device, for a grid of any size. */
export async function openExecutor(
  context: Context,
  model: Model,
  options: ExecutorOptions,
): Promise<Executor> {
  const { plan, scheduling } = await arrange(context, model, options);
  const isHandWritten = handWrittenPhase(model) !== undefined;
  if (plan.kind === 'blocks' && isOneBlock(plan) && !isHandWritten)
    return openResident(context, model, { ...options, avoidedPitch: plan.avoidedPitch });

  const wantsTimes = isHandWritten || context.queue.profiling;
  const stopwatch = new Stopwatch(context, wantsTimes && context.device.capabilities.timings);
  const queue = stopwatch.createQueue();
  try {
    const device = await StencilDevice.open(context, model, { ...scheduling, queue });
    const workshop = await Workshop.open(device, stopwatch, plan.cuts);
    return plan.kind === 'blocks'
      ? new BlocksExecutor(workshop, plan)
      : new StreamExecutor(workshop, plan, options.signal);
  } catch (error) {
    await queue.close();
    throw error;
  }
}
