import { parseArgs } from 'node:util';
import { openContext } from '@halocline/core';
import { backendNamed } from '../backends.js';
import { FAST_KINDS } from './random-schedule.js';
import { compareSchedules } from './schedules.js';

const OPTIONS = {
  backend: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
  kind: { type: 'string', default: 'streaming' },
  first: { type: 'string', default: '1' },
  /** Every other seed cuts its grid into chunks. */
  cuts: { type: 'boolean' },
  /** The stencils have terms that neighbouring cells have in common. */
  nested: { type: 'boolean' },
  count: { type: 'string', default: '20' },
} as const;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const backends = [backendNamed(values.backend)];
  await using context = await openContext({ backends, device: values.device });
  const kind = FAST_KINDS.find((name) => name === values.kind);
  if (!kind) throw new Error(`--kind is one of ${FAST_KINDS.join(', ')}, not ${values.kind}.`);
  const [first, count] = [Number(values.first), Number(values.count)];
  let agreed = 0;
  for (let seed = first; seed < first + count; seed++) {
    const difference = await compareSchedules(context, kind, seed, {
      cuts: values.cuts && seed % 2 === 0,
      nested: values.nested,
    }).catch((error) => `Seed ${seed}: ${error}`);
    if (difference) console.log(difference.slice(0, 600));
    else agreed++;
  }
  console.log(
    `${agreed} of ${count} ${kind} schedules agree with plain on ${context.device.name}.`,
  );
  if (agreed < count) process.exitCode = 1;
}
