import type { DeviceBuffer } from '@halocline/core';
import type { GroupLimits } from '../../codegen/work-group.js';
import { range, ZERO, type Region } from '../../ir/space.js';
import type { Effect } from '../../plan/effect.js';
import type { Layout } from '../../plan/layout.js';
import type { Moment, PreviewOrder } from '../../plan/orders.js';

/** The buffers of launches that take them in rotation: those of `reads`, then those of `writes`. */
export type Cycle = readonly (readonly DeviceBuffer[])[];

/** A kernel that is ready for any region of any block, whether it was generated or written by hand. */
export interface Launchable {
  /** Queues a launch, as many times as it says. */
  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region): void;
}

/** One that was generated. */
export interface Built extends Launchable {
  readonly limits: GroupLimits;
  /** That a work-item keeps in memory. */
  readonly privateBytes: number;
}

/** No cells at all, for a launch that only makes the driver finish its build. */
export const NOWHERE: Region = { low: [2 ** 16, 2 ** 16, 2 ** 16], high: ZERO };

/** A kernel, and what it does to a block's slots. */
export interface Routine {
  readonly effect: Effect;
  /** Absent where buffers only change hands. */
  readonly kernel?: Launchable | undefined;
}

/** A routine at some moment, once or several times in a row. */
export interface Launch extends Routine {
  readonly moment: Moment;
  readonly times: number;
  /** The steps from one time to the next. */
  readonly stride: number;
  /** Takes what the kernel finds, which must therefore see each cell of the grid exactly once. */
  readonly read?: ((words: Uint32Array) => void) | undefined;
  readonly preview?: Pick<PreviewOrder, 'region' | 'branch'>;
  /** Where fields are updated in place: the elements before each in its buffer, and before all that are written anew. */
  readonly shifts?: {
    readonly of: (buffer: DeviceBuffer) => number;
    readonly written?: number | undefined;
  };
}

export function launchOf(
  { effect, kernel }: Routine,
  moment: Moment,
  times = 1,
  stride = 0,
  read?: Launch['read'],
): Launch {
  return { effect, kernel, moment, times, stride, read };
}

/** Some of a launch's times, from the `first` on. */
export function timesOf(launch: Launch, first: number, times: number): Launch {
  if (times === launch.times) return launch;
  const { moment, stride } = launch;
  return launchOf(launch, { ...moment, step: moment.step + first * stride }, times, stride);
}

/** For where each time works on another region. */
export function oneByOne(launches: readonly Launch[]): Launch[] {
  return launches.flatMap((launch) =>
    range(launch.times).map((index) => timesOf(launch, index, 1)),
  );
}
