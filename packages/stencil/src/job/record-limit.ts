/** Records stay in memory until the run ends, so those that cannot fit are refused before it. */
import { formatBytes } from '@halocline/grid';
import { CapacityError } from '../plan/capacity-error.js';
import { expectedSteps } from '../ir/clock.js';
import type { Model } from '../ir/model.js';
import { MONITORS, recordColumns } from '../runtime/drive/recorder.js';
import { allowedMemory } from './host.js';

/** A record is copied as it grows, and the grid needs room too. */
const SHARE_OF_MEMORY = 1 / 4;
/** Half of what a typed array holds in Node 20. */
const MOST_BYTES = 2 ** 34;

/** Where `steps` is only a cap, a narrow record is taken to end long before it. */
const OPEN_ENDED = { columns: 64, steps: 1e6 };

export interface RecordedRun {
  readonly steps: number;
  readonly members: number;
  /** Whether the run is meant to take all its steps with this record. */
  isWhole(name: string): boolean;
}

export function checkRecordsFit(model: Model, names: readonly string[], run: RecordedRun): void {
  const limit = Math.min(SHARE_OF_MEMORY * allowedMemory(), MOST_BYTES);
  let bytes = 0;
  for (const [name, { length: width }] of recordColumns(model)) {
    if (!names.includes(name)) continue;
    const probe = model.probes.find((each) => each.name === name);
    const isOpenEnded = width <= OPEN_ENDED.columns && !run.isWhole(name);
    const most = model.clock ? Math.min(run.steps, expectedSteps(model)) : run.steps;
    const steps = isOpenEnded ? Math.min(most, OPEN_ENDED.steps) : most;
    const rows = run.members * Math.floor(steps / ((probe ?? model.run).every ?? Infinity));
    bytes += rows * width * Float64Array.BYTES_PER_ELEMENT;
    if (bytes <= limit) continue;
    throw new CapacityError(
      `With ${rows} rows of ${width - 1} values for ${probe ? `the probe ${name}` : `the ${MONITORS}`}, ` +
        `the run's records need ${formatBytes(bytes)} of memory, and the limit here is ${formatBytes(limit)}. ` +
        'Raise its every, or take fewer points or steps.',
    );
  }
}
