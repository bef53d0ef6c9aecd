/** `@halocline/algorithms` beside CuPy on a GPU, and beside PyOpenCL on a CPU. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { openContext, type Device } from '@halocline/core';
import { backendNamed } from '../backends.js';
import { benchFolder } from '../folders.js';
import { pythonFor } from '../speed/peers.js';
import { measure, tasksOn } from './tasks.js';

interface Figure {
  readonly seconds: number;
  readonly samples: readonly number[];
  readonly tolerance?: number;
}

type Figures = Record<string, Figure>;

async function measurePeer(device: Device, length: number, rounds: number): Promise<Figures> {
  const script = fileURLToPath(new URL('peers/algorithms.py', benchFolder));
  const kind = device.type === 'cpu' ? 'cpu' : 'gpu';
  const request = JSON.stringify({ kind, device: device.name, length, rounds });
  const { stdout } = await promisify(execFile)(pythonFor(kind), [script, request]);
  return JSON.parse(stdout) as Figures;
}

function agrees({ samples, tolerance }: Figure, peer: Figure): boolean {
  if (tolerance === undefined) return samples[0] === peer.samples[0];
  return samples.every(
    (ours, index) => Math.abs(ours - peer.samples[index]!) <= tolerance * Math.abs(ours),
  );
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      backends: { type: 'string', default: 'opencl' },
      device: { type: 'string' },
      power: { type: 'string' },
      rounds: { type: 'string' },
    },
  });
  const columns = new Map<string, Figures>();
  let first: Device | undefined;
  let [power, rounds] = [0, 0];
  for (const name of values.backends.split(',')) {
    await using context = await openContext({
      backends: [backendNamed(name)],
      device: values.device,
    });
    first ??= context.device;
    power = Number(values.power ?? (first.type === 'cpu' ? 22 : 28));
    rounds = Number(values.rounds ?? (first.type === 'cpu' ? 5 : 51));
    const figures: Figures = {};
    for (const [title, task] of Object.entries(await tasksOn(context, 2 ** power))) {
      figures[title] = { ...(await measure(task, rounds)), tolerance: task.tolerance };
    }
    columns.set(name, figures);
  }

  const peer = await measurePeer(first!, 2 ** power, rounds);
  const peerName = first!.type === 'cpu' ? 'PyOpenCL' : 'CuPy';
  const heads = [...columns.keys()].flatMap((name) => [`${name}, ms`, `× ${peerName}`]);
  const milliseconds = ({ seconds }: Figure): string =>
    String(Number((1000 * seconds).toPrecision(3)));
  const row = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
  row([`2^${power} elements on ${first!.name}`, `${peerName}, ms`, ...heads]);
  row(Array<string>(2 + heads.length).fill('---'));
  for (const [title, theirs] of Object.entries(peer)) {
    const cells = [...columns.values()].flatMap((figures) => {
      const ours = figures[title]!;
      if (agrees(ours, theirs))
        return [milliseconds(ours), (theirs.seconds / ours.seconds).toFixed(2)];
      process.exitCode = 1;
      return [milliseconds(ours), 'the results differ'];
    });
    row([title, milliseconds(theirs), ...cells]);
  }
}
