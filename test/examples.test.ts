// The programs in examples/, on the built packages.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { root } from '../scripts/workspace.js';
import { run } from './shell.js';

describe.each(['opencl', 'webgpu'])('on %s', (backend) => {
  test('the particle filter follows the Kalman filter', async () => {
    const printed = await run(root, ['node', 'examples/particle-filter.js', backend]);
    const rows = printed
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.trim().split(/\s+/).map(Number));
    expect(rows).toHaveLength(10);
    // A prior variance of 0.81 + 0.25, and a reading of 0.3 with a variance of 0.64.
    expect(rows[0][2]).toBeCloseTo((0.3 * 1.06) / 1.7, 4);
    for (const [, particles, kalman] of rows)
      expect(Math.abs(particles - kalman)).toBeLessThan(0.02);
  });

  test('the hash search finds the first nonce', async () => {
    const messageOf = (nonce) => `${nonce.toString(16).padStart(8, '0')} halocline`;
    let nonce = 0;
    while (!createHash('sha256').update(messageOf(nonce)).digest('hex').startsWith('abc')) nonce++;
    const printed = await run(root, ['node', 'examples/hash-search.js', 'abc', backend]);
    expect(printed).toContain(`${messageOf(nonce)}  abc`);
  });
});
