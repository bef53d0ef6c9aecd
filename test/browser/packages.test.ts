// The built packages in a user's project: Vite with no settings, and then Chromium.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { random } from '@halocline/algorithms';
import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { createSimulation, parseStencil } from '@halocline/stencil';
import { preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { libraries } from '../../scripts/workspace.js';
import { run, scratchFolder, tool } from '../shell.js';
import { launchChromium } from './chromium.js';

const project = scratchFolder();
const main = `
  import * as algorithms from '@halocline/algorithms';
  import * as compiler from '@halocline/compiler';
  import * as conformance from '@halocline/conformance';
  import * as core from '@halocline/core';
  import * as stencil from '@halocline/stencil';
  import * as webgpu from '@halocline/webgpu';
  const context = core.openContext({ backends: [webgpu.webgpu] });
  window.halocline = { ...compiler, ...conformance, ...core, ...stencil, ...webgpu, algorithms, context };`;

let browser, server, page, printed;

beforeAll(async () => {
  mkdirSync(join(project, 'node_modules/@halocline'), { recursive: true });
  for (const { folder, manifest } of libraries()) {
    symlinkSync(folder, join(project, 'node_modules', manifest.name));
  }
  writeFileSync(join(project, 'index.html'), `<script type="module">${main}</script>`);
  printed = await run(project, ['sh', '-c', '"$0" build 2>&1', tool('vite')]);
  // Some cases use a SharedArrayBuffer, which needs these.
  const headers = {
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
  };
  server = await preview({ root: project, preview: { host: '127.0.0.1', port: 0, headers } });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
});

afterAll(() => Promise.all([browser?.close(), server?.close()]));

test('the bundle needs nothing of Node, and the device has the default limits', async () => {
  expect(printed).toContain('built in');
  expect(printed).not.toMatch(/externalized|node:/);
  const { limits } = await page.evaluate(async () => (await window.halocline.context).device);
  expect(limits).toMatchObject({
    maxBufferArguments: 8,
    localMemory: 16384,
    maxWorkGroupSize: 256,
  });
});

test('the conformance suite passes', async () => {
  const { passed, failures } = await page.evaluate(async () => {
    const { runConformance, webgpu } = window.halocline;
    const { passed, failed } = await runConformance({ backend: webgpu }, { log() {} });
    return { passed, failures: failed.map(({ name, error }) => `${name}: ${error}`) };
  });
  expect(failures).toEqual([]);
  expect(passed.length).toBeGreaterThan(100);
});

test('the algorithms agree with plain loops', async () => {
  const values = Array.from({ length: 5000 }, (_, i) => (i * 7919) % 1000);
  const actual = await page.evaluate(async (values) => {
    const { compact, histogram, random, scan, sort, sum } = window.halocline.algorithms;
    const context = await window.halocline.context;
    const list = async (buffer) => [...(await (await buffer).read())];
    const x = context.buffer(Uint32Array, values);
    return {
      sum: await sum(x),
      scan: await list(scan(x)),
      compact: await list(compact(x, 'x < 9')),
      histogram: await list(histogram(x, { bins: 4, range: [0, 1000] })),
      random: await list(random(context, Uint32Array, 2, { seed: 0 })),
      sort: await list(sort(x).then(() => x)),
    };
  }, values);
  await using context = await openContext({ backends: [opencl] });
  let total = 0;
  expect(actual).toEqual({
    scan: values.map((value) => (total += value)),
    sum: total,
    compact: values.filter((value) => value < 9),
    histogram: [1250, 1250, 1250, 1250],
    random: [...(await (await random(context, Uint32Array, 2, { seed: 0 })).read())],
    sort: values.toSorted((a, b) => a - b),
  });
});

describe('createSimulation gives what Node does', () => {
  // More buffers than a shader may bind, and monitors.
  const stencilWith = (gain) => `
    shape: [40, 24]
    steps: 64
    ${gain}
    fields:
      u: { init: random(0), boundary: wrap }
      f: { components: 8, init: component * u }
    update: |
      u += 0.02 * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u) + gain * f[7];
      for (int i = 0; i < 8; i++) f[i] = 0.5 * (f[(i + 1) % 8] + u);
    monitors: { total: { sum: u }, highest: { max: u } }`;
  const texts = {
    fused: stencilWith('params: { gain: 0.001 }'),
    // The device advances this scalar, and its kernels may return before their barriers.
    steered: stencilWith('scalars: { gain: { next: 0.001 / (1 + highest) } }'),
  };
  const patches = { kind: 'patches', group: [16, 8, 1], cells: 1 };
  const streaming = {
    ...{ kind: 'streaming', lanes: 2, rows: 1, group: [16, 1], unroll: 1 },
    ...{ shuffle: false, reload: false, prefetch: 1, lookahead: 0, concurrentGroups: 2 },
  };
  const expected = {};
  beforeAll(async () => {
    await using context = await openContext({ backends: [opencl] });
    for (const [name, text] of Object.entries(texts)) {
      const options = { context, schedule: 'plain' };
      await using simulation = await createSimulation(parseStencil(text), options);
      const { monitors } = await simulation.run();
      expected[name] = [...(await simulation.read()), monitors.total / 1000];
    }
  });

  // A real GPU gets patches and streaming, whose barriers a browser must be able to prove uniform.
  test.for([
    { name: 'steered', kind: 'plain' },
    { name: 'steered', ...patches, steps: 1 },
    { name: 'steered', ...streaming, steps: 1 },
    { name: 'fused', ...patches, steps: 2 },
    { name: 'fused', ...streaming, steps: 2 },
  ])('$name, with the schedule $kind', async ({ name, ...schedule }) => {
    const { actual, shaders } = await page.evaluate(
      async ([text, schedule]) => {
        const { createSimulation, parseStencil, context } = window.halocline;
        const options = { context: await context, schedule };
        const { createShaderModule } = GPUDevice.prototype;
        let shaders = '';
        GPUDevice.prototype.createShaderModule = function (module) {
          shaders += module.code;
          return createShaderModule.call(this, module);
        };
        const simulation = await createSimulation(parseStencil(text), options);
        const { monitors } = await simulation.run();
        GPUDevice.prototype.createShaderModule = createShaderModule;
        return { actual: [...(await simulation.read()), monitors.total / 1000], shaders };
      },
      [texts[name], schedule],
    );
    expect(actual).toEqual(expected[name].map((value) => expect.closeTo(value, 5)));
    expect(shaders.includes('fn steer')).toBe(name === 'steered');
    // With it, a large stencil takes the software GPU minutes to build.
    expect(shaders).not.toContain('exact_fma');
  });
});

test('a solve builds, and finds the even slope between two walls', async () => {
  const text = `
    shape: [40, 9]
    fields: { p: { boundary: { x-: 41, x+: 0, y: reflect } } }
    update: [{ solve: laplace(p) == 0, for: p }]`;
  const row = await page.evaluate(async (text) => {
    const { createSimulation, parseStencil, context } = window.halocline;
    const options = { context: await context, schedule: 'plain' };
    const simulation = await createSimulation(parseStencil(text), options);
    await simulation.run();
    return [...(await simulation.read()).slice(0, 40)];
  }, text);
  expect(row).toEqual(Array.from({ length: 40 }, (_, x) => expect.closeTo(40 - x, 2)));
});

describe('drawField', () => {
  /** Each pixel's red, or null where it is transparent, top row first. */
  const draw = (type, values, [width, height], options) =>
    page.evaluate(
      async ({ type, values, width, height, options }) => {
        const { drawField, context } = window.halocline;
        const canvas = new OffscreenCanvas(width, height);
        await drawField(canvas, (await context).buffer(window[type].from(values)), options);
        const copy = new OffscreenCanvas(width, height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        return Array.from({ length: width * height }, (_, i) =>
          data[4 * i + 3] ? data[4 * i] : null,
        );
      },
      { type, values, width, height, options },
    );

  test('spans the finite values, draws y upwards, and leaves NaN out', async () => {
    const values = [-2, -1, NaN, 2, 3, Infinity];
    expect(await draw('Float32Array', values, [3, 2], { shape: [3, 2] })).toEqual([
      ...[204, 255, 255],
      ...[0, 51, null],
    ]);
  });

  test('shows a slice of one component of narrow integers', async () => {
    const values = Array.from({ length: 24 }, (_, index) => index - 100);
    const options = { shape: [2, 3, 2], component: 1, slice: { axis: 'x', index: 1 } };
    const pixels = await draw('Int8Array', values, [3, 2], { ...options, range: [-100, 155] });
    expect(pixels).toEqual([19, 21, 23, 13, 15, 17]);
  });

  test('shows a volume from where the camera is', async () => {
    // Only the corner at high x, low y and high z is filled.
    const values = Array.from({ length: 512 }, (_, i) => +(i % 8 > 3 && i % 64 < 32 && i >= 256));
    const quadrants = async (azimuth) => {
      const options = { shape: [8, 8, 8], volume: { azimuth, elevation: 0 } };
      const pixels = await draw('Float32Array', values, [32, 32], options);
      return [11 * 32 + 11, 11 * 32 + 20, 20 * 32 + 11, 20 * 32 + 20].map((at) => pixels[at] > 200);
    };
    expect(await quadrants(0)).toEqual([false, true, false, false]);
    expect(await quadrants(Math.PI / 2)).toEqual([true, false, false, false]);
  });

  test('refuses a shape that the buffer does not have', async () => {
    await expect(draw('Float32Array', [1, 2, 3], [1, 1], { shape: [2, 2] })).rejects.toThrow(
      'A buffer of 3 cells has no component 0 of the shape 2x2.',
    );
  });
});
