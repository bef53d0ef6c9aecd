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

test("WGSL's own sine would not pass", async () => {
  const { ulps } = await measure(
    context,
    { call: 'native_sin(x)', ulps: 4, exact: Math.sin },
    samples,
  );
  expect(ulps).toBeGreaterThan(4);
});
