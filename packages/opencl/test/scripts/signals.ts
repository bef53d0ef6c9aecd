// Listens for a signal before the driver starts, and sends it after a kernel has divided by zero.
import { once } from 'node:events';
import { openTestContext } from '../target.js';

const heard = once(process, 'SIGINT');
const context = await openTestContext();
const source = 'kernel void divide(global int *x) { x[0] = x[1] / x[2]; }';
const divide = (await context.build(source, { cache: false })).kernel('divide');
await divide.launch({ global: 1, args: [context.buffer(Int32Array.of(1, 1, 0))] });

const keepAlive = setTimeout(() => {}, 30_000);
process.kill(process.pid, 'SIGINT');
await heard;
clearTimeout(keepAlive);
console.log('heard');
