// Ends without closing its context, in the state that the argument names.
import { setTimeout } from 'node:timers/promises';
import { openTestContext } from '../target.js';

const source = `kernel void until_set(volatile global int *flag) { while (!flag[0]) {} }`;
const unseen = `${source} kernel void fresh(global float *x) { x[0] = sin(x[0] * ${Math.random()}f); }`;
const context = await openTestContext();

const states = {
  async idle() {
    context.pinned(Int32Array, 16);
    context.wrap(new Int32Array(16));
    const kernel = (await context.build(source)).kernel('until_set');
    await kernel.launch({ global: 1, args: [context.buffer(Int32Array.of(1))] });
  },
  async running() {
    const kernel = (await context.build(source)).kernel('until_set');
    await kernel.launch({ global: 1, args: [context.buffer(Int32Array.of(1))] });
    kernel.launch({ global: 1, args: [context.buffer(Int32Array.of(0))] });
    await setTimeout(50);
  },
  async compiling() {
    const kernel = (await context.build(unseen, { cache: false })).kernel('fresh');
    kernel.launch({ global: 1, args: [context.buffer(Float32Array, 1)] });
    await setTimeout(10);
  },
  async exiting() {
    await states.running();
    context.finish();
    context.build(unseen, { cache: false });
    await setTimeout(10);
    process.exit(3);
  },
};
await states[process.argv[2]]();
