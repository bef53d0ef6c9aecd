import { ArgumentError, type DeviceBuffer } from '@halocline/core';
import { checkArray, type DeviceArray } from '../arguments/arrays.js';
import { checkCount, checkOptions, show } from '../arguments/checks.js';
import { DOUBLE, elementOf, INT, type Element } from '../arguments/elements.js';
import { operandsOf } from '../arguments/inputs.js';
import { Job } from '../device/job.js';
import { max, min } from '../reduce/extremes.js';
import { Reader } from '../source/reader.js';
import { binsOf, evenEdges, type Bins } from './bins.js';
import { HISTOGRAM_KERNEL } from './kernel.js';

/** What {@link histogram} takes. */
export interface HistogramOptions {
  /** How many bins of one width, by default 10, or their edges in rising order. */
  readonly bins?: number | ArrayLike<number>;
  /** The outer edges of bins of one width. By default the least and the greatest element. */
  readonly range?: readonly [number, number];
}

/** Their edges fit WebGPU's smallest binding. */
const MOST_BINS = 2 ** 24;

function checkEdges({ bins, range }: HistogramOptions): Float64Array {
  const given = Array.from((bins ?? []) as ArrayLike<unknown>);
  if (given.length < 2 || given.length > MOST_BINS + 1) {
    throw new ArgumentError(
      `The bins of histogram must be a number, or an array of 2 to ${MOST_BINS + 1} edges, not ${show(bins)}.`,
    );
  }
  const odd = given.findIndex(
    (edge, index) =>
      typeof edge !== 'number' || !(edge >= ((given[index - 1] ?? -Infinity) as number)),
  );
  if (odd >= 0) {
    throw new ArgumentError(
      `The edges of histogram must be numbers in rising order, but bins[${odd}] is ${show(given[odd])}.`,
    );
  }
  if (range !== undefined)
    throw new ArgumentError('histogram takes edges or a range. Leave out range.');
  return Float64Array.from(given as number[]);
}

async function boundsOf(x: DeviceArray, range: unknown): Promise<[number, number]> {
  const found = async (): Promise<number[]> =>
    x.length === 0 ? [0, 1] : [Number(await min(x)), Number(await max(x))];
  const bounds = range ?? (await found());
  const isPair = Array.isArray(bounds) && bounds.length === 2 && bounds.every(Number.isFinite);
  const [low, high] = (isPair ? bounds : [NaN, NaN]) as [number, number];
  if (low === high) return [low - 0.5, high + 0.5];
  if (low < high && Number.isFinite(high - low)) return [low, high];
  throw new ArgumentError(
    range === undefined
      ? `The elements span ${show(bounds)}, which histogram cannot divide. Give a range.`
      : `The range of histogram must be two finite numbers, the lower first, not ${show(range)}.`,
  );
}

async function count(
  job: Job,
  reader: Reader,
  type: Element,
  bins: Bins,
  counts: DeviceBuffer<Uint32Array>,
): Promise<void> {
  const { queue, tuning } = job;
  const { starts, high, guess } = bins;
  const localStart = type.bytes < 4 ? INT : type;
  // Few sizes, so that few programs are built.
  const room = Math.max(256, 2 ** Math.ceil(Math.log2(starts.length)));
  const localBins = room * (4 + localStart.bytes) <= tuning.localBytes ? room : 0;
  const program = await reader.build(['histogram', guess !== undefined, localBins], () => ({
    name: 'histogram',
    defines: {
      ROWS: tuning.rows.histogram,
      REAL: type === DOUBLE ? 'double' : 'float',
      HAS_GUESS: guess !== undefined,
      LOCAL_BINS: localBins,
      LOCAL_START: localStart.name,
    },
    code: HISTOGRAM_KERNEL,
  }));
  const onDevice = job.room(type.array, starts.length);
  onDevice.write(starts, { queue });
  let before: Uint32Array | undefined;
  for (const window of reader.windows()) {
    job.launch(program, 'count_tiles', Math.ceil(window.length / job.tile(tuning.rows.histogram)), {
      ...reader.argumentsFor(window),
      all_counts: counts,
      all_starts: onDevice,
      bins: starts.length,
      low: starts[0],
      high,
      ...(guess ?? { origin: 0, scale: 0 }),
    });
    if (reader.length < 2 ** 32) continue;
    const after = await counts.read({ queue });
    const full = before?.findIndex((earlier, bin) => earlier > after[bin]!) ?? -1;
    if (full >= 0) {
      throw new ArgumentError(
        `Bin ${full} of histogram overflows a Uint32Array. Count each subBuffer of fewer than 2³² elements apart.`,
      );
    }
    before = after;
  }
}

/**
 * Counts the elements in each bin, as NumPy's `histogram` does. A bin holds its lower edge, and the
 * last one its upper edge too. NaN and elements outside the bins are not counted.
 */
export async function histogram(
  x: DeviceArray,
  options: HistogramOptions = {},
): Promise<DeviceBuffer<Uint32Array>> {
  checkArray(x, 'The array of histogram');
  checkOptions(options, 'histogram', ['bins', 'range']);
  const { bins = 10, range } = options;
  const type = elementOf(x.type);
  const isEven = typeof bins === 'number';
  const edges = isEven
    ? evenEdges(
        type,
        checkCount(bins, 'The bins of histogram', 1, MOST_BINS),
        ...(await boundsOf(x, range)),
      )
    : checkEdges(options);

  return Job.run(x.context, async (job) => {
    const reader = new Reader(job, operandsOf({ x }), { type });
    const counts = job.result(Uint32Array, edges.length - 1);
    counts.fill(0, { queue: job.queue });
    const reached = binsOf(type, edges, isEven);
    if (reached) await count(job, reader, type, reached, counts);
    await job.finish();
    return counts;
  });
}
