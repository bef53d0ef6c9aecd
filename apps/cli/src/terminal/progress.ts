import type { Progress } from '@halocline/stencil';
import { showStatus, statusWidth } from './status-line.js';
import { formatDuration, formatNumber, formatRate } from './text.js';

const [NARROWEST_BAR, WIDEST_BAR] = [8, 24];

/** The progress bar as a line of at most `width` characters, given the share of the work that a second does. */
export function progressLine(progress: Progress, pace: number, width: number): string {
  const { step, steps, done, cellsPerSecond, monitors, batch } = progress;
  const facts = [
    batch && `grid ${batch.index + 1}/${batch.count}`,
    `step ${step}/${steps}`,
    cellsPerSecond > 0 && formatRate(cellsPerSecond),
    pace > 0 && `${formatDuration(Math.ceil((1 - done) / pace))} left`,
    ...Object.entries(monitors).map(([name, value]) => `${name} ${formatNumber(value, 3)}`),
  ];
  const text = facts.filter(Boolean).join('  ');
  const length = Math.max(NARROWEST_BAR, Math.min(WIDEST_BAR, width - text.length - 2));
  const filled = Math.round(length * done);
  return `${'█'.repeat(filled).padEnd(length, '░')}  ${text}`.slice(0, width);
}

/** A listener that draws the progress bar, or none if there is no terminal to draw it on. */
export function progressBar(): ((progress: Progress) => void) | undefined {
  if (statusWidth() === undefined) return undefined;
  // A resumed run starts part of the way, so the pace counts from the first report.
  let first: { readonly done: number; readonly at: number } | undefined;
  return (progress) => {
    const { done } = progress;
    const at = performance.now() / 1000;
    first ??= { done, at };
    showStatus(progressLine(progress, (done - first.done) / (at - first.at), statusWidth() ?? 0));
  };
}
