import { GridInputError } from '../model/errors.js';
import type { GridOutput, Pending } from '../model/grid.js';
import type { CreateOptions } from '../model/options.js';
import { createGrid } from './create.js';
import { nothing, pending } from './pending.js';
import { fillPlaceholder, hasPlaceholder } from './placeholder.js';

/** A grid at several steps of a run. */
export interface GridSeries extends Pending {
  /** The output for one step. A numbered file appears when it is committed; a frame, with the series. */
  at(step: number): Promise<GridOutput>;
}

/** Whether a path stands for several steps: it holds `{t}`, or names an animation. */
export function isSeries(path: string): boolean {
  return hasPlaceholder(path, 't') || /\.gif$/i.test(path);
}

/**
 * Starts snapshots: numbered files for `u_{t}.npy` or `u_{t:05}.png`, or one animation for
 * `run.gif`. A bad path fails here.
 */
export async function createSeries(pattern: string, options: CreateOptions): Promise<GridSeries> {
  if (!isSeries(pattern)) {
    throw new GridInputError(
      `${pattern} would be overwritten by each snapshot. Put {t} in its name, as in u_{t}.npy, or write a .gif.`,
    );
  }
  if (!hasPlaceholder(pattern, 't')) {
    return (await import('./animation.js')).createAnimation(pattern, options);
  }
  const at = (step: number): Promise<GridOutput> => {
    const title = titleAt(options.picture?.title ?? options.arrayName, step);
    return createGrid(fillPlaceholder(pattern, 't', step), {
      ...options,
      picture: { ...options.picture, title },
    });
  };
  await (await at(0)).abort();
  return { at, ...pending(pattern, { commit: nothing, abort: nothing }) };
}

export function titleAt(title: string | undefined, step: number): string {
  return title ? `${title}, step ${step}` : `step ${step}`;
}
