import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { compareFilters } from './filters.js';
import { jobRows } from './jobs.js';

const OPTIONS = {
  /** Parts of the jobs' names, with commas. */
  only: { type: 'string' },
  repeats: { type: 'string', default: '3' },
  /** Times each filter's computation on this device, in place of the jobs. */
  device: { type: 'string' },
  side: { type: 'string', default: '384' },
} as const;

export async function run(args: string[]): Promise<void> {
  const { only, repeats, device, side } = parseArgs({ args, options: OPTIONS }).values;
  const folder = await mkdtemp(join(tmpdir(), 'halocline-imaging-'));
  try {
    if (device) {
      await using context = await openContext({ backends: [opencl], device });
      return await compareFilters(context, folder, Number(side), context.device.type === 'gpu');
    }
    for (const [name, measure] of Object.entries(jobRows(folder, Number(repeats)))) {
      if (only && !only.split(',').some((part) => name.includes(part))) continue;
      console.log(`${name}: ${await measure()}`);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
