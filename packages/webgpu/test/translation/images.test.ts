import { expect, test } from 'vitest';
import { integers, native, translated } from './both-backends.js';

const source = `
  kernel void sample2d(read_only image2d_t image, sampler_t sampler, global const float4 *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)].xy);
  }
  kernel void sample3d(read_only image3d_t image, sampler_t sampler, global const float4 *at, global float4 *out) {
    out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
  }
  constant sampler_t bordered = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  ${['f', 'i', 'ui']
    .map((suffix) => {
      const scaled = suffix === 'f' ? '* 1.5f - 0.25f' : '* 2';
      return `kernel void shift${suffix}(read_only image2d_t from, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_image${suffix}(to, at, read_image${suffix}(from, bordered, at + (int2)(1, 0)).yxwz ${scaled});
      }`;
    })
    .join('\n')}`;
const programs = new Map([
  [native, await native.build(source)],
  [translated, await translated.build(source)],
]);

function fractions(length: number, seed: number) {
  const random = integers(seed);
  return Float32Array.from({ length }, () => (random() >>> 8) / 2 ** 24);
}

async function expectAgreement(run, tolerance: number) {
  const [expected, actual] = await Promise.all([native, translated].map(run));
  expect(new Set(expected).size).toBeGreaterThan(3);
  const errors = Array.from(actual, (value: number, index) => Math.abs(value - expected[index]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
}

const samplers = ['nearest', 'linear'].flatMap((filter) => [
  { filter, addressing: 'clamp-to-edge', normalized: false },
  { filter, addressing: 'clamp', normalized: false },
  { filter, addressing: 'repeat', normalized: true },
  { filter, addressing: 'mirrored-repeat', normalized: true },
]);

test.each(samplers)('sampling: $filter, $addressing', async (sampler) => {
  for (const size of [
    [5, 3],
    [3, 4, 2],
  ]) {
    await expectAgreement((context) => {
      const data = fractions(4 * size.reduce((cells, extent) => cells * extent), 1);
      const image = context.image({ size, format: { channels: 'rgba', type: 'float32' }, data });
      const reach = sampler.normalized ? 4 : 8;
      const at = context.buffer(fractions(800, 2).map((fraction) => fraction * reach - 2));
      const out = context.buffer(Float32Array, 800);
      const kernel = programs.get(context).kernel(`sample${size.length}d`);
      kernel.launch({ global: [200], args: [image, context.sampler(sampler), at, out] });
      return out.read();
    }, 1e-5);
  }
});

test.each([
  { channels: 'rgba', type: 'unorm8', suffix: 'f', Pixels: Uint8Array, tolerance: 1 },
  { channels: 'bgra', type: 'snorm8', suffix: 'f', Pixels: Int8Array, tolerance: 1 },
  { channels: 'rgba', type: 'unorm16', suffix: 'f', Pixels: Uint16Array, tolerance: 1 },
  { channels: 'rgba', type: 'sint8', suffix: 'i', Pixels: Int8Array, tolerance: 0 },
  { channels: 'argb', type: 'uint8', suffix: 'ui', Pixels: Uint8Array, tolerance: 0 },
  { channels: 'rgba', type: 'sint16', suffix: 'i', Pixels: Int16Array, tolerance: 0 },
])('reading and writing $channels $type', async ({ channels, type, suffix, Pixels, tolerance }) => {
  await expectAgreement((context) => {
    const layout = { size: [5, 3], format: { channels, type } };
    const from = context.image({ ...layout, data: Pixels.from({ length: 60 }, integers(3)) });
    const to = context.image(layout);
    programs
      .get(context)
      .kernel(`shift${suffix}`)
      .launch({ global: [5, 3], args: [from, to] });
    return to.read();
  }, tolerance);
});
