// Terminates workers in the middle of a kernel, transfers and a build, then uses the device again.
import { once } from 'node:events';
import { isMainThread, parentPort } from 'node:worker_threads';
import { openTestContext } from '../target.js';
import { startWorker } from './in-worker.js';

const source = `kernel void churn(global uint *x) {
  for (int round = 0; round < 200; round++) x[get_global_id(0)] = (x[get_global_id(0)] * 3 + 1) / 2;
}`;

const context = await openTestContext();
if (isMainThread) {
  const workers = [startWorker(import.meta.url), startWorker(import.meta.url)];
  await Promise.all(
    workers.map((worker) => once(worker, 'message').then(() => worker.terminate())),
  );
  console.log((await context.buffer(Int32Array.of(7)).read())[0]);
} else {
  const churn = (await context.build(source)).kernel('churn');
  const length = 1 << 20;
  const buffer = context.wrap(new Uint32Array(length));
  churn.launch({ global: length, args: [buffer] });
  buffer.read();
  buffer.read({ into: context.pinned(Uint32Array, length).array });
  buffer.write(new Uint32Array(length));
  context.build(`${source} constant float unique = ${Math.random()};`, { cache: false });
  parentPort.postMessage('busy');
}
