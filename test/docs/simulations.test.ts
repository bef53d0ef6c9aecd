// Runs the examples of the manual's pages on simulations, solves and fits, and looks at what they find.
import { join } from 'node:path';
import { openGrid, readAll } from '@halocline/grid';
import { expect, test } from 'vitest';
import { folderOf, resultOf, simulationPages, testExamples } from './project.js';

testExamples(simulationPages);

test('the square plate of docs/first-simulation.md settles just below 25', () => {
  const { mean } = resultOf('docs/first-simulation.md', 'square.json').monitors;
  expect(mean).toBeGreaterThan(24.5);
  expect(mean).toBeLessThan(25);
});

test('the errors of docs/solve.md are those of five points, π²h²/12', () => {
  const errorOf = (name) => resultOf('docs/solve.md', name).monitors.error;
  expect(errorOf('coarse.json')).toBeCloseTo((Math.PI / 16) ** 2 / 12, 4);
  expect(errorOf('fine.json')).toBeCloseTo((Math.PI / 32) ** 2 / 12, 4);
});

test('the inversions of docs/gradients.md find what made their data', async () => {
  const at = (name) => join(folderOf('docs/gradients.md'), name);
  const cellOf = async (name, x, y) => {
    await using grid = await openGrid(at(name));
    return (await readAll(grid))[y * grid.shape[0] + x];
  };
  // The lens is 2200 at its middle, in rock of 2000. Few shots blur it.
  expect(await cellOf('velocity.npy', 24, 16)).toBeGreaterThan(2090);
  expect(Math.abs((await cellOf('velocity.npy', 4, 16)) - 2000)).toBeLessThan(20);
  expect(await cellOf('conductivity.npy', 9, 11)).toBeGreaterThan(2);
  expect(await cellOf('conductivity.npy', 26, 11)).toBeCloseTo(1, 1);
  const { params } = resultOf('docs/gradients.md', 'rates.json');
  expect(params).toEqual({ feed: expect.closeTo(0.034, 5), kill: expect.closeTo(0.057, 5) });
});
