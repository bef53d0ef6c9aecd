// Draws the gallery's picture of each shipped stencil that has none: its first field, after its run.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openContext } from '@halocline/core';
import { arrayGrid, arrayTypeOf } from '@halocline/grid';
import { colourAt, fractionsIn, scaleFor } from '@halocline/grid/internal-web';
import { opencl } from '@halocline/opencl';
import { createSimulation, loadStencil } from '@halocline/stencil';
import sharp from 'sharp';
import { testPatterns } from '../src/files/test-pattern.js';

const kernels = join(import.meta.dirname, '../../../kernels');
const pictures = join(import.meta.dirname, '../pictures');
/** A longer run is drawn as far as it has come. */
const MOST_SECONDS = 45;
/** These are drawn before their end, by when the pulse has left the grid. */
const STEPS = { waveguide: 400 };
const SIZE = { width: 400, height: 225 };

async function draw(stencil, context, path, steps) {
  const inputs = {};
  for (const { target, cells, type, shape } of testPatterns(stencil.definition)) {
    inputs[target] = arrayGrid(new (arrayTypeOf(type))(await cells.arrayBuffer()), shape);
  }
  const isFilter = Object.keys(inputs).length > 0;
  await using simulation = await createSimulation(stencil, {
    context,
    inputs,
    steps,
    tune: 'never',
  });
  const signal = AbortSignal.timeout(1000 * MOST_SECONDS);
  await simulation.run({ signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });

  const [width, height = 1, depth = 1] = simulation.shape;
  const start = (depth >> 1) * width * height;
  const plane = [...(await simulation.read()).subarray(start, start + width * height)];
  const sorted = plane.toSorted((a, b) => a - b);
  const colormap = isFilter ? 'gray' : undefined;
  const scale = scaleFor([{ min: sorted[0], max: sorted.at(-1) }], { colormap });
  const fractionOf = fractionsIn(scale);
  const pixels = Uint8Array.from(plane.flatMap((it) => colourAt(scale.colormap, fractionOf(it))));
  await sharp(pixels, { raw: { width, height, channels: 3 } })
    .flip(!isFilter)
    .resize({
      ...SIZE,
      fit: height > 1 ? 'cover' : 'fill',
      position: width > 2 * height ? 'left' : 'centre',
    })
    .webp({ quality: 70 })
    .toFile(path);
}

mkdirSync(pictures, { recursive: true });
await using context = await openContext({ backends: [opencl] });
for (const file of readdirSync(kernels).filter((name) => name.endsWith('.yaml'))) {
  const name = basename(file, '.yaml');
  const path = join(pictures, `${name}.webp`);
  if (existsSync(path)) continue;
  await draw(await loadStencil(join(kernels, file)), context, path, STEPS[name]);
  console.log(path);
}
