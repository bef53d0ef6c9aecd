/** The schedule that a run picks by itself, beside the plain one and a tuned one. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findDevices } from '@halocline/core';
import { backendNamed } from '../backends.js';
import { reportFailure } from '../speed/compare.js';
import { giga } from '../speed/report.js';
import { APPLICATIONS, applicationsNamed, UNFITTED } from './applications.js';
import { acquaint, timeOurs, tuneOurs } from './ours.js';
import { line, titleOf } from './report.js';
import { setUp } from './trial.js';

const OPTIONS = {
  only: { type: 'string' },
  backend: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
  shrink: { type: 'string', default: '1' },
  /** Of the search, for each row. */
  seconds: { type: 'string', default: '20' },
} as const;

const PATIENCE = 1800;
const HEAD = ['application', 'untuned', 'plain', 'tuned', '÷ plain', '÷ tuned', 'tuned schedule'];

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const applications = applicationsNamed(values.only, [...APPLICATIONS, ...UNFITTED]);
  const shrink = Number(values.shrink);
  const [device] = await findDevices({
    backends: [backendNamed(values.backend)],
    device: values.device,
  });
  const folder = await mkdtemp(join(tmpdir(), 'halocline-bench-'));
  // The commands must know of no earlier search, and leave none behind.
  process.env.HALOCLINE_CACHE_DIR = join(folder, 'cache');
  try {
    await acquaint(device, shrink);
    console.log(`Gcell/s on ${device.name}\n\n${line(HEAD)}\n${line(HEAD.map(() => '---'))}`);
    for (const application of applications) {
      try {
        const trial = await setUp(application, folder, shrink);
        const speedOf = async (...flags: string[]): Promise<number> =>
          (await timeOurs(trial, device, PATIENCE, flags)).cellsPerSecond;
        const [untuned, plain] = [await speedOf(), await speedOf('--schedule', 'plain')];
        const found = await tuneOurs(trial, device, Number(values.seconds));
        const tuned = await speedOf();
        const shares = [plain, tuned].map((other) => (untuned / other).toFixed(2));
        console.log(line([titleOf(trial), ...[untuned, plain, tuned].map(giga), ...shares, found]));
      } catch (error) {
        reportFailure(`${application.name}: ${String(error)}`);
      }
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
