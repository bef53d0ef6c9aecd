import { openContext } from '@halocline/core';
import { webgpu } from '@halocline/webgpu';
import { afterAll, expect, test } from 'vitest';
import { requirements } from '../src/accuracy/functions.js';
import { measure } from '../src/accuracy/measure.js';
import { drawSamples } from '../src/accuracy/samples.js';

const context = await openContext({ backends: [webgpu] });
afterAll(() => context.close());
const samples = drawSamples(20_000);

test.each(requirements)('$call is within $ulps ulps on WebGPU', async (requirement) => {
  const { ulps, description } = await measure(context, requirement, samples);
  expect(ulps, description).toBeLessThanOrEqual(requirement.ulps);
});

test("the exp of GPUs adds under an ulp to the error of WGSL's exp2", async () => {
  const options = '-cl-unsafe-math-optimizations';
  const exp2 = { call: 'native_exp2(x)', ulps: 3, exact: (x: number) => 2 ** x };
  const fractions = { ...samples, x: samples.x.map((_, index) => index / samples.x.length - 0.5) };
  const inherited = await measure(context, exp2, fractions);
  const exp = { call: 'exp(x)', ulps: 3, exact: Math.exp, options };
  const { ulps, description } = await measure(context, exp, samples);
  expect(ulps, description).toBeLessThan(inherited.ulps + 1);
  expect(ulps).not.toBe((await measure(context, { ...exp, options: '' }, samples)).ulps);
});

test("WGSL's own sine would not pass", async () => {
  const { ulps } = await measure(
    context,
    { call: 'native_sin(x)', ulps: 4, exact: Math.sin },
    samples,
  );
  expect(ulps).toBeGreaterThan(4);
});
