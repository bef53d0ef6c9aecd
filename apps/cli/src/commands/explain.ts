import { formatBytes } from '@halocline/grid';
import { explainGradient, explainStencil } from '@halocline/stencil';
import { questionOf, type QuestionFlags } from '../arguments/gradient.js';
import { executionOptionsOf, stencilOptionsOf } from '../arguments/job.js';
import type {
  DeviceFlags,
  CutFlags,
  ExplainFlags,
  SchedulingFlags,
  StencilFlags,
} from '../arguments/options.js';
import { withContexts } from '../backends.js';
import { findStencil } from '../gallery.js';
import type { Report } from '../terminal/report.js';
import { formatSchedule } from '../terminal/schedule.js';
import { table } from '../terminal/text.js';
import { summaryRows } from './check.js';

export async function explain(
  name: string,
  flags: StencilFlags & DeviceFlags & SchedulingFlags & CutFlags & QuestionFlags & ExplainFlags,
): Promise<Report> {
  const stencil = await findStencil(name);
  const options = { ...stencilOptionsOf(flags), ...executionOptionsOf(flags) };
  const explanation = await withContexts(flags, async (context) => {
    const all = { ...options, context, passes: flags.passes };
    const run = await explainStencil(stencil, all);
    if (!(flags.wrt ?? flags.of ?? flags.fit)) return run;
    const back = await explainGradient(stencil, { ...all, ...questionOf(flags) });
    const passes = run.passes && [...run.passes, ...back.passes!];
    return { ...run, ...back, passes, sweeps: [...run.sweeps, ...back.sweeps] };
  });
  const { device, backend, memory, plan } = explanation;
  const sweeps = explanation.sweeps.map((sweep) =>
    flags.source ? sweep : { ...sweep, kernels: [] },
  );
  const overview = table([
    ...summaryRows(explanation),
    ['device', `${device} (${backend})`],
    ['memory', formatBytes(memory)],
    ...plan.map((line, index) => [index === 0 ? 'plan' : '', line]),
    ...sweeps.map(({ schedule }, index) => [
      index === 0 ? 'schedule' : '',
      formatSchedule(schedule),
    ]),
  ]);
  const sources = new Set(
    sweeps.flatMap(({ kernels }) => kernels.map(({ source }) => `\n${source.trimEnd()}`)),
  );
  const graphs = (explanation.passes ?? []).flatMap(({ name, graph }) => [
    `\n== ${name}`,
    ...graph,
  ]);
  return { data: { ...explanation, sweeps }, lines: [...overview, ...graphs, ...sources] };
}
