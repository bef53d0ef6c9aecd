import { webgpu } from '@halocline/webgpu';
import { describe, expect, test } from 'vitest';
import { galleryFile, plainRunOn } from '../gallery/gallery.js';
import { cellsOf, largestDifference, valuesOf } from '../rig/cells.js';

const run = plainRunOn(webgpu);

describe('the gallery', () => {
  test('cahn-hilliard grows a small wave at the rate of linear theory', async () => {
    const k = Math.PI / 4;
    const c = cellsOf([16, 8], (x) => 1e-4 * Math.cos(k * x));
    const options = { shape: [16, 8], params: { duration: 10 }, inputs: { c } };
    await using simulation = await run(galleryFile('cahn-hilliard'), options);
    expect(await simulation.run()).toMatchObject({ stopped: 'time', time: 10 });
    const square = 2 - 2 * Math.cos(k);
    const growth = Math.exp(10 * square * (1 - square));
    const expected = c.map((value) => value * growth);
    expect(largestDifference(await valuesOf(simulation), expected)).toBeLessThan(1e-7 * growth);
  });

  test('smoke in a steady wind keeps its mass, and moves at its speed', async () => {
    const smoke = cellsOf([48, 8], (x, y) => Number(x === 5 && y === 3));
    const params = { duration: 9.5, wind: 2.25, gusts: 0, emission: 0 };
    await using simulation = await run(galleryFile('smoke'), {
      shape: [48, 8],
      params,
      inputs: { smoke },
    });
    const moment = (await valuesOf(simulation)).reduce(
      (sum, value, cell) => sum + value * (cell % 48),
      0,
    );
    expect(simulation.monitors.total).toBeCloseTo(1, 5);
    expect(moment).toBeCloseTo(5 + 9.5 * 2.25, 3);
  });
});
