/** Kills runs at random moments, resumes them, and compares what they write with an unbroken run. */
import { once } from 'node:events';
import { readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { StencilDefinition } from '@halocline/stencil';
import { openWorkspace, outputOf } from './workspace.js';

const OPTIONS = {
  backend: { type: 'string', default: 'opencl' },
  kills: { type: 'string', default: '50' },
  folder: { type: 'string', default: tmpdir() },
} as const;

/** Two fields, a scalar, a source and a probe: each kind of state that a checkpoint holds. */
const WAVE: StencilDefinition = {
  shape: [96, 80, 32],
  steps: 40,
  fields: { u: { init: 'random(0)', boundary: { default: 'mirror', y: 'wrap' } }, before: {} },
  scalars: { gain: { init: 0.1, next: '0.1 + 0.5 * gain' } },
  update:
    'real around = u(-1,0,0) + u(1,0,0) + u(0,-1,0) + u(0,1,0) + u(0,0,-1) + u(0,0,1);' +
    'u = 2 * u - before + gain * (around - 6 * u); before = u(0,0,0);',
  sources: [{ field: 'u', at: [40.5, 30, 20], add: 'sin(0.3 * t)' }],
  probes: { line: { value: 'u', from: [0, 40, 30], to: [95, 40, 30], count: 20 } },
  monitors: { energy: { sum: 'u * u' } },
  every: 7,
};

const OUTPUTS = { u: 'u.npy', before: 'before.npy', line: 'line.csv', monitors: 'monitors.csv' };
const CUTS = [[], ['--slices', '1x3x1'], ['--chunk', '96x50x25']];

/** Spreads moments evenly over a run without ever repeating one. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  await using workspace = await openWorkspace(values.folder, { wave: WAVE });
  const inFolder = (name: string): string => join(workspace.folder, name);
  const files = Object.values(OUTPUTS);
  const plain = Object.entries(OUTPUTS).flatMap(([name, file]) => ['--out', `${name}=${file}`]);
  plain.push('--backend', values.backend);
  const saving = [...plain, '--checkpoint', 'saved.zarr', '--checkpoint-every', '5', '--resume'];
  const argsOf = (trial: number): string[] => [...saving, ...CUTS[trial % CUTS.length]!];
  const takeOutputs = async (): Promise<Buffer> => {
    const contents = await Promise.all(files.map((file) => readFile(inFolder(file))));
    for (const name of [...files, 'saved.zarr']) {
      await rm(inFolder(name), { recursive: true, force: true });
    }
    return Buffer.concat(contents);
  };

  await outputOf(workspace.start('wave', plain));
  const expected = await takeOutputs();
  const durations: number[] = [];
  for (const trial of CUTS.keys()) {
    const started = performance.now();
    await outputOf(workspace.start('wave', argsOf(trial)));
    durations.push(performance.now() - started);
    await takeOutputs();
  }

  const tally = { killed: 0, withCheckpoint: 0, whileWriting: 0 };
  for (let trial = 0, moment = Math.random(); tally.killed < Number(values.kills); trial++) {
    moment = (moment + GOLDEN_RATIO) % 1;
    const child = workspace.start('wave', argsOf(trial));
    const ended = once(child, 'close');
    const started = performance.now();
    const timer = setTimeout(() => child.kill('SIGKILL'), moment * durations[trial % CUTS.length]!);
    const [, signal] = await ended;
    clearTimeout(timer);
    if (signal !== 'SIGKILL') {
      // The machine has become faster, and later moments must still fall within a run.
      durations[trial % CUTS.length] = performance.now() - started;
    } else {
      const left = await readdir(workspace.folder, { withFileTypes: true });
      tally.killed++;
      if (left.some(({ name }) => name === 'saved.zarr')) tally.withCheckpoint++;
      if (left.some((entry) => entry.isDirectory() && entry.name[0] === '.')) tally.whileWriting++;
    }
    // The resumed run is cut in another way than the killed one.
    await outputOf(workspace.start('wave', argsOf(trial + 1)));
    if (!expected.equals(await takeOutputs())) {
      throw new Error(`The run that was killed ${moment.toFixed(3)} of the way in has other bits.`);
    }
    if (signal && tally.killed % 10 === 0) console.error(`${tally.killed} resumed so far`);
  }
  console.log(
    `${tally.killed} runs killed: ${tally.withCheckpoint} had a checkpoint, and ` +
      `${tally.whileWriting} were writing one. Each resumed to the same bits.`,
  );
}
