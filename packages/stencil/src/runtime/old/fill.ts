import { valueOf } from '../../ir/graph/build.js';
import { fusedRounds, passesOf } from '../../plan/passes.js';
import type { Sources } from '../executor.js';
import type { Moment } from '../../plan/orders.js';
import { sweepsOf } from '../../plan/fusion.js';
import type { Block } from '../memory/block.js';
import type { StencilDevice } from '../kernels/device-kernels.js';

/** Sets every cell that a block holds, from the field's source or else by its `init`. */
export async function fillBlock(
  device: StencilDevice,
  block: Block,
  sources: Sources,
  moment: Moment,
): Promise<void> {
  const { model, queue } = device;
  const { held } = block.layout;
  block.slots = [];
  const filled: number[] = [];
  for (const [field, { init }] of model.fields.entries()) {
    const source = sources.get(field);
    const constant = valueOf(init);
    if (source) await block.upload(field, source, held);
    else if (constant !== undefined) block.buffer(field).fill(constant, { queue });
    else continue;
    filled.push(field);
  }
  for (const operation of await device.initialiser(filled, moment)) block.bind(operation)(held);
  await queue.finish();
  await reserveSpares(device, block);
}

/** Fresh memory can take as long as hundreds of steps, which would spoil the pace and the speed. */
async function reserveSpares(device: StencilDevice, block: Block): Promise<void> {
  const { context, model } = device;
  if (model.run.rounds === 0) return;
  const outputs = sweepsOf(model).flatMap((sweep) => {
    const schedule = device.scheduleOf(sweep);
    return passesOf(model, sweep, schedule, fusedRounds(schedule)).flatMap((pass) => pass.outputs);
  });
  block.reserveSpares(new Set(outputs.map(({ field }) => field)));
  await context.queue.finish();
}
