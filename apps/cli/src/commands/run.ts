import { runJob, type RunResult } from '@halocline/stencil';
import { checkpointOf, executionOptionsOf, stencilOptionsOf } from '../arguments/job.js';
import type * as Flags from '../arguments/options.js';
import { withContexts } from '../backends.js';
import { findStencil } from '../gallery.js';
import { interruptibly } from '../interruption.js';
import { joinedWorld } from '../launcher.js';
import { progressBar } from '../terminal/progress.js';
import type { Report } from '../terminal/report.js';
import { showStatus } from '../terminal/status-line.js';
import { counted, formatDuration, formatNumber, formatRate, table } from '../terminal/text.js';

type RunFlags = Flags.StencilFlags &
  Flags.OutputFlags &
  Flags.PictureFlags &
  Flags.StoppingFlags &
  Flags.DeviceFlags &
  Flags.SchedulingFlags &
  Flags.CutFlags &
  Flags.CheckpointFlags;

export async function run(name: string, flags: RunFlags): Promise<Report> {
  const stencil = await findStencil(name);
  const { out: outputs, outEvery, outType, requireConverged, colormap, range } = flags;
  const options = {
    ...stencilOptionsOf(flags),
    ...executionOptionsOf(flags),
    outputs,
    outEvery,
    outType,
    like: flags.like,
    requireConverged,
    picture: { colormap, range },
    checkFinite: !flags.allowNonFinite,
    checkpoint: checkpointOf(flags),
    onProgress: progressBar(),
    exchange: joinedWorld(),
  };
  if (!options.exchange?.rank) showStatus('Preparing…');

  const note = options.checkpoint
    ? `Saving a checkpoint in ${options.checkpoint.path}.`
    : 'Stopping.';
  const result = await interruptibly(note, (signal) =>
    withContexts(flags, (context) => runJob(stencil, { ...options, context, signal })),
  );
  return { data: result, lines: describe(result, outputs?.map(({ path }) => path) ?? []) };
}

function describe(result: RunResult, written: readonly string[]): string[] {
  const {
    shape,
    steps,
    stopped,
    chunks,
    ranks,
    batch = 1,
    seconds,
    kernelSeconds,
    transferSeconds,
  } = result;
  const parts = [
    shape.join('x'),
    batch > 1 && `a batch of ${batch}`,
    chunks > 1 && `in ${chunks} chunks`,
    ranks !== undefined && `on ${ranks} ranks`,
  ];
  const values = Object.entries({ ...result.scalars, ...result.monitors });
  const ending =
    result.converged === false ? ', not converged' : stopped === 'until' ? ', until converged' : '';
  return table([
    ['device', `${result.device} (${result.backend})`],
    ['grid', parts.filter(Boolean).join(', ')],
    ['ran', counted(steps, 'step') + ending],
    ['time', `${formatDuration(seconds)}, ${formatRate(result.cellsPerSecond)}`],
    kernelSeconds !== undefined && ['kernel', formatDuration(kernelSeconds)],
    transferSeconds !== undefined && ['transfers', formatDuration(transferSeconds)],
    ...values.map(([label, value]) => [label, formatNumber(value)]),
    written.length > 0 && ['wrote', written.join(', ')],
  ]);
}
