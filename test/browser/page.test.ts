// The built page, as the built `halocline open` serves it, in Chromium.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openContext } from '@halocline/core';
import { openGrid, readAll } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { createSimulation, parseStencil } from '@halocline/stencil';
import sharp from 'sharp';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/workspace.js';
import { servePage } from '../page.js';
import { run, scratchFolder } from '../shell.js';
import { launchChromium } from './chromium.js';
import { fragmentOf, openTab, soon } from './page-driver.js';

const halocline = join(root, 'scripts/halocline');
const folder = scratchFolder();
const at = (name) => join(folder, name);
const python = (code) =>
  run(folder, [process.env.HALOCLINE_PYTHON ?? '/usr/bin/python3', '-c', code]);

const plate = `shape: [24, 16]
params:
  alpha: 0.2
  loss: alpha / 10
fields:
  u: { init: random(0), boundary: wrap }
update: u += alpha * (u(-1,0) + u(1,0) + u(0,-1) + u(0,1) - 4 * u) - loss * u;
monitors: { total: { sum: u } }
`;

let browser, host, hosted;

beforeAll(async () => {
  browser = await launchChromium();
  // Any static host will do, under any path.
  const options = {
    configFile: false,
    root: join(root, 'apps/web'),
    base: '/some/path/',
    appType: 'mpa',
  };
  host = await preview({ ...options, preview: { host: '127.0.0.1', port: 0 } });
  hosted = host.resolvedUrls.local[0];
});

afterAll(() => Promise.all([browser?.close(), host?.close()]));

async function cellsIn(path) {
  await using grid = await openGrid(path);
  return [...(await readAll(grid))];
}

async function shownField(tab) {
  writeFileSync(at('saved.npy'), await tab.save(/^Field/));
  return cellsIn(at('saved.npy'));
}

const near = (values) => [...values].map((value) => expect.closeTo(value, 5));

test('it opens on a running simulation, within 1 MB, and the gallery has every shipped stencil', async () => {
  const tab = await openTab(browser, hosted);
  await soon(tab.step).toBeGreaterThan(0);
  await tab.click('Pause');
  const loaded = await Promise.all(
    [...new Set(tab.requests)].map(async (url) =>
      Buffer.from(await (await fetch(url)).arrayBuffer()),
    ),
  );
  expect(loaded.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0)).toBeLessThan(1e6);
  expect(loaded.join()).not.toMatch(/GIF89a|IHDR/);

  await tab.page.getByRole('button', { name: /^Gallery/ }).click();
  const shipped = readdirSync(join(root, 'kernels')).flatMap(
    (file) => /(.*)\.yaml$/.exec(file)?.[1] ?? [],
  );
  await soon(async () => (await tab.textOf('.card b')).split('\n').sort()).toEqual(shipped.sort());
  await tab.page.getByRole('button', { name: /^gaussian/ }).click();
  await soon(tab.state).toBe('done');
  await tab.click('Reset');
  await soon(tab.step).toBe(0);

  await tab.page.setViewportSize({ width: 360, height: 700 });
  expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("steps, params and the brush give Node's fields, and so does the command", async () => {
  writeFileSync(at('plate.yaml'), plate);
  const tab = await openTab(
    browser,
    await servePage(folder, halocline, 'plate.yaml', '--set', 'alpha=0.15'),
  );
  const { page } = tab;
  await tab.rewind();
  await tab.stepTo(3);
  const command = await tab.copy('Command');
  expect(command).toBe('halocline run plate.yaml --set alpha=0.15 --steps 3 --out u=u.npy');
  await run(folder, [halocline, ...command.split(' ').slice(1), '--backend', 'opencl']);
  expect(await shownField(tab)).toEqual(near(await cellsIn(at('u.npy'))));

  // The derived param follows, and the run goes on from where it is.
  await tab.enter('alpha value', 0.05);
  await soon(() => page.getByRole('textbox', { name: 'loss value' }).inputValue()).toBe('0.005');
  await tab.enter('Brush value', 7);
  const figure = page.getByRole('img', { name: /^The field/ });
  for (const key of ['ArrowRight', 'ArrowUp', 'Enter']) await figure.press(key);
  await soon(() => tab.textOf('.readout')).toMatch(/u = 7\s+x 13, y 9/);
  await tab.stepTo(5);

  await using context = await openContext({ backends: [opencl] });
  await using node = await createSimulation(parseStencil(plate), {
    context,
    params: { alpha: 0.15 },
  });
  await node.step(3);
  await node.set({ alpha: 0.05 });
  await node.write('u', [7, 7, 7], { origin: [12, 9], size: [3, 1] });
  await node.write('u', [7, 7, 7], { origin: [13, 8], size: [1, 3] });
  await node.step(2);
  expect(await shownField(tab)).toEqual(near(await node.read()));
  expect(Number(await tab.textOf('.plot output'))).toBeCloseTo(node.monitors.total, 2);

  // The picture is brightest where the brush was, and the pointer finds that cell there.
  const { data, info } = await sharp(await tab.save(/^Picture/))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const box = await figure.boundingBox();
  const inner = Array.from({ length: info.width * info.height }, (_, pixel) => pixel).filter(
    (pixel) => pixel % info.width < info.width - 90 && data[info.channels * pixel + 2] < 150,
  );
  const brightest = inner.reduce((a, b) =>
    data[info.channels * b + 1] > data[info.channels * a + 1] ? b : a,
  );
  await figure.press('ArrowLeft');
  await soon(() => tab.textOf('.readout')).toMatch(/x 12, y 9/);
  await page.mouse.move(box.x + (brightest % info.width) + 3, box.y + brightest / info.width + 3);
  await soon(() => tab.textOf('.readout')).toMatch(/x 13, y 9/);
  await page.mouse.down();
  await page.mouse.up();
  await soon(() => tab.textOf('.readout')).toMatch(/u = 7\s/);

  await tab.click('Save');
  await tab.click('Record an animation (.gif)');
  await soon(tab.step).toBeGreaterThan(25);
  const film = await tab.download(() => tab.click('Stop and save'));
  expect((await sharp(film).metadata()).pages).toBeGreaterThan(1);
});

test('a mistake shows at its place, edits outlast a reload, and the file and the page follow each other', async () => {
  const path = at('followed.yaml');
  writeFileSync(path, plate);
  const tab = await openTab(browser, await servePage(folder, halocline, path));
  await soon(tab.step).toBeGreaterThan(0);
  await tab.type('until: totl < 0');
  await soon(() => tab.textOf('.cm-lintRange-error')).toBe('totl');
  expect(await tab.textOf('.problems')).toMatch(/Line 9: .*totl[^]*total/);
  await soon(tab.step).toBeGreaterThan(await tab.step());

  await tab.page.reload();
  await soon(tab.code).toBe(`${plate}until: totl < 0`);

  // The rest needs no run, so its text has no fields.
  const notes = 'params: {}\n';
  await tab.type(`${notes}st`, { replacing: true });
  await tab.page.keyboard.type('e');
  await tab.page.getByRole('option', { name: 'steps' }).click();
  // The second save starts before the first has been answered.
  await tab.page.route('**/session/stencil?*', (route) => setTimeout(() => route.continue(), 200));
  for (const key of ['9', 'Control+s', '0', 'Control+s']) await tab.page.keyboard.press(key);
  await soon(() => readFileSync(path, 'utf8')).toBe(`${notes}steps: 90`);
  await soon(() => tab.textOf('.code .tag')).toBe('');

  writeFileSync(path, `# from disk\n${notes}`);
  await soon(tab.code).toBe(`# from disk\n${notes}`);
  await tab.type('# mine');
  writeFileSync(path, `# again\n${notes}`);
  await soon(() => tab.textOf('.conflict')).toContain('changed on disk');
  expect(await tab.code()).toContain('# mine');
  await tab.click('Load the file');
  await soon(tab.code).toBe(`# again\n${notes}`);

  const other = await tab.page.context().newPage();
  await other.goto(tab.page.url());
  await other.getByRole('textbox', { name: 'Stencil' }).press('Control+End');
  await other.keyboard.insertText('# in another tab');
  await other.close();
  await tab.type('# here');
  await soon(() => tab.textOf('.toast')).toContain("Another tab's edits");
  const drafts = [];
  for (const index of [0, 1]) {
    await tab.page.getByRole('button', { name: /^Gallery/ }).click();
    await tab.page.getByRole('button', { name: 'followed-unsaved (draft)' }).nth(index).click();
    await soon(tab.code).not.toBe(drafts[0] ?? `# again\n${notes}# here`);
    drafts.push(await tab.code());
  }
  expect(drafts.sort()).toEqual([
    `# again\n${notes}# in another tab`,
    `# from disk\n${notes}# mine`,
  ]);
});

test('inputs and tables come from the command, or are dropped in', async () => {
  await python(`
import numpy as np, nibabel, PIL.Image
cells = np.arange(60).reshape(3, 4, 5)
np.save('given.npy', cells.astype('f4'))
np.save('gain.npy', np.array([2.0]))
np.save('line.npy', np.array([5, -6, 7], 'i2'))
nibabel.Nifti1Image(cells.T.astype('i2') + 1, np.eye(4)).to_filename('scan.nii.gz')
PIL.Image.fromarray(cells[1].astype('u2') * 1000).save('deep.png')
PIL.Image.fromarray(np.array([[[255, 0, 0], [0, 0, 255]], [[9, 9, 9], [0, 255, 0]]], 'u1')).save('colour.png')
open('cut.npy', 'wb').write(open('given.npy', 'rb').read()[:150])`);
  writeFileSync(
    at('gain.yaml'),
    'tables: { gain: gain.npy }\nfields: { u: { input: required } }\nupdate: u *= gain[0];',
  );
  const tab = await openTab(
    browser,
    await servePage(folder, halocline, 'gain.yaml', '--in', 'given.npy'),
  );
  const expectDoubled = async (values, shape) => {
    await soon(() => tab.textOf('.inspector > footer')).toMatch(new RegExp(`^${shape} cells`));
    await soon(tab.state).toBe('done');
    await soon(() => shownField(tab)).toEqual(values.map((value) => 2 * value));
  };
  const drop = (name) =>
    tab.page.locator('.cm-content').evaluate(
      (target, [name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        target.dispatchEvent(
          new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
        );
      },
      [name, [...readFileSync(at(name))]],
    );
  const counting = (length, valueAt) => Array.from({ length }, (_, index) => valueAt(index));

  await expectDoubled(
    counting(60, (index) => index),
    '5 × 4 × 3',
  );
  await drop('deep.png');
  await expectDoubled(
    counting(20, (index) => 1000 * (20 + index)),
    '5 × 4',
  );
  await drop('scan.nii.gz');
  await expectDoubled(
    counting(60, (index) => index + 1),
    '5 × 4 × 3',
  );
  await drop('colour.png');
  await expectDoubled([76, 29, 9, 150], '2 × 2');
  await tab.page.locator('input[type=file]').setInputFiles(at('line.npy'));
  await expectDoubled([5, -6, 7], '3');
  await drop('cut.npy');
  await soon(() => tab.textOf('.toast')).toContain('Cannot open cut.npy');
  await tab.page.reload();
  await expectDoubled([5, -6, 7], '3');
});

test('a link carries the stencil and its params, and is not trusted', async () => {
  const markup = '<img src=//example.invalid/a onerror=alert(1)>';
  const text = `# ${markup}\n${plate.replace('0.2', `0.2 # ${markup}`)}`;
  const tab = await openTab(browser, hosted + fragmentOf({ name: `-$(id) ${markup}`, text }));
  const { page } = tab;
  await soon(tab.step).toBeGreaterThan(0);
  await tab.click('Pause');
  await tab.enter('alpha value', '1.0 / 8');
  expect(await tab.copy('Command')).toMatch(
    /^halocline run \w[\w.-]*\.yaml --set 'alpha=1.0 \/ 8' /,
  );
  const link = await tab.copy('Link');

  const follow = (content) => page.goto(hosted + (content.text ? fragmentOf(content) : content));
  await follow({ text: `${plate}tables: { t0: 'https://example.invalid/a.npy' }` });
  await soon(tab.notice).toContain('The page opens no file by itself');
  await page.goto(link);
  await soon(tab.code).toBe(text);
  await soon(() => page.getByRole('textbox', { name: 'loss value' }).inputValue()).toBe('0.0125');
  expect(await tab.textOf('.param small')).toContain(markup);

  await follow({
    text: 'shape: [8]\nfields: { u: {} }\nupdate: [{ repeat: 1000000, update: u += 1; }]',
  });
  await soon(tab.notice).toContain('heavy');
  await follow({ text: 'shape: [8]\nfields: { u: {} }\nupdate: while (u < t) u += 1;' });
  await page.reload();
  await soon(tab.notice).toContain('heavy');
  expect(await tab.state()).toBe('not running');
  await tab.click('Run it');
  await soon(tab.step).toBeGreaterThan(0);
  await tab.click('Pause');
  await follow(fragmentOf({ text }).slice(0, 60));
  await soon(() => tab.textOf('.toast')).toContain('cut short');
});

test('each fault has a message and a way on, and the text stays', async () => {
  const tab = await openTab(
    browser,
    hosted + fragmentOf({ text: plate.replace('init:', 'type: f64, init:') }),
  );
  await soon(tab.notice).toContain('cannot compute in f64');
  await tab.click('Use f32');
  await soon(tab.step).toBeGreaterThan(0);

  await tab.enter('alpha value', 1e10);
  await soon(tab.notice).toMatch(/blew up[^]*u turned (infinite|NaN)/);
  await tab.enter('alpha value', 0.125);
  await soon(tab.state).toContain('steps/s');
  expect(await tab.notice()).toBe('');
  await tab.click('Pause');
  await tab.click('Put in the text');
  expect(await tab.code()).toContain('\n  alpha: 0.125\n');

  const destroyDevice = () => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };
  };
  for (const worker of tab.page.workers()) await worker.evaluate(destroyDevice);
  await tab.click('Run');
  await soon(tab.notice).toContain('The GPU was lost');
  await tab.click('Start again');
  await soon(tab.step).toBeGreaterThan(0);

  const huge = plate.replace('24, 16', '90000, 90000');
  await tab.type(huge, { replacing: true });
  await tab.click('Run it');
  await soon(tab.notice).toMatch(/too large[^]*90000x90000 needs 30/);
  await soon(tab.step).toBeGreaterThan(await tab.step());
  expect(await tab.code()).toBe(huge);
});

test('a run stops at the end of its time, with the closed form, and goes on when that moves', async () => {
  const text = `
    shape: [8]
    params: { duration: 1 }
    time: { end: duration, step: 0.125 }
    fields: { u: { init: 1 } }
    update: [{ evolve: { u: -u } }]`;
  const tab = await openTab(browser, hosted + fragmentOf({ text }));
  await soon(tab.state).toBe('done');
  expect(await tab.textOf('.plot b')).toBe('dt');
  await tab.enter('duration value', 2);
  await soon(tab.step).toBe(16);
  expect(await shownField(tab)).toEqual(near(Array(8).fill(Math.exp(-2))));
  await tab.enter('duration value', 0.5);
  await soon(tab.step).toBe(4);
});

test('with no WebGPU, the stencil can still be edited and saved', async () => {
  const tab = await openTab(browser, hosted, () => delete Navigator.prototype.gpu);
  await soon(tab.notice).toContain('This browser has no WebGPU');
  await tab.type(`${plate}bogus: 1`, { replacing: true });
  await soon(() => tab.textOf('.cm-lintRange-error')).toBe('bogus');
  expect(String(await tab.save(/^Stencil/))).toBe(`${plate}bogus: 1`);
});
