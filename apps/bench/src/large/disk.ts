/**
 * Peak resident memory of runs from disk to disk, on grids of rising size. A plan's buffers grow with
 * the grid's cross-section until they reach the allowance, so each is shown beside its peak.
 */
import { tmpdir } from 'node:os';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { openContext } from '@halocline/core';
import { explainStencil, type RunResult } from '@halocline/stencil';
import { backendNamed } from '../backends.js';
import { heatMode, MOST_ERROR } from './heat-mode.js';
import { openWorkspace, outputOf } from './workspace.js';

const OPTIONS = {
  backend: { type: 'string', default: 'opencl' },
  shape: { type: 'string', multiple: true, default: ['1024x1024x256', '1024x1024x512'] },
  format: { type: 'string', multiple: true, default: ['npy', 'zarr'] },
  'host-memory-mib': { type: 'string', default: '512' },
  steps: { type: 'string', default: '8' },
  folder: { type: 'string', default: tmpdir() },
} satisfies ParseArgsConfig['options'];

/** For Node and the driver. PoCL's compiler takes 150 MB of it, unless its builds are cached. */
const ALLOWANCE_BYTES = 400e6;

const REPORT_PEAK =
  'data:text/javascript,' +
  "process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS} KiB`))";

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const mebibytes = Number(values['host-memory-mib']);
  const hostMemory = mebibytes * 2 ** 20;
  const limit = hostMemory + ALLOWANCE_BYTES;
  await using context = await openContext({ backends: [backendNamed(values.backend)] });
  const common = ['--backend', values.backend, '--host-memory', `${mebibytes}MiB`, '--json'];
  console.log(`With --host-memory ${mebibytes}MiB, the limit is ${Math.round(limit / 1e6)} MB.`);
  console.log(
    '| grid | format | chunks | seconds | peak MB | planned |\n| --- | --- | --- | --- | --- | --- |',
  );

  for (const shape of values.shape) {
    for (const format of values.format) {
      const heat = heatMode(shape.split('x').map(Number), Number(values.steps));
      await using workspace = await openWorkspace(values.folder, { heat });
      const [input, output] = [`in.${format}`, `out.${format}`];
      await outputOf(workspace.start('heat', [...common, '--steps', '0', '--out', input]));

      const started = performance.now();
      const files = ['--in', input, '--out', output];
      const child = workspace.start('heat', [...common, ...files], ['--import', REPORT_PEAK]);
      const { stdout, stderr } = await outputOf(child);
      const seconds = ((performance.now() - started) / 1000).toFixed(0);
      const { chunks } = JSON.parse(stdout) as RunResult;
      const peak = 1024 * Number(/peak (\d+) KiB/.exec(stderr)?.[1]);
      const { plan } = await explainStencil(heat, { context, hostMemory });
      const planned = plan.find((line) => line.startsWith('memory: '))?.replace('memory: ', '');
      const row = [shape, format, chunks, seconds, Math.round(peak / 1e6), planned];
      console.log(`| ${row.join(' | ')} |`);

      // With no step, the monitors compare the output file itself with the closed form.
      const check = await outputOf(
        workspace.start('heat', [...common, '--steps', '0', '--in', output]),
      );
      const { error = NaN } = (JSON.parse(check.stdout) as RunResult).monitors;
      if (!(error < MOST_ERROR)) throw new Error(`${output} is ${error} from the closed form.`);
      if (!(peak < limit)) throw new Error('The run took more memory than it may.');
    }
  }
}
