import { GridInputError } from '../model/errors.js';
import type { GridOutput, Pending, ReadableGrid } from '../model/grid.js';
import type { CreateOptions } from '../model/options.js';
import { withdraw } from '../storage/staging.js';
import { createGrid } from './create.js';
import { earlierFiles } from './numbered.js';
import { nothing, pending } from './pending.js';
import { fillPlaceholder, hasPlaceholder } from './placeholder.js';

/** What an animation shows so far. */
export interface Frames {
  readonly steps: readonly number[];
  /** A row for each step. */
  readonly cells: ReadableGrid;
}

/** What snapshots to write. */
export interface SeriesOptions extends CreateOptions {
  /**
   * Tells the steps that the series may come to have. Its first file then replaces a whole earlier
   * series, and files of other steps are an error without `overwrite`. By default it adds to what is there.
   */
  readonly mayHave?: ((step: number) => boolean) | undefined;
}

/** A grid at several steps of a run. */
export interface GridSeries extends Pending {
  /** The output for one step. A numbered file appears when it is committed; a frame, with the series. */
  at(step: number): Promise<GridOutput>;
  /** An animation's frames, until it is committed. */
  frames?(): Frames;
  /** Starts an animation with the frames of another. Says whether they fit it. */
  restore?(frames: Frames): Promise<boolean>;
}

/** Whether a path stands for several steps: it holds `{t}`, or names an animation. */
export function isSeries(path: string): boolean {
  return hasPlaceholder(path, 't') || /\.gif$/i.test(path);
}

/**
 * Starts snapshots: numbered files for `u_{t}.npy` or `u_{t:05}.png`, or one animation for
 * `run.gif`. A bad path fails here.
 */
export async function createSeries(pattern: string, options: SeriesOptions): Promise<GridSeries> {
  if (!isSeries(pattern)) {
    throw new GridInputError(
      `${pattern} would be overwritten by each snapshot. Put {t} in its name, as in u_{t}.npy, or write a .gif.`,
    );
  }
  if (!hasPlaceholder(pattern, 't')) {
    return (await import('./animation.js')).createAnimation(pattern, options);
  }
  const create = (step: number): Promise<GridOutput> => {
    const title = titleAt(options.picture?.title ?? options.arrayName, step);
    return createGrid(fillPlaceholder(pattern, 't', step), {
      ...options,
      picture: { ...options.picture, title },
    });
  };
  const { mayHave, overwrite } = options;
  const earlier = mayHave ? (await earlierFiles(pattern, 't', mayHave, overwrite)).all : [];
  await (await create(0)).abort();
  const at = async (step: number): Promise<GridOutput> => {
    for (const path of earlier.splice(0)) await withdraw(path);
    return create(step);
  };
  return { at, ...pending(pattern, { commit: nothing, abort: nothing }) };
}

export function titleAt(title: string | undefined, step: number): string {
  return title ? `${title}, step ${step}` : `step ${step}`;
}
