// Tracks a drifting value from noisy readings, with a particle filter. The model is linear and
// Gaussian, so a Kalman filter gives the exact answer to compare with.
//
//   node examples/particle-filter.js [DEVICE]
import { dot, map, random, scan, sum, whole } from '@halocline/algorithms';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';

// At each step x becomes decay * x plus noise of size `drift`, and is read with noise of size `blur`.
const [decay, drift, blur] = [0.9, 0.5, 0.8];
const readings = [0.3, 1.1, 0.7, 1.9, 2.4, 1.2, 0.1, -0.8, -0.2, -1.5];
const count = 100_000;

const preamble = `
  /* The first index at which rising values pass the target. */
  int find(global const float *values, int count, float target) {
    int low = 0, high = count - 1;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (values[middle] > target) high = middle;
      else low = middle + 1;
    }
    return low;
  }`;

const context = await openContext({ backends: [opencl, webgpu], device: process.argv[2] });
const normal = (stream) =>
  random(context, Float32Array, count, { seed: 1, stream, distribution: 'normal' });

const x = await normal(0);
let [mean, variance] = [0, 1];
console.log('reading  particles  Kalman');

for (const [step, reading] of readings.entries()) {
  // Move each particle, and weigh it by how well it explains the reading.
  const noise = await normal(step + 1);
  const moved = await map(Float32Array, 'decay * x + drift * noise', { decay, x, drift, noise });
  const weights = await map(Float32Array, 'exp(-0.5f * pown((x - reading) / blur, 2))', {
    x: moved,
    reading,
    blur,
  });
  const total = await sum(weights);
  const estimate = (await dot(weights, moved)) / total;

  // Draw new particles at even steps through the running sum of the weights.
  const ends = await scan(weights);
  const inputs = { moved: whole(moved), ends: whole(ends), count, total };
  await map(Float32Array, 'moved[find(ends, count, (i + 0.5f) / count * total)]', inputs, {
    preamble,
    into: x,
  });
  for (const buffer of [noise, moved, weights, ends]) buffer.close();

  const spread = decay ** 2 * variance + drift ** 2;
  const gain = spread / (spread + blur ** 2);
  [mean, variance] = [decay * mean + gain * (reading - decay * mean), (1 - gain) * spread];

  console.log([reading, estimate, mean].map((value) => value.toFixed(4).padStart(7)).join('  '));
  if (!(Math.abs(estimate - mean) < 0.02)) throw new Error('The two filters disagree.');
}
await context.close();
