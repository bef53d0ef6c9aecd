/** One problem, timed for Halocline on each backend and for every peer. */
import type { Context } from '@halocline/core';
import { describeLaunches } from './launches.js';
import { checkOurs, sampleStrideFor, timeOurs, tuneOurs, type Run } from './ours.js';
import type { PeerRequest, PeerResult } from './peers.js';
import { fileOf, SMALL, type Problem } from './problems.js';
import { startingFields } from './starting-field.js';

export interface Settings {
  readonly device: 'gpu' | 'cpu';
  /** Divides every side, for a trial. */
  readonly shrink: number;
  /** For each problem, by backend; 0 leaves the schedule to the cost model. */
  readonly tuneSeconds: readonly number[];
}

export interface Figure {
  readonly name: string;
  readonly cellsPerSecond: number;
}

export interface Row {
  readonly title: string;
  readonly shape: readonly number[];
  /** In cells of the problem's type. */
  readonly copyLimit: number;
  readonly ours: readonly (Figure & { readonly untunedShare: number | undefined })[];
  /** Each peer in its best spelling. */
  readonly peers: readonly Figure[];
}

const TOLERANCE = 2e-5;

/** One failure fails the benchmark, but its other figures are still worth having. */
export function reportFailure(error: unknown): undefined {
  console.error(String(error));
  process.exitCode = 1;
}

export function runOf(problem: Problem, { device, shrink }: Settings): Run {
  const isSmall = problem === SMALL;
  const shape = problem.shapes[device].map((side) => (isSmall ? side : Math.ceil(side / shrink)));
  return {
    file: fileOf(problem),
    shape,
    steps: isSmall ? 100_000 : { gpu: 600, cpu: 120 }[device],
  };
}

export function requestOf(problem: Problem, settings: Settings): PeerRequest {
  const { shape, steps } = runOf(problem, settings);
  const { device } = settings;
  const common = {
    problem: problem.name,
    shape,
    device,
    sampleStride: sampleStrideFor(shape),
    repeats: 3,
    patience: 1,
  };
  if (problem === SMALL) return { ...common, peers: ['jax'], checkSteps: 100, steps, unroll: 20 };
  // A peer takes the same time for every step, so it needs few.
  return device === 'gpu'
    ? { ...common, checkSteps: 24, steps: 60, unroll: 6 }
    : { ...common, checkSteps: 8, steps: 4, unroll: 1 };
}

function checkAgreement(
  problem: Problem,
  ours: Record<string, number[]>,
  { peer, spelling, samples }: PeerResult,
): void {
  for (const [field, expected] of Object.entries(ours)) {
    const at = expected.findIndex(
      (value, index) =>
        !(Math.abs(value - (samples[field]?.[index] ?? NaN)) <= TOLERANCE * (1 + Math.abs(value))),
    );
    if (at < 0) continue;
    reportFailure(
      `DISAGREEMENT in ${problem.name}: sample ${at} of ${field} is ${expected[at]}, but ${samples[field]?.[at]} with ${peer} (${spelling}).`,
    );
  }
}

export async function compare(
  problem: Problem,
  contexts: readonly Context[],
  peers: readonly PeerResult[],
  copiedBytesPerSecond: number,
  settings: Settings,
): Promise<Row> {
  const run = runOf(problem, settings);
  const ours: Row['ours'][number][] = [];
  const inputs = startingFields(problem, run.shape);
  for (const [index, context] of contexts.entries()) {
    if (problem.type === 'f64' && !context.device.capabilities.fp64) continue;
    const seconds = settings.tuneSeconds[index] ?? settings.tuneSeconds[0];
    const untunedShare = seconds
      ? await tuneOurs(context, run, seconds).catch(reportFailure)
      : undefined;
    ours.push({
      name: context.device.backend,
      cellsPerSecond: await timeOurs(context, run),
      untunedShare,
    });
    if (problem === SMALL) console.log(await describeLaunches(context, run));
    const samples = await checkOurs(context, run, inputs, requestOf(problem, settings).checkSteps);
    for (const result of peers) checkAgreement(problem, samples, result);
  }
  const bestOf = (name: string): Figure => ({
    name,
    cellsPerSecond: Math.max(
      ...peers.filter(({ peer }) => peer === name).map((result) => result.cellsPerSecond),
    ),
  });
  return {
    title: problem.title,
    shape: run.shape,
    copyLimit: copiedBytesPerSecond / (problem.type === 'f64' ? 8 : 4),
    ours,
    peers: [...new Set(peers.map(({ peer }) => peer))].map(bestOf),
  };
}
