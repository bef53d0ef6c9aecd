import type { Progress } from '@halocline/stencil';
import { showStatus, statusWidth } from './status-line.js';
import { formatDuration, formatNumber, formatRate } from './text.js';

const [NARROWEST_BAR, WIDEST_BAR] = [8, 24];

/** The progress bar as a line of at most `width` characters, given the pace in steps a second. */
export function progressLine(progress: Progress, pace: number, width: number): string {
  const { step, steps, cellsPerSecond, monitors, batch = { index: 0, count: 1 } } = progress;
  const [done, total] = [batch.index * steps + step, batch.count * steps];
  const facts = [
    batch.count > 1 && `grid ${batch.index + 1}/${batch.count}`,
    `step ${step}/${steps}`,
    cellsPerSecond > 0 && formatRate(cellsPerSecond),
    pace > 0 && `${formatDuration(Math.ceil((total - done) / pace))} left`,
    ...Object.entries(monitors).map(([name, value]) => `${name} ${formatNumber(value, 3)}`),
  ];
  const text = facts.filter(Boolean).join('  ');
  const length = Math.max(NARROWEST_BAR, Math.min(WIDEST_BAR, width - text.length - 2));
  const filled = total > 0 ? Math.round((length * done) / total) : length;
  return `${'█'.repeat(filled).padEnd(length, '░')}  ${text}`.slice(0, width);
}

/** A listener that draws the progress bar, or none if there is no terminal to draw it on. */
export function progressBar(): ((progress: Progress) => void) | undefined {
  if (statusWidth() === undefined) return undefined;
  // A resumed run starts part of the way, so the pace counts from the first report.
  let first: { readonly done: number; readonly at: number } | undefined;
  return (progress) => {
    const done = (progress.batch?.index ?? 0) * progress.steps + progress.step;
    const at = performance.now() / 1000;
    first ??= { done, at };
    showStatus(progressLine(progress, (done - first.done) / (at - first.at), statusWidth() ?? 0));
  };
}
