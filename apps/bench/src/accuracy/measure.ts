import type { Context } from '@halocline/core';
import type { Requirement } from './functions.js';
import { exponentOf } from './references.js';
import type { Samples } from './samples.js';

/** The largest error of a function, and where it is. */
export interface WorstCase {
  readonly ulps: number;
  readonly description: string;
}

export async function measure(
  context: Context,
  requirement: Requirement,
  samples: Samples,
): Promise<WorstCase> {
  const { call } = requirement;
  const results = await evaluate(context, requirement, samples);
  const seconds = /\bn\b/.test(call) ? samples.n : samples.y;
  let worst = { ulps: 0, description: '' };
  results.forEach((result, index) => {
    const args = [samples.x[index]!, seconds[index]!, samples.z[index]!] as const;
    const exact = requirement.exact(...args);
    const ulps = errorInUlps(
      result,
      requirement.ulps === 0 ? Math.fround(exact) : exact,
      requirement.floor,
    );
    if (ulps <= worst.ulps) return;
    const given = args
      .slice(0, call.match(/\b[xyzn]\b/g)!.length)
      .map(show)
      .join(', ');
    worst = { ulps, description: `(${given}) gives ${show(result)}, not ${show(exact)}` };
  });
  return worst;
}

function show(value: number): string {
  return Object.is(value, -0) ? '-0' : `${Number(value.toPrecision(9))}`;
}

async function evaluate(
  context: Context,
  { call, options }: Requirement,
  { x, y, z, n }: Samples,
): Promise<Float32Array> {
  await using program = await context.build(
    `
    kernel void evaluate(global const float *xs, global const float *ys, global const float *zs,
                         global const int *ns, global float *results) {
      size_t i = get_global_id(0);
      float x = xs[i], y = ys[i], z = zs[i], second;
      int n = ns[i], count;
      results[i] = (${call});
    }`,
    { options },
  );
  await using xs = context.buffer(x);
  await using ys = context.buffer(y);
  await using zs = context.buffer(z);
  await using ns = context.buffer(n);
  await using results = context.buffer(Float32Array, x.length);
  program.kernel('evaluate').launch({ global: [x.length], args: { xs, ys, zs, ns, results } });
  return await results.read();
}

/** A NaN, an infinity or a zero must be just that. A subnormal result may be flushed to zero. */
function errorInUlps(result: number, exact: number, floor = 0): number {
  if (Object.is(result, exact)) return 0;
  if (Number.isNaN(result) || Number.isNaN(exact)) return Infinity;
  if (result === 0 && Math.abs(exact) <= 2 ** -126 && !floor) return exact === 0 ? Infinity : 0;
  const bounded = (value: number): number => Math.max(-(2 ** 128), Math.min(2 ** 128, value));
  const exponent = Math.max(-126, Math.min(127, exponentOf(Math.max(Math.abs(exact), floor))));
  return Math.abs(bounded(result) - bounded(exact)) / 2 ** (exponent - 23);
}
