import { checkStencil, type StencilSummary } from '@halocline/stencil';
import { stencilOptionsOf } from '../arguments/job.js';
import type { StencilFlags } from '../arguments/options.js';
import { findStencil } from '../gallery.js';
import { printWarning, type Report } from '../terminal/report.js';
import { counted, table } from '../terminal/text.js';

export async function check(name: string, flags: StencilFlags): Promise<Report> {
  const warnings: string[] = [];
  const onWarning = (message: string): void => {
    warnings.push(message);
    printWarning(message);
  };
  const summary = await checkStencil(await findStencil(name), {
    ...stencilOptionsOf(flags),
    onWarning,
  });
  const verdict =
    warnings.length > 0 ? `is valid, with ${counted(warnings.length, 'warning')}` : 'is valid';
  return {
    data: { ...summary, warnings },
    lines: [`${name} ${verdict}.`, ...table(summaryRows(summary))],
  };
}

export function summaryRows(summary: StencilSummary): (string[] | false)[] {
  const { shape, steps, stages, reach, monitors, scalars, probes, derivations } = summary;
  const isTimed = derivations.some((line) => line.startsWith('time:'));
  const fields = summary.fields.map(
    ({ name, type, components, written }) =>
      `${name}${components > 1 ? `[${components}]` : ''} ${type}${written ? '' : ' (only read)'}`,
  );
  const reaches = reach.low.map((low, axis) => `${'xyz'[axis]} ${-low}..${reach.high[axis]}`);
  return [
    ['grid', shape?.join('x') ?? 'from --shape or --in'],
    ['fields', fields.join(', ')],
    ['update', counted(stages, 'stage') + (isTimed ? '' : `, ${counted(steps, 'step')}`)],
    ...derivations.map((line) => line.split(/: (.*)/, 2)),
    ['reach', reaches.join(', ')],
    ...Object.entries({ monitors, scalars, probes }).map(
      ([label, names]) => names.length > 0 && [label, names.join(', ')],
    ),
  ];
}
