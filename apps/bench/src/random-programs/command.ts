import { isDeepStrictEqual, parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { reduceProgram, runProgram } from './differential.js';
import { generateProgram } from './program.js';

const options = {
  first: { type: 'string', default: '1' },
  count: { type: 'string', default: '20' },
  statements: { type: 'string', default: '12' },
  /** Print each faulty program, cut down to what shows the fault. */
  reduce: { type: 'boolean', default: false },
  /** Print the programs instead of running them. */
  print: { type: 'boolean', default: false },
} as const;

/** Runs seeded random programs on both backends, and fails if any two results differ. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options });
  const seeds = Array.from({ length: Number(values.count) }, (_, index) => +values.first + index);
  const sourceOf = (seed: number): string => generateProgram(seed, Number(values.statements));
  if (values.print) return seeds.forEach((seed) => console.log(sourceOf(seed)));

  await using native = await openContext({ backends: [opencl] });
  await using translated = await openContext({ backends: [webgpu] });
  let faults = 0;
  for (const seed of seeds) {
    const fault = await findFault(native, translated, sourceOf(seed));
    if (!fault) continue;
    faults++;
    console.log(`seed ${seed}: ${fault}`);
    if (!values.reduce) continue;
    const hasFault = async (candidate: string): Promise<boolean> =>
      kindOf(await findFault(native, translated, candidate).catch(() => '')) === kindOf(fault);
    console.log(await reduceProgram(sourceOf(seed), hasFault));
  }
  const devices = `${native.device.name} and ${translated.device.name}`;
  console.log(`${seeds.length - faults} of ${seeds.length} programs agree on ${devices}.`);
  if (faults > 0) process.exitCode = 1;
}

/** How the translation goes wrong, or ''. Rejects if OpenCL itself refuses the program. */
async function findFault(native: Context, translated: Context, source: string): Promise<string> {
  const expected = await runProgram(native, source);
  try {
    const actual = await runProgram(translated, source);
    return isDeepStrictEqual(actual, expected) ? '' : 'the results differ';
  } catch (error) {
    return String(error);
  }
}

function kindOf(fault: string): string {
  return fault.split(':')[0]!;
}
