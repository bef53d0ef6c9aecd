import {
  ArgumentError,
  type Context,
  type DeviceBuffer,
  type TypedArray,
  type TypedArrayType,
} from '@halocline/core';
import { checkTarget, type DeviceArray } from './arguments/arrays.js';
import { checkContext, checkCount, checkOptions, show } from './arguments/checks.js';
import { DOUBLE, elementOf, FLOAT, requireSupport, type Element } from './arguments/elements.js';
import { Job } from './device/job.js';
import { headers } from './headers/headers.js';
import { defineStore } from './source/quads.js';

/** What `random` takes. */
export interface RandomOptions<Target> {
  /** From 0 to 2⁶⁴ − 1. By default each call takes a new one from the system. */
  readonly seed?: number | bigint;
  /** Each stream of a seed is independent of the others. From 0, the default, to 2³² − 1. */
  readonly stream?: number;
  /** `uniform`, the default, is [0, 1) for floats, and every value of the type for integers. */
  readonly distribution?: 'uniform' | 'normal';
  /** An array to fill, in place of a new one. */
  readonly into?: Target;
}

/** The high word of `block` is the same throughout a window, which spares a carry. */
const KERNEL = `
KERNEL void fill(global V *out, uint count, uint first_quad, uint high, ulong seed, uint stream) {
  const uint tile = get_group_id(0), start = tile * GROUP * ROWS + (uint)get_local_id(0);
  if (tile < count / (4 * GROUP * ROWS)) {
#if !IS_SERIAL
#pragma unroll
#endif
    for (uint row = 0; row < ROWS; row++) {
      const uint quad = start + row * GROUP;
      const ulong block = upsample(high, first_quad + quad);
      store_quad(out, quad, count, true, DRAW);
    }
  } else {
    for (uint quad = start; 4 * quad < count; quad += GROUP) {
      const ulong block = upsample(high, first_quad + quad);
      store_quad(out, quad, count, false, DRAW);
    }
  }
}`;

/** The quad at `block`. */
function drawOf(type: Element, distribution: string): string {
  const halves = (draw: (block: string) => string): string =>
    `(${type.name}4)(${draw('2 * block')}, ${draw('2 * block + 1')})`;
  if (type === FLOAT) return `random_${distribution}4(seed, stream, block)`;
  if (type === DOUBLE)
    return halves((block) => `random_${distribution}_double2(seed, stream, ${block})`);
  if (type.bytes === 8)
    return halves((block) => `as_${type.name}2(random_bits4(seed, stream, ${block}))`);
  return `convert_${type.name}4(random_bits4(seed, stream, block))`;
}

function checkSeed(seed: unknown): bigint {
  if (seed === undefined) return crypto.getRandomValues(new BigUint64Array(1))[0]!;
  const whole = Number.isSafeInteger(seed) ? BigInt(seed as number) : seed;
  if (typeof whole === 'bigint' && BigInt.asUintN(64, whole) === whole) return whole;
  throw new ArgumentError(
    `The seed of random must be a whole number from 0 up, or a bigint below 2⁶⁴, not ${show(seed)}.`,
  );
}

function checkDistribution(distribution: unknown, type: Element): string {
  if (distribution !== 'uniform' && distribution !== 'normal') {
    throw new ArgumentError(
      `The distribution of random must be 'uniform' or 'normal', not ${show(distribution)}.`,
    );
  }
  if (distribution === 'uniform' || type.kind === 'float') return distribution;
  throw new ArgumentError(
    `Normal numbers need a Float32Array or a Float64Array, not ${type.array.name}.`,
  );
}

/**
 * Random numbers. Each depends only on the seed, the stream and its index, so a longer array starts
 * with a shorter one.
 */
export function random<T extends TypedArray, Target extends DeviceArray<T> = DeviceBuffer<T>>(
  context: Context,
  type: TypedArrayType<T>,
  length: number,
  options?: RandomOptions<Target>,
): Promise<NoInfer<Target>>;
export async function random(
  context: Context,
  array: TypedArrayType,
  length: number,
  options: RandomOptions<DeviceArray> = {},
): Promise<DeviceArray> {
  checkContext(context, 'The first argument of random');
  const type = elementOf(array, 'The type of random');
  checkCount(length, 'The length of random');
  checkOptions(options, 'random', ['seed', 'stream', 'distribution', 'into']);
  const { into } = options;
  const seed = checkSeed(options.seed);
  const stream = checkCount(options.stream ?? 0, 'The stream of random', 0, 2 ** 32 - 1);
  const distribution = checkDistribution(options.distribution ?? 'uniform', type);
  if (into !== undefined) checkTarget(into, 'random', { context, type: array, length });
  requireSupport(context, [type]);

  return Job.run(context, async (job) => {
    const rows = job.tuning.rows.random;
    const out = into ? job.borrow(into, 'read-write') : job.result(type.array, length);
    const program = await job.build(['random', type.name, distribution], () => ({
      name: 'random',
      defines: { V: type.name, ROWS: rows, DRAW: drawOf(type, distribution) },
      headers: [headers.random],
      generated: defineStore(type, job.tuning),
      code: KERNEL,
      hasDoubles: type === DOUBLE,
    }));
    for (const window of job.windows(length, type.bytes)) {
      job.launch(program, 'fill', Math.ceil(window.length / job.tile(rows)), {
        out: job.slice(out, window),
        first_quad: (window.offset / 4) % 2 ** 32,
        high: Math.floor(window.offset / 2 ** 34),
        count: window.length,
        seed,
        stream,
      });
    }
    await job.finish();
    return into ?? out;
  });
}
