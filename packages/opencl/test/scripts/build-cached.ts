import { openTestContext } from '../target.js';

const context = await openTestContext();
const program = await context.build('kernel void answer(global int *out) { out[0] = 42; }');
const out = context.buffer(Int32Array, 1);
program.kernel('answer').launch({ global: 1, args: [out] });
console.log((await out.read())[0], program.fromCache);
await context.close();
