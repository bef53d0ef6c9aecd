import { setFlagsFromString } from 'node:v8';
import {
  runEach,
  runJob,
  type EachResult,
  type FileResult,
  type MemberResult,
  type Progress,
  type RunResult,
} from '@halocline/stencil';
import { checkpointOf, executionOptionsOf, stencilOptionsOf } from '../arguments/job.js';
import type * as Flags from '../arguments/options.js';
import { withContexts } from '../backends.js';
import { chainOf } from '../arguments/chain.js';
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
  Flags.CheckpointFlags &
  Flags.EachFlags;

export async function run(names: readonly string[], flags: RunFlags): Promise<Report> {
  const { stencils, inputs } = await chainOf(names, flags.in);
  const { each } = flags;
  const { out: outputs, outEvery, outType, requireConverged, colormap, range } = flags;
  const showProgress = progressBar();
  let hasStepped = false;
  const onProgress = (progress: Progress): void => {
    hasStepped = true;
    if (!each) showProgress?.(progress);
  };
  const options = {
    ...stencilOptionsOf(flags),
    ...executionOptionsOf(flags),
    inputs,
    outputs,
    outEvery,
    outType,
    like: flags.like,
    rescale: flags.rescale,
    overwrite: flags.overwrite,
    requireConverged,
    picture: { colormap, range },
    checkFinite: !flags.allowNonFinite,
    checkpoint: checkpointOf(flags),
    onProgress,
    onBuild: (seconds: number) => showStatus(`Building kernels… ${Math.round(seconds)} s`),
    exchange: joinedWorld(),
  };
  if (!options.exchange?.rank) showStatus('Preparing…');

  const note = options.checkpoint
    ? `Saving a checkpoint in ${options.checkpoint.path}.`
    : 'Stopping.';
  // Only rank 0 hears of progress.
  const hasUnsaved = (): boolean =>
    !!options.checkpoint && (hasStepped || !!options.exchange?.rank);
  if (each) {
    // Pixels that come and go would have V8 sweep its small heap for nearly every file.
    setFlagsFromString('--heap-growing-percent=400');
    const onFile = ({ input }: FileResult, done: number, count: number): void =>
      showStatus(`${done}/${count} files  ${input}`);
    const result = await interruptibly(
      note,
      (signal) =>
        withContexts(flags, (context) =>
          runEach(stencils, { ...options, context, signal, each, onFile }),
        ),
      hasUnsaved,
    );
    // Bytecode that is saved under other flags than the next start's would be rejected.
    setFlagsFromString('--heap-growing-percent=0');
    return { data: result, lines: describeEach(result, flags) };
  }
  const result = await interruptibly(
    note,
    (signal) => withContexts(flags, (context) => runJob(stencils, { ...options, context, signal })),
    hasUnsaved,
  );
  return { data: result, lines: describe(result, flags) };
}

function describeEach(
  { device, backend, files, seconds }: EachResult,
  { out }: RunFlags,
): string[] {
  return table([
    ['device', `${device} (${backend})`],
    ['ran', `on ${counted(files.length, 'file')}`],
    ['time', `${formatDuration(seconds)}, with reading and writing`],
    !!out && ['wrote', out.map(({ path }) => path).join(', ')],
  ]);
}

function describe(result: RunResult, { out = [], resume, vary }: RunFlags): string[] {
  const written = out.map(({ path }) => path);
  const {
    shape,
    steps,
    resumedFrom,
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
  // Each has its kind in front, since a user's `time` is not the time that the run took.
  const values = Object.entries({ scalar: result.scalars, monitor: result.monitors }).flatMap(
    ([kind, byName]) =>
      Object.entries(byName).map(([name, value]) => [`${kind} ${name}`, formatNumber(value)]),
  );
  const start =
    resumedFrom === undefined
      ? 'no checkpoint yet, so from step 0'
      : `from step ${resumedFrom}, and now at step ${steps}`;
  const reached = result.time === undefined ? '' : `, to time ${formatNumber(result.time)}`;
  const ending =
    result.converged === false ? ', not converged' : stopped === 'until' ? ', until converged' : '';
  return table([
    ['device', `${result.device} (${result.backend})`],
    ['grid', parts.filter(Boolean).join(', ')],
    resume === true && [resumedFrom === undefined ? 'started' : 'resumed', start],
    [
      'ran',
      (result.chain?.map((link) => `${link.name} for ${stepsOf(link)}`).join(', ') ??
        stepsOf(result)) +
        reached +
        ending,
    ],
    ['time', `${formatDuration(seconds)}, ${formatRate(result.cellsPerSecond)}`],
    kernelSeconds !== undefined && ['kernel', formatDuration(kernelSeconds)],
    transferSeconds !== undefined && ['transfers', formatDuration(transferSeconds)],
    ...(vary ? [] : values),
    written.length > 0 && ['wrote', written.join(', ')],
  ]).concat(vary ? ['', ...describeMembers(result.members!)] : []);
}

const stepsOf = ({ steps, resumedFrom = 0 }: RunResult): string =>
  counted(steps - resumedFrom, 'step');

const MOST_MEMBERS_SHOWN = 24;

function describeMembers(members: readonly MemberResult[]): string[] {
  const { params, monitors } = members[0]!;
  const rows = members
    .slice(0, MOST_MEMBERS_SHOWN)
    .map((member) => [
      ...Object.values(member.params).map((value) => formatNumber(value)),
      `${member.steps}${member.converged === false ? ', not converged' : ''}`,
      ...Object.values(member.monitors).map((value) => formatNumber(value)),
    ]);
  const more = members.length - rows.length;
  return [
    ...table([[...Object.keys(params), 'steps', ...Object.keys(monitors)], ...rows]),
    ...(more > 0 ? [`and ${more} more, which --json lists`] : []),
  ];
}
