// Ends without closing its context, in the state that the argument names.
import { execFileSync } from 'node:child_process';
import { open, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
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
  // The driver reads a header that never ends, which must hold back neither a release nor the exit.
  async abandoning() {
    const program = await context.build(source);
    const header = join(tmpdir(), `halocline-endless-${process.pid}.h`);
    execFileSync('mkfifo', [header]);
    const stop = new AbortController();
    const text = `#define ENDLESS "${header}"\n#ifdef __clang__\n#include ENDLESS\n#endif`;
    context.build(text, { cache: false, signal: stop.signal });
    await promisify(open)(header, 'w');
    rmSync(header);
    program.close();
    stop.abort();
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
