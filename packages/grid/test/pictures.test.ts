import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createGrid, createSeries, denseLayout, slabsOf, wholeBox } from '../src/index.js';
import { scaleFor } from '../src/picture/scale.js';
import { load, ramp, save, workspace } from './fixtures.js';

const { at, python } = workspace();

// The ends of matplotlib's viridis and of ColorBrewer's RdBu.
const [PURPLE, YELLOW] = ['68,1,84', '253,231,37'];
const [BLUE, RED] = ['5,48,97', '103,0,31'];
const MAGENTA = '255,0,255';

/** The number of pixels of each colour, and their centre. */
async function patchesOf(name) {
  const {
    shape: [width, height],
    values,
  } = await load(at(name));
  const patches = {};
  for (let pixel = 0; pixel < width * height; pixel++) {
    const colour = [0, 1, 2].map((channel) => values[pixel + channel * width * height]).join();
    const patch = (patches[colour] ??= { area: 0, x: 0, y: 0 });
    patch.area++;
    patch.x += ((pixel % width) - patch.x) / patch.area;
    patch.y += (Math.floor(pixel / width) - patch.y) / patch.area;
  }
  return patches;
}

it('draws x to the right and y upwards, and marks what is not finite', async () => {
  await save(at('corners.png'), { shape: [2, 2] }, [0, NaN, 0.5, 1]);
  const { [PURPLE]: low, [YELLOW]: high, [MAGENTA]: missing } = await patchesOf('corners.png');
  expect(high.x - low.x).toBeGreaterThan(300);
  expect(low.y - high.y).toBeGreaterThan(300);
  expect(missing.area).toBe(384 * 384);
});

it('draws an image with its first row on top, and cells in proportion to their spacing', async () => {
  await save(at('rows.png'), { shape: [2, 2], metadata: { yDown: true, spacing: [2, 1] } }, [
    0,
    NaN,
    1,
    1,
  ]);
  const { [PURPLE]: low, [YELLOW]: high, [MAGENTA]: missing } = await patchesOf('rows.png');
  expect(high.y).toBeGreaterThan(low.y);
  expect(missing.area).toBe(384 * 192);
});

it('centres a diverging map on zero for signed data', async () => {
  await save(at('signed.png'), { shape: [2, 2] }, [-1, 0, 0, 4]);
  const patches = await patchesOf('signed.png');
  expect(patches[RED].area).toBeGreaterThan(384 * 384);
  expect(patches[BLUE].area).toBeLessThan(100);
});

it('shows the middle slices of a volume', async () => {
  const centre = Array(27).fill(0).with(13, NaN);
  await save(at('one.png'), { shape: [3, 3, 3] }, centre);
  await save(at('three.png'), { shape: [3, 3, 3], picture: { slices: 'three' } }, centre);
  expect((await patchesOf('one.png'))[MAGENTA].area).toBe(256 * 256);
  expect((await patchesOf('three.png'))[MAGENTA].area).toBe(3 * 140 * 140);
});

it('draws the same picture however a large grid arrives', async () => {
  const shape = [5000, 7, 3];
  const cells = Float32Array.from(ramp(shape));
  await save(at('whole.png'), { shape });
  const output = await createGrid(at('parts.png'), { shape, type: 'f32' });
  for (const box of slabsOf(wholeBox(shape), 1000))
    await output.write(box, cells, denseLayout(shape, box.origin));
  await output.commit();
  expect(readFileSync(at('parts.png')).equals(readFileSync(at('whole.png')))).toBe(true);
});

it.each([[[3, 3]], [[NaN, NaN]], [[-1e308, 1e308]], [[0, 5e-324]], [[1, 1 + 2 ** -52]]])(
  'plots the line %j',
  async (values) => {
    await save(at('line.png'), { shape: [2], type: 'f64' }, values);
    const patches = await patchesOf('line.png');
    expect((patches['33,102,172'] ?? patches[MAGENTA]).area).toBeGreaterThan(768);
  },
);

it('animates a run on one colour scale', async () => {
  await using series = await createSeries(at('run.gif'), {
    shape: [2, 2],
    type: 'f32',
    arrayName: 'u',
  });
  for (const step of [0, 1, 2]) {
    const frame = await series.at(step);
    await frame.write(wholeBox([2, 2]), new Float32Array(4).fill(step));
    await frame.commit();
  }
  await series.commit();
  const colours = python(`
from PIL import Image, ImageSequence
show([','.join(map(str, frame.convert('RGB').getpixel((200, 200)))) for frame in ImageSequence.Iterator(Image.open('run.gif'))])`);
  expect(colours).toEqual([PURPLE, expect.stringMatching(/^3\d,14\d,14\d$/), YELLOW]);
});

it('leaves a spike of one frame out of the scale, but not a slight excess', () => {
  const scaleOf = (...peaks) =>
    scaleFor(
      peaks.map((max) => ({ min: 1e-9, max })),
      {},
    );
  expect(scaleOf(100, 2, 1, 1)).toMatchObject({ low: 0, high: 2 });
  expect(scaleOf(2.5, 2, 1, 1)).toMatchObject({ low: 0, high: 2.5 });
});
