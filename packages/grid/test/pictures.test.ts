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
    expect((patches['33,102,172'] ?? patches[MAGENTA]).area).toBeGreaterThan(500);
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
show([','.join(map(str, frame.convert('RGB').getpixel((400, 400)))) for frame in ImageSequence.Iterator(Image.open('run.gif'))])`);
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

/** The texts of an SVG file as an XML parser finds them, and the box of its first image. */
function drawingOf(name) {
  return python(`
import base64, io, xml.etree.ElementTree as xml
from PIL import Image
root = xml.parse('${name}').getroot()
texts = [dict(text='^'.join(node.itertext()), x=float(node.get('x', 0)), y=float(node.get('y')))
         for node in root.findall('{*}text')]
images = [dict({key: float(node.get(key)) for key in ['x', 'y', 'width', 'height']},
               size=Image.open(io.BytesIO(base64.b64decode(node.get('{http://www.w3.org/1999/xlink}href').split(',')[1]))).size)
          for node in root.findall('{*}image')]
show(dict(texts=texts, words=[text['text'] for text in texts], box=images[0] if images else None,
          tags=sorted({node.tag.split('}')[1] for node in root.iter()})))`);
}

it("labels axes in the grid's units, with ticks where the cells lie", async () => {
  const metadata = { spacing: [0.5, 2, 3], units: ['mm', 'mm', 'mm'], origin: [-10, 100, 1] };
  await save(at('units.svg'), { shape: [40, 10, 4], metadata });
  const { texts, words, box } = drawingOf('units.svg');
  expect(words).toEqual(expect.arrayContaining(['x (mm)', 'y (mm)', 'z = 7 mm']));
  expect(box.size).toEqual([768, 768]);
  // The picture reaches half a cell beyond the first centre.
  const tick = texts.find(({ text }) => text === '−4');
  expect(Math.abs(tick.x - box.x - (768 * 6.25) / 20)).toBeLessThan(1.5);
});

it('counts cells where the spacing is unknown, and puts north up', async () => {
  await save(at('cells.svg'), { shape: [3, 2] });
  expect(drawingOf('cells.svg').words).toEqual(expect.arrayContaining(['x (cells)', '0', '2']));
  const direction = [1, 0, 0, 0, -1, 0, 0, 0, 1];
  const metadata = { spacing: [1, 1], origin: [0, 260, 0], direction, descending: 'y' };
  await save(at('north.svg'), { shape: [20, 21], metadata });
  const { texts } = drawingOf('north.svg');
  const heightOf = (label) => texts.find(({ text }) => text === label).y;
  expect(heightOf('260')).toBeLessThan(heightOf('240'));
});

it('keeps a title as text, whatever it holds', async () => {
  const title = '</text><g id="a"/> & größe\u0001';
  await save(at('title.svg'), { shape: [2, 2], picture: { title } });
  const { words, tags } = drawingOf('title.svg');
  expect(words[0]).toBe(title.replace('\u0001', ' '));
  expect(tags).toEqual(['image', 'path', 'rect', 'svg', 'text']);
});

it('draws text with no font of the machine, and keeps a long title within the picture', async () => {
  const title = 'Wide WORDS, and many of them: '.repeat(20);
  await save(at('long.png'), { shape: [2, 2], picture: { title } });
  const [left, right, width] = python(`
from PIL import Image
ink = np.array(Image.open('long.png').convert('L'))[:100] < 128
columns = np.flatnonzero(ink.any(axis=0))
show([columns[0], columns[-1], ink.shape[1]])`);
  expect(left).toBeGreaterThan(5);
  expect(right).toBeLessThan(width - 5);
  expect(right - left).toBeGreaterThan(width / 2);
});

it("fills the picture with a probe's record, with time running down and echoes in sight", async () => {
  const steps = Array.from({ length: 96 }, (_, sample) => 10 * sample);
  const points = [20, 30, 40].map((x) => [x, 5]);
  const options = { shape: [3, 96], record: { steps, points, timeStep: 0.001, unit: 'm' } };
  const arrivals = { 10: 1, 11: -1, 72: 0.02 };
  const values = steps.flatMap((_, sample) => Array(3).fill(arrivals[sample] ?? 0));
  await save(at('gather.svg'), options, values);
  await save(at('gather.png'), options, values);
  const { words, texts, box } = drawingOf('gather.svg');
  expect(box.size).toEqual([768, 768]);
  expect(words).toEqual(expect.arrayContaining(['x (m)', 'time', '40']));
  const heightOf = (label) => texts.find(({ text }) => text === label).y;
  expect(heightOf('0.8')).toBeGreaterThan(heightOf('0.2'));
  const [first, quiet, echo] = python(`
from PIL import Image
image = Image.open('gather.png').convert('RGB')
show([image.getpixel((${box.x + 9}, ${box.y + 4} + 8 * sample)) for sample in [10, 40, 72]])`);
  expect(first.join()).toBe(RED);
  expect(quiet[2] - echo[2]).toBeGreaterThan(30);

  const metadata = { spacing: [10, 0.01], units: ['m', 's'], yDown: true };
  await save(at('section.svg'), { shape: [3, 96], metadata }, values);
  expect(drawingOf('section.svg').words).toEqual(expect.arrayContaining(['time (s)', '−0.1']));
});

it('plots a falling monitor against its steps, on a logarithmic axis', async () => {
  const record = { steps: [100, 200, 300, 350] };
  await save(at('residual.svg'), { shape: [1, 4], type: 'f64', record }, [1, 1e-3, 1e-6, 1e-8]);
  expect(drawingOf('residual.svg').words).toEqual(
    expect.arrayContaining(['step', '350', '10^−4', '10^−8']),
  );
});
