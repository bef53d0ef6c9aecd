import { parseArgs } from 'node:util';
import { openContext } from '@halocline/core';
import { backendNamed } from '../backends.js';
import { requirements } from './functions.js';
import { measure } from './measure.js';
import { drawSamples } from './samples.js';

const options = {
  backend: { type: 'string', default: 'webgpu' },
  samples: { type: 'string', default: '200000' },
} as const;

/** Prints each math function's largest error, and fails if any exceeds OpenCL's bound. */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const chosen = requirements.filter(
    ({ call }) => positionals.length === 0 || positionals.includes(call.split('(')[0]!),
  );
  if (chosen.length === 0) throw new Error(`No function is named ${positionals.join(' or ')}.`);

  await using context = await openContext({ backends: [backendNamed(values.backend)] });
  const samples = drawSamples(Number(values.samples));
  console.log(
    `Largest error in ulps, and the bound, over ${samples.x.length} samples on ${context.device.name}`,
  );
  for (const requirement of chosen) {
    const { ulps, description } = await measure(context, requirement, samples);
    const isBeyond = ulps > requirement.ulps;
    const figures = `${ulps.toFixed(2).padStart(8)} ${`${requirement.ulps}`.padStart(3)}`;
    console.log(
      `${requirement.call.padEnd(28)}${figures}${isBeyond ? `  FAILS: ${description}` : ''}`,
    );
    if (isBeyond) process.exitCode = 1;
  }
}
