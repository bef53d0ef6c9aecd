/** Stencil speed beside the copy limit and the peers. */
import { parseArgs } from 'node:util';
import { openContext, type Context } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { printCliffs } from './cliffs.js';
import { compare, reportFailure, requestOf, runOf, type Row, type Settings } from './compare.js';
import { measureCopy } from './copy-limit.js';
import { preparePeers } from './peers.js';
import { cellsIn, HEAT, PROBLEMS, SMALL, type Problem } from './problems.js';
import { giga, printTable } from './report.js';

const OPTIONS = {
  /** Names of problems, with commas; `small` is the 128² grid. */
  only: { type: 'string' },
  backends: { type: 'string', default: 'opencl' },
  device: { type: 'string' },
  /** Seconds of search for each problem: one number, or one for each backend. */
  tune: { type: 'string', default: '0' },
  shrink: { type: 'string', default: '1' },
  'no-peers': { type: 'boolean' },
  /** Times variants of the problems, and no peers. */
  cliffs: { type: 'boolean' },
  /** With `--cliffs`, parts of the variants' titles, with commas. */
  variants: { type: 'string' },
} as const;

async function compareAll(
  problems: readonly Problem[],
  contexts: readonly [Context, ...Context[]],
  settings: Settings,
  withPeers: boolean,
): Promise<Row[]> {
  const timers = await Promise.all(
    withPeers
      ? problems.map((problem) => preparePeers(requestOf(problem, settings)).catch(reportFailure))
      : [],
  );
  const copies: number[] = [];
  for (const context of contexts) {
    const bytesPerSecond = await measureCopy(context, cellsIn(runOf(HEAT, settings).shape));
    console.log(
      `Copy kernel on ${context.device.name}, ${context.device.backend}: ${giga(bytesPerSecond / 4)} Gcell/s of f32`,
    );
    copies.push(bytesPerSecond);
  }
  const rows: Row[] = [];
  for (const [index, problem] of problems.entries()) {
    const peers = (await timers[index]?.().catch(reportFailure)) ?? [];
    const row = await compare(problem, contexts, peers, Math.max(...copies), settings).catch(
      reportFailure,
    );
    if (!row) continue;
    rows.push(row);
    console.error(printTable([row]).split('\n').at(-1));
  }
  return rows;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const backends = [opencl, webgpu].filter(({ name }) => values.backends.split(',').includes(name));
  const [first, ...others] = await Promise.all(
    backends.map((backend) => openContext({ backends: [backend], device: values.device })),
  );
  if (!first) throw new Error('--backends takes opencl, webgpu or both, with a comma.');
  const device = first.device.type === 'cpu' ? 'cpu' : 'gpu';
  const settings = {
    device,
    shrink: Number(values.shrink),
    tuneSeconds: values.tune.split(',').map(Number),
  } as const;
  const problems = [...PROBLEMS, ...(device === 'gpu' ? [SMALL] : [])].filter(
    (problem) =>
      values.only?.split(',').includes(problem === SMALL ? 'small' : problem.name) ?? true,
  );

  if (values.cliffs) {
    for (const problem of problems)
      await printCliffs(problem, first, settings, values.variants?.split(','));
  } else {
    const rows = await compareAll(problems, [first, ...others], settings, !values['no-peers']);
    console.log(`\n${printTable(rows)}`);
  }
  for (const context of [first, ...others]) await context.close();
}
