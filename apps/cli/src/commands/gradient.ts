import * as stencil from '@halocline/stencil';
import { questionOf, type FittingFlags, type QuestionFlags } from '../arguments/gradient.js';
import { checkpointOf, executionOptionsOf, stencilOptionsOf } from '../arguments/job.js';
import type * as Flags from '../arguments/options.js';
import { withContexts } from '../backends.js';
import { findStencil } from '../gallery.js';
import { interruptibly } from '../interruption.js';
import { joinedWorld } from '../launcher.js';
import { progressBar } from '../terminal/progress.js';
import { printNote, type Report } from '../terminal/report.js';
import { showStatus } from '../terminal/status-line.js';
import { counted, formatDuration, formatNumber, formatRate, table } from '../terminal/text.js';

type GradientFlags = Flags.StencilFlags &
  QuestionFlags &
  Flags.OutputFlags &
  Flags.PictureFlags &
  Flags.StoppingFlags &
  Flags.DeviceFlags &
  Flags.SchedulingFlags &
  Flags.CutFlags;

function optionsOf(flags: GradientFlags): Omit<stencil.GradientOptions, 'context'> {
  const {
    out: outputs,
    outType,
    like,
    rescale,
    overwrite,
    requireConverged,
    colormap,
    range,
  } = flags;
  const exchange = joinedWorld();
  if (!exchange?.rank) showStatus('Preparing…');
  return {
    ...stencilOptionsOf(flags),
    ...executionOptionsOf(flags),
    ...questionOf(flags),
    ...{ outputs, outType, like, rescale, overwrite, requireConverged, exchange },
    picture: { colormap, range },
    checkFinite: !flags.allowNonFinite,
    onBuild: (seconds) => showStatus(`Building kernels… ${Math.round(seconds)} s`),
  };
}

/** The arrays go to files, not into a report. */
function reportOf(
  result: stencil.ObjectiveResult,
  { out = [] }: GradientFlags,
  rows: readonly (readonly string[] | false)[],
): Report {
  const { device, backend, shape, batch, ranks } = result;
  const grid = [shape.join('x'), batch && `a batch of ${batch}`, ranks && `on ${ranks} ranks`];
  const lines = table([
    ['device', `${device} (${backend})`],
    ['grid', grid.filter(Boolean).join(', ')],
    ...rows,
    out.length > 0 && ['wrote', out.map(({ path }) => path).join(', ')],
  ]);
  return { data: { ...result, arrays: undefined }, lines };
}

function largestIn(cells: Float32Array | Float64Array): string {
  let largest = 0;
  for (let cell = 0; cell < cells.length; cell++)
    largest = Math.max(largest, Math.abs(cells[cell]!));
  return `up to ${formatNumber(largest)} in size`;
}

export async function gradient(name: string, flags: GradientFlags): Promise<Report> {
  const source = await findStencil(name);
  const options = { ...optionsOf(flags), onProgress: progressBar() };
  const result = await interruptibly('Stopping.', (signal) =>
    withContexts(flags, (context) => stencil.gradient(source, { ...options, context, signal })),
  );
  return reportOf(result, flags, [
    ['ran', `${counted(result.steps, 'step')}, forwards and back`],
    ['time', `${formatDuration(result.seconds)}, ${formatRate(result.cellsPerSecond)}`],
    ['objective', formatNumber(result.value)],
    ...Object.entries(result.gradients).map(([param, slope]) => [
      `by ${param}`,
      formatNumber(slope),
    ]),
    ...Object.entries(result.arrays).map(([array, cells]) => [`by ${array}`, largestIn(cells)]),
  ]);
}

export async function fit(
  name: string,
  flags: GradientFlags & FittingFlags & Flags.CheckpointFlags,
): Promise<Report> {
  const source = await findStencil(name);
  const checkpoint = checkpointOf(flags);
  let hasBegun = false;
  const options: Omit<stencil.FitOptions, 'context'> = {
    ...optionsOf(flags),
    checkpoint,
    bounds: Object.fromEntries(flags.bounds ?? []),
    iterations: flags.iterations,
    onProgress: progressBar(),
    onIteration({ iteration, value, params }) {
      hasBegun = true;
      const shown = Object.entries(params).map(([param, own]) => `${param} ${formatNumber(own)}`);
      printNote(
        [`iteration ${iteration}`, `objective ${formatNumber(value)}`, ...shown].join('  '),
      );
    },
  };
  const result = await interruptibly(
    checkpoint ? `Saving the fit in ${checkpoint.path}.` : 'Stopping.',
    (signal) =>
      withContexts(flags, (context) => stencil.fit(source, { ...options, context, signal })),
    () => !!checkpoint && hasBegun,
  );
  const { iterations, evaluations, resumedFrom, history, stopped, value } = result;
  return reportOf(result, flags, [
    resumedFrom !== undefined && ['resumed', `from iteration ${resumedFrom}`],
    [
      'ran',
      counted(iterations, 'iteration') +
        (stopped === 'minimum' ? ', until no step gained any more' : ''),
    ],
    ['time', `${formatDuration(result.seconds)}, for ${counted(evaluations, 'gradient')}`],
    ['objective', `${formatNumber(value)}, from ${formatNumber(history[0]!)}`],
    ...Object.entries(result.params).map(([param, own]) => [`param ${param}`, formatNumber(own)]),
  ]);
}
