/** Our side of each task. `peers/algorithms.py` has the same ones, on the same data. */
import { compact, histogram, map, random, scan, sort, sum, whole } from '@halocline/algorithms';
import type { Context, DeviceBuffer } from '@halocline/core';

export type Outcome = number | DeviceBuffer;

export interface Task {
  /** Not timed. */
  readonly prepare?: () => Promise<unknown>;
  /** It ends when the device has. */
  readonly run: () => Promise<Outcome>;
  /** How far the peer's samples may differ, relative to their size. Random numbers are not compared. */
  readonly tolerance?: number;
}

const preamble = `uint mixed(uint h) {
  h *= 2654435761u;
  h = (h ^ h >> 15) * 2246822519u;
  h = (h ^ h >> 13) * 3266489917u;
  return h ^ h >> 16;
}`;

export async function tasksOn(context: Context, length: number): Promise<Record<string, Task>> {
  const words = await map(Uint32Array, 'mixed(i)', {}, { preamble, context, length });
  const x = await map(Float32Array, '(words >> 8) * 0x1p-24f', { words });
  const y = await map(Float32Array, '(words & 0xffff) * 0x1p-16f', { words });
  const counts = await map(Uint32Array, 'words & 3', { words });
  const keys = context.buffer(Uint32Array, length);
  return {
    sum: { run: () => sum(x), tolerance: 1e-3 },
    map: { run: () => map(Float32Array, 'a * x + y', { a: 2, x, y }), tolerance: 0 },
    'scan of f32': { run: () => scan(x), tolerance: 1e-3 },
    'scan of u32': { run: () => scan(counts), tolerance: 0 },
    'sort of u32': {
      prepare: () => words.copyTo(keys),
      run: () => sort(keys).then(() => keys.subBuffer({})),
      tolerance: 0,
    },
    histogram: { run: () => histogram(x, { bins: 256, range: [0, 1] }), tolerance: 0 },
    compact: { run: () => compact(x, 'x > 0.5'), tolerance: 0 },
    'random, uniform': { run: () => random(context, Float32Array, length, { seed: 1 }) },
    'random, normal': {
      run: () => random(context, Float32Array, length, { seed: 1, distribution: 'normal' }),
    },
  };
}

/** A result's length, and some 256 of its elements. */
export async function samplesOf(outcome: Outcome): Promise<number[]> {
  if (typeof outcome === 'number') return [outcome];
  const stride = Math.max(1, Math.floor(outcome.length / 251));
  const length = Math.ceil(outcome.length / stride);
  const inputs = { all: whole(outcome), stride: BigInt(stride) };
  using picked = await map(outcome.type, 'all[i * stride]', inputs, { length });
  return [outcome.length, ...Array.from((await picked.read()) as Float32Array)];
}

/** The median of some runs, after one that builds the kernels. Each allocates its result. */
export async function measure(
  { prepare, run }: Task,
  rounds: number,
): Promise<{ seconds: number; samples: number[] }> {
  const times: number[] = [];
  let samples: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    await prepare?.();
    const start = performance.now();
    const outcome = await run();
    if (round > 0) times.push((performance.now() - start) / 1000);
    if (round === rounds) samples = await samplesOf(outcome);
    if (typeof outcome !== 'number') outcome.close();
  }
  return { seconds: times.sort((a, b) => a - b)[rounds >> 1]!, samples };
}
