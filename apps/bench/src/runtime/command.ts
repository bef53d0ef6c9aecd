/** What a launch and a transfer cost, beside PyOpenCL on the same device. */
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { startPyOpenCL, type Peer, type Workload } from './pyopencl.js';

const source = 'kernel void add(global int *counter, int amount) { counter[0] += amount; }';

interface Task {
  readonly title: string;
  /** The same task in the peer's script, if it has one. */
  readonly peerTask?: string;
  readonly start: () => unknown;
  readonly format: (seconds: number) => string;
}

async function launchTasks(context: Context, { launches }: Workload): Promise<Task[]> {
  const kernel = (await context.build(source)).kernel('add');
  const counter = context.buffer(Int32Array, 1);
  const format = (seconds: number): string => `${((1e6 * seconds) / launches).toFixed(2)} µs`;
  const withArguments = (): void => {
    for (let index = 0; index < launches; index++) {
      kernel.launch({ global: [1], args: [counter, index & 1] });
    }
  };
  const asSet = (): void => {
    kernel.set([counter, 1]);
    for (let index = 0; index < launches; index++) kernel.launch({ global: [1] });
  };
  return [
    {
      title: 'launch, with arguments',
      peerTask: 'launchWithArguments',
      start: withArguments,
      format,
    },
    { title: 'launch, arguments set before', peerTask: 'launchAsSet', start: asSet, format },
  ];
}

function transferTasks(context: Context, { bytes }: Workload): Task[] {
  const buffer = context.buffer(Uint8Array, bytes);
  const host = new Uint8Array(bytes).fill(1);
  const pinned = context.pinned(Uint8Array, bytes).array.fill(1);
  const format = (seconds: number): string => `${(bytes / seconds / 1e9).toFixed(2)} GB/s`;
  const size = `${bytes / 1e6} MB`;
  return [
    { title: `write ${size}`, peerTask: 'write', start: () => buffer.write(host), format },
    { title: `read ${size}`, peerTask: 'read', start: () => buffer.read({ into: host }), format },
    {
      title: `read ${size} into a new array`,
      peerTask: 'readNew',
      start: () => buffer.read(),
      format,
    },
    { title: `write ${size}, pinned`, start: () => buffer.write(pinned), format },
    { title: `read ${size}, pinned`, start: () => buffer.read({ into: pinned }), format },
  ];
}

/** Each side's best of some runs that alternate, from the first call until the queue is empty. */
async function compare(
  context: Context,
  task: Task,
  peer: Peer | undefined,
  rounds: number,
): Promise<string> {
  let [ours, theirs] = [Infinity, Infinity];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    task.start();
    await context.finish();
    ours = Math.min(ours, (performance.now() - start) / 1000);
    if (peer && task.peerTask) theirs = Math.min(theirs, await peer.time(task.peerTask));
  }
  const beside = theirs < Infinity ? [task.format(theirs), (theirs / ours).toFixed(2)] : ['', ''];
  return `| ${[task.title, task.format(ours), ...beside].join(' | ')} |`;
}

/** Resident megabytes just after each burst of launches, while the most are still queued. */
async function memoryAfterBursts(context: Context, task: Task): Promise<string[]> {
  const readings = [];
  for (let burst = 0; burst < 4; burst++) {
    if (burst > 0) task.start();
    readings.push((process.memoryUsage.rss() / 1e6).toFixed(0));
    await context.finish();
  }
  return readings;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      device: { type: 'string' },
      launches: { type: 'string', default: '100000' },
      megabytes: { type: 'string', default: '256' },
      rounds: { type: 'string', default: '5' },
    },
  });
  await using context = await openContext({ backends: [opencl], device: values.device });
  const launches = Number(values.launches);
  const workload = {
    device: context.device.name,
    source,
    launches,
    bytes: 1e6 * Number(values.megabytes),
  };
  const launching = await launchTasks(context, workload);
  await context.finish();
  const memory = await memoryAfterBursts(context, launching[0]!);
  using peer = await startPyOpenCL(workload);

  console.log(`| ${workload.device} | Halocline | PyOpenCL | speed, × PyOpenCL |`);
  console.log('| --- | --- | --- | --- |');
  for (const task of [...launching, ...transferTasks(context, workload)]) {
    console.log(await compare(context, task, peer, Number(values.rounds)));
  }
  console.log(`\nResident MB before, then after each ${launches} launches: ${memory.join(', ')}`);
}
