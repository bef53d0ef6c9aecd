import type { AnyArguments, ArgumentTypes } from '../arguments/types.js';
import type { Triple } from '../backend/queue.js';
import { deriveKey, type CacheKey } from '../cache/key.js';
import { readEntry, writeEntry } from '../cache/store.js';
import { checkCount, checkOptions, checkTriple } from '../checks.js';
import type { Device } from '../device/device.js';
import { ArgumentError, UnsupportedError } from '../errors.js';
import type { Queue } from '../queue/queue.js';
import type { BuiltKernel } from './built-kernel.js';
import { rankOf, volumeOf, type WorkRange } from './geometry.js';
import type { Arguments, Kernel, KernelLimits } from './kernel.js';

/** What `tune` takes. */
export interface TuneOptions<Types extends ArgumentTypes = AnyArguments> extends Omit<
  WorkRange,
  'local'
> {
  readonly args?: Arguments<Types>;
  /** The queue that `setUp` works on; its device is tuned for. By default the current one. */
  readonly queue?: Queue;
  /** The fewest work-items in a group. By default the kernel's preferred multiple. */
  readonly minimum?: number;
  /** Timed runs of each size, after one to warm up. The fastest counts. By default 3. */
  readonly repeats?: number;
  /**
   * Restores the kernel's input, or sizes its local memory. It is called before each run, and at
   * the end with the fastest size, also where that was remembered.
   */
  readonly setUp?: (local: readonly number[]) => unknown;
  /** Searches even if a result is remembered. */
  readonly force?: boolean;
}

/** One local size, and how long the kernel took with it. */
export interface TuneTrial {
  readonly local: readonly number[];
  readonly seconds: number;
}

/** The fastest local size. */
export interface TuneResult extends TuneTrial {
  /** All that were tried, fastest first. */
  readonly trials: readonly TuneTrial[];
}

const tuneOptions = [
  'global',
  'offset',
  'roundUp',
  'args',
  'queue',
  'minimum',
  'repeats',
  'setUp',
  'force',
];

/** For each power of two, the largest size up to it that the launch allows along one axis. */
function axisSizes(extent: number, limit: number, roundUp: boolean): number[] {
  const sizes = new Set<number>();
  for (let power = 1; power <= limit && power < 2 * extent; power *= 2) {
    let size = power;
    while (!roundUp && extent % size !== 0) size--;
    sizes.add(size);
  }
  return [...sizes];
}

function candidateSizes(
  global: Triple,
  { roundUp = false, minimum }: Pick<TuneOptions, 'roundUp' | 'minimum'>,
  kernel: KernelLimits,
  device: Device,
): Triple[] {
  if (kernel.requiredWorkGroupSize) return [kernel.requiredWorkGroupSize];
  const along = (axis: 0 | 1 | 2): number[] =>
    axisSizes(global[axis], device.limits.maxWorkItemSizes[axis], roundUp);
  const all = along(0)
    .flatMap((x) => along(1).flatMap((y) => along(2).map((z): Triple => [x, y, z])))
    .filter((size) => volumeOf(size) <= kernel.maxWorkGroupSize);
  const largest = Math.max(...all.map(volumeOf));
  const least = minimum ?? Math.min(kernel.preferredWorkGroupMultiple, largest);
  if (least <= largest) return all.filter((size) => volumeOf(size) >= least);
  throw new ArgumentError(
    `No local size has the minimum of ${least} work-items: the largest that suits this kernel ` +
      `and global size has ${largest}.`,
  );
}

/** By the device's clock where it has one. */
async function timeLaunch(kernel: Kernel, range: WorkRange, queue: Queue): Promise<number> {
  const start = performance.now();
  const launch = kernel.launch({ ...range, queue });
  if (queue.profiling) return (await launch.timings()).seconds;
  await launch;
  return (performance.now() - start) / 1000;
}

async function search(kernel: Kernel, options: TuneOptions, user: Queue): Promise<TuneResult> {
  const { global, offset, roundUp, repeats = 3, setUp } = options;
  const { device } = user;
  const sizes = candidateSizes(
    checkTriple(global, 'global', 1),
    options,
    kernel.info(device),
    device,
  );
  await using queue = kernel.context.createQueue({
    device,
    profiling: device.capabilities.timings,
  });

  const trials: TuneTrial[] = [];
  let refusal: unknown;
  for (const size of sizes) {
    const local = size.slice(0, Math.max(rankOf(global), size.findLastIndex((it) => it > 1) + 1));
    const times: number[] = [];
    try {
      for (let run = 0; run <= repeats; run++) {
        await setUp?.(local);
        await user.finish();
        times.push(await timeLaunch(kernel, { global, offset, roundUp, local }, queue));
      }
      trials.push({ local, seconds: Math.min(...times.slice(1)) });
    } catch (error) {
      // A size may need more local memory or registers than the device has.
      if (!(error instanceof UnsupportedError)) throw error;
      refusal = error;
    }
  }
  const [fastest] = trials.sort((a, b) => a.seconds - b.seconds);
  if (!fastest) throw refusal;
  return { ...fastest, trials };
}

async function recall(key: CacheKey | undefined): Promise<TuneResult | undefined> {
  const entry = key && (await readEntry(key));
  return entry && (JSON.parse(new TextDecoder().decode(entry)) as TuneResult);
}

export async function tuneLocalSize<Types extends ArgumentTypes>(
  typedKernel: Kernel<Types>,
  built: BuiltKernel,
  typedOptions: TuneOptions<Types>,
): Promise<TuneResult> {
  const kernel = typedKernel as unknown as Kernel;
  const options = typedOptions as TuneOptions;
  checkOptions(options, 'tune', tuneOptions);
  const global = checkTriple(options.global, 'global', 1, 1);
  checkCount(options.repeats ?? 1, 'repeats', 1);
  checkCount(options.minimum ?? 1, 'minimum', 1);
  const queue = kernel.context.queueFor(options.queue);
  if (options.args) kernel.set(options.args);

  const { roundUp = false, minimum, force } = options;
  const rank = rankOf(options.global);
  const question = JSON.stringify([kernel.name, queue.deviceIndex, global, rank, roundUp, minimum]);
  const key = built.cacheKey && deriveKey(built.cacheKey, 'local-sizes', question);
  let result = force ? undefined : (built.searches.get(question) ?? (await recall(key)));
  if (!result) {
    result = await search(kernel, options, queue);
    if (key) await writeEntry(key, new TextEncoder().encode(JSON.stringify(result)));
  }
  built.searches.set(question, result);
  built.rememberLocalSize(queue.deviceIndex, global, checkTriple(result.local, 'local', 1));
  await options.setUp?.(result.local);
  return result;
}
