import { type TuneProgress, tuneStencil } from '@halocline/stencil';
import { cutOptionsOf, stencilOptionsOf } from '../arguments/job.js';
import type { CutFlags, DeviceFlags, StencilFlags, TuneFlags } from '../arguments/options.js';
import { withContext } from '../backends.js';
import { findStencil } from '../gallery.js';
import { interruptibly } from '../interruption.js';
import type { Report } from '../terminal/report.js';
import { formatSchedule } from '../terminal/schedule.js';
import { showStatus } from '../terminal/status-line.js';
import { counted, formatRate, table } from '../terminal/text.js';

function onProgress({ sweep, sweeps, tried, cellsPerSecond }: TuneProgress): void {
  const place = sweeps > 1 ? `sweep ${sweep + 1}/${sweeps}  ` : '';
  showStatus(`${place}${counted(tried, 'schedule')} tried  best ${formatRate(cellsPerSecond)}`);
}

export async function tune(
  name: string,
  flags: StencilFlags & DeviceFlags & CutFlags & TuneFlags,
): Promise<Report> {
  const stencil = await findStencil(name);
  const options = {
    ...stencilOptionsOf(flags),
    ...cutOptionsOf(flags),
    seconds: flags.seconds,
    onProgress,
  };
  showStatus('Preparing…');
  const result = await interruptibly('Stopping.', (signal) =>
    withContext(flags, (context) => tuneStencil(stencil, { ...options, context, signal })),
  );
  const rows = result.sweeps.flatMap(
    ({ schedule, cellsPerSecond, untunedCellsPerSecond, tried }) => [
      ['schedule', formatSchedule(schedule)],
      [
        'speed',
        `${formatRate(cellsPerSecond)}, the best of ${tried}; untuned, ${formatRate(untunedCellsPerSecond)}`,
      ],
    ],
  );
  return {
    data: result,
    lines: table([['device', `${result.device} (${result.backend})`], ...rows]),
  };
}
