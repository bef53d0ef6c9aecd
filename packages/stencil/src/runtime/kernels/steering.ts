import { findingsLayoutOf } from '../../codegen/monitors/tally.js';
import { generateSteering } from '../../codegen/steering/steering.js';
import { SEARCHERS } from '../../codegen/steering/tallies.js';
import { NO_EFFECT } from '../../plan/effect.js';
import { anyMoment, type Moment, type SteerOrder } from '../../plan/orders.js';
import type { KernelBuilder, Room } from './built-kernel.js';
import type { Routine } from './launch.js';

/** Takes the monitors of the launch that last measured any, and changes the buffer of uniforms. */
export async function steeringRoutine(
  builder: KernelBuilder,
  { group, isLook }: SteerOrder,
): Promise<Routine> {
  const { model, queue, readback } = builder;
  const { name, source } = generateSteering(model, group.monitors, isLook);
  const kernel = await builder.kernelOf(name, source);
  const { type, limits } = queue.device;
  const size = [type === 'cpu' ? 1 : Math.min(SEARCHERS, limits.maxWorkGroupSize)];
  const launch = ({ buffer, first, words }: Room, { uniforms, step }: Moment): void => {
    const values = [buffer, first, words, builder.bufferWith(uniforms), step];
    values.forEach((value, index) => kernel.set(index, value));
    kernel.launch({ global: size, local: size, queue });
  };

  // Drivers leave most of a build for the first launch.
  const [buffer, first] = readback.reserve(findingsLayoutOf(group.monitors).wordsFor(1));
  launch({ buffer, first, words: 0 }, anyMoment(model));
  await queue.finish();
  return {
    effect: { ...NO_EFFECT, mayHalt: true },
    kernel: { enqueue: ({ moment }) => launch(builder.lastTallies!, moment) },
  };
}
