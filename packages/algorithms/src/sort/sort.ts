import { ArgumentError } from '@halocline/core';
import { checkArray, checkLength, overlap, type DeviceArray } from '../arguments/arrays.js';
import { checkOptions } from '../arguments/checks.js';
import { bitsOf, elementOf } from '../arguments/elements.js';
import { Job, type Window } from '../device/job.js';
import { DIGITS } from './kernels.js';
import { Passes, type Columns } from './passes.js';

/** What {@link sort} takes. */
export interface SortOptions {
  /** An array of any type, whose elements move with the keys. */
  readonly values?: DeviceArray;
}

async function sortWindow(
  job: Job,
  passes: Passes,
  columns: Columns,
  spares: Columns,
): Promise<void> {
  const keys = columns[0]!;
  const starts = passes.startsFor(keys.length);
  let [from, to] = [columns, spares];
  for (let byte = 0; byte < keys.type.BYTES_PER_ELEMENT; byte++) {
    await passes.enqueue(from, to, byte, starts);
    [from, to] = [to, from];
  }
  if (from === columns) return;
  for (const [index, spare] of spares.entries())
    spare.copyTo(columns[index]!, { queue: job.queue });
}

/** No kernel sees all keys. So each window is sorted by a digit, and copies then gather each digit's runs. */
async function sortWindows(
  job: Job,
  passes: Passes,
  columns: Columns,
  spares: Columns,
  windows: readonly Window[],
): Promise<void> {
  const { queue } = job;
  const parts = windows.map((window) => ({
    window,
    from: columns.map((column) => job.slice(column, window)),
    to: spares.map((spare) => job.slice(spare, window)),
    starts: passes.startsFor(window.length),
    bounds: new Uint32Array(DIGITS + 1).fill(window.length),
  }));
  for (let byte = 0; byte < columns[0]!.type.BYTES_PER_ELEMENT; byte++) {
    for (const { from, to, starts, bounds } of parts) {
      await passes.enqueue(from, to, byte, starts);
      const source = { shape: [starts.length / DIGITS, DIGITS] };
      await starts.readRegion(bounds, { size: [1, DIGITS], source, queue });
    }
    let targetOffset = 0;
    for (let digit = 0; digit < DIGITS; digit++) {
      for (const { window, bounds } of parts) {
        const run = {
          offset: window.offset + bounds[digit]!,
          length: bounds[digit + 1]! - bounds[digit]!,
        };
        for (const [index, spare] of spares.entries())
          spare.copyTo(columns[index]!, { ...run, targetOffset, queue });
        targetOffset += run.length;
      }
    }
  }
}

/**
 * Sorts in place, in the order of a typed array's `sort`: -0 comes before 0, and NaN last. Equal keys
 * keep their order. It takes as much memory again while it runs.
 */
export async function sort(keys: DeviceArray, options: SortOptions = {}): Promise<void> {
  checkArray(keys, 'The array of sort');
  checkOptions(options, 'sort', ['values']);
  const { values } = options;
  if (values !== undefined) {
    checkArray(values, 'The array of values of sort', keys.context);
    checkLength(values, 'The array of values of sort', keys.length, 'that of keys');
    if (overlap(values, keys))
      throw new ArgumentError(
        'The values of sort are its keys, or overlap them. Leave out values.',
      );
  }
  const arrays = values ? [keys, values] : [keys];
  const types = arrays.map(({ type }) => elementOf(type));
  if (arrays.some((array) => 'access' in array && array.access !== 'read-write')) {
    throw new ArgumentError("sort works in place, so its arrays need access: 'read-write'.");
  }
  if (keys.length < 2) return;

  await Job.run(keys.context, async (job) => {
    const columns = arrays.map((array, index) => {
      const [buffer, bits] = [job.borrow(array, 'read-write'), bitsOf(types[index]!).array];
      return buffer.type === bits ? buffer : job.hold(buffer.as(bits));
    });
    const passes = await Passes.build(job, types[0]!, types[1]);
    const spares = columns.map(({ type, length }) => job.scratch(type, length));
    const windows = job.windows(keys.length, Math.max(...types.map(({ bytes }) => bytes)));
    if (windows.length === 1) await sortWindow(job, passes, columns, spares);
    else await sortWindows(job, passes, columns, spares, windows);
    await job.finish();
  });
}
