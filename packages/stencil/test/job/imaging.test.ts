import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { openGrid } from '@halocline/grid';
import { opencl } from '@halocline/opencl';
import { describe, expect, it, test } from 'vitest';
import { checkStencil, defineStencil, runEach, runJob } from '../../src/index.js';
import { loadModel } from '../../src/job/load.js';
import { onEachBackend, rigOf } from '../rig/backends.js';
import { load, save } from '../rig/files.js';
import { temporaryFolder } from '../rig/folder.js';

const at = temporaryFolder();
const rig = rigOf(opencl);
const job = async (stencils, options) =>
  runJob(stencils, { context: await rig.context(), ...options });
const ramp = (count, from = 0) => Uint8Array.from({ length: count }, (_, cell) => from + cell);
const files = (...paths) => paths.map((path) => ({ path: at(path) }));

const shift = defineStencil(
  {
    rank: 'any',
    params: { by: 1 },
    fields: { u: { type: 'input', input: 'required', boundary: 'wrap' } },
    update: 'u = u(1,0,0) + by;',
  },
  { name: 'shift' },
);
const scale = defineStencil(
  { params: { by: 1, gain: 0.5 }, fields: { v: { input: 'required' } }, update: 'v *= gain * by;' },
  { name: 'scale' },
);
/** Rows of 5, as `shift` and then `scale` leave them. */
const both = (cells, by = 1, gain = 0.5) =>
  [...cells].map((_, cell) => (cells[cell - (cell % 5) + ((cell + 1) % 5)] + by) * gain);

describe('a length', () => {
  const stencil = {
    params: { width: { type: 'length', value: 2 }, reach: { type: 'length', value: '2 * width' } },
    fields: { u: {} },
    update: 'u = x == 0 ? reach.x : x == 1 ? reach.y : reach.z;',
  };
  const scan = (metadata = { spacing: [0.5, 1, 4], units: ['mm', 'mm', 'mm'] }) =>
    save(at('scan.nrrd'), ramp(12), [3, 2, 2], metadata);
  const reachFor = async (options) => {
    await job(stencil, {
      inputs: [{ path: await scan() }],
      outputs: files('reach.npy'),
      ...options,
    });
    const { cells } = await load(at('reach.npy'));
    return cells.filter((_, cell) => cell % 12 < 3);
  };

  it.each([
    [3, [6, 6, 6]],
    ['0x2x1.5', [0, 4, 3]],
    ['3mm', [12, 6, 1.5]],
    ['500 µm', [2, 1, 0.25]],
    ['1x1x2cm', [40, 20, 10]],
    ['1mmx500umx4mm', [4, 1, 2]],
    ['3/dx x 3/dy x 3/dz', [12, 6, 1.5]],
  ])('%s is in cells along each axis', async (width, cells) => {
    expect(await reachFor({ params: { width } })).toEqual(cells);
  });

  it('counts cells when it is varied', async () => {
    expect(await reachFor({ vary: { width: [1, 3] } })).toEqual([2, 2, 2, 6, 6, 6]);
  });

  it.each([
    ['3/dx', 'dy differs from dx'],
    ['2x2', 'gives 2 axes, and the grid has 3'],
    ['3px', 'px is no unit of length'],
    ['-1mm', 'must be from 0'],
    ['2 * reach', 'derived from itself'],
  ])('%s is refused', async (width, message) => {
    const inputs = [{ path: await scan() }];
    await expect(checkStencil(stencil, { inputs, params: { width } })).rejects.toThrow(message);
  });

  it('needs an input that states its unit', async () => {
    const params = { width: '3mm' };
    const inputs = [{ path: await scan({ spacing: [1, 1, 1] }) }];
    await expect(checkStencil(stencil, { inputs, params })).rejects.toThrow('states no unit');
    await expect(loadModel(stencil, { shape: [4], params })).rejects.toThrow('states no spacing');
  });
});

onEachBackend('a chain', ({ context }) => {
  it('passes on each member, on the device or through a file, with the geometry', async () => {
    const cells = ramp(30);
    await save(at('pair.zarr'), cells, [5, 3, 2], { axes: 'xyt', spacing: [2, 3, null] });
    const options = {
      inputs: files('pair.zarr'),
      outputs: files('chained.zarr'),
      vary: { 'shift.by': [1, 2], gain: [0.5, 0.25, 2] },
    };
    const expected = [1, 2].flatMap((by) =>
      [0.5, 0.25, 2].flatMap((gain) => both(cells, by, gain)),
    );
    const one = await context();
    for (const cut of [{}, { slices: [2, 1] }, { context: [one, one] }]) {
      const result = await runJob([shift, scale], { context: one, ...options, ...cut });
      expect(result.chain.map(({ name, batch }) => [name, batch])).toEqual([
        ['shift', 4],
        ['scale', 12],
      ]);
      expect(await load(at('chained.zarr'))).toEqual({ shape: [5, 3, 2, 3, 2], cells: expected });
    }
    await using output = await openGrid(at('chained.zarr'));
    expect(output.metadata.spacing.slice(0, 2)).toEqual([2, 3]);
  });
});

describe('a chain', () => {
  const options = async () => ({
    inputs: [{ path: await save(at('ramp.npy'), ramp(15), [5, 3]) }],
    outputs: files('chained.npy'),
  });

  it('resumes, unless an earlier stencil has changed', async () => {
    const given = { ...(await options()), checkpoint: { path: at('state.zarr'), resume: true } };
    await job([shift, scale], given);
    const result = await job([shift, scale], { ...given, params: { '2.steps': 2 } });
    expect(result).toMatchObject({ resumedFrom: 1, steps: 2 });
    expect((await load(at('chained.npy'))).cells).toEqual(both(ramp(15), 1, 0.25));
    const longer = job([shift, scale], { ...given, params: { '1.steps': 2, '2.steps': 2 } });
    await expect(longer).rejects.toThrow('before.steps was `1`');
  });

  it.each([
    [{ params: { by: 2 } }, 'Say which: shift.by or scale.by'],
    [{ params: { gian: 2 } }, 'Did you mean gain?'],
    [{ params: { 'scael.by': 2 } }, 'Did you mean scale?'],
    [{ steps: 3 }, 'Say which stencil takes 3 steps'],
  ])('refuses %j', async (wrong, message) => {
    await expect(job([shift, scale], { ...(await options()), ...wrong })).rejects.toThrow(message);
  });
});

const photo = (name, cells, shape) =>
  save(
    at(name),
    cells,
    shape,
    { axes: shape.length > 2 ? 'xyc' : 'xy' },
    { storedType: cells.BYTES_PER_ELEMENT > 1 ? 'u16' : 'u8' },
  );

test.each([
  ['grey.png', 'u8', ramp(15), [5, 3]],
  ['deep.png', 'u16', Uint16Array.from(ramp(15), (cell) => 300 * cell), [5, 3]],
  ['colour.png', 'u8', ramp(45), [5, 3, 3]],
  ['grey.tif', 'u8', ramp(15), [5, 3]],
])('%s gives an image of its size and type', async (name, type, cells, shape) => {
  const inputs = [{ path: await photo(name, cells, shape) }];
  await job([shift, scale], { inputs, outputs: files(`out-${name}`), params: { gain: 2 } });
  await using output = await openGrid(at(`out-${name}`));
  expect(output.type).toBe(type);
  expect(await load(output.name)).toEqual({ shape, cells: both(cells, 1, 2) });
});

test('an opaque picture stays opaque, and any other alpha is filtered', async () => {
  const alphaFrom = async (alpha, output) => {
    const inputs = [
      { path: await photo('alpha.png', Uint8Array.of(...ramp(15), ...alpha), [5, 3, 2]) },
    ];
    await job(scale, { inputs, outputs: files(output), params: { gain: 0 } });
    return new Set((await load(at(output))).cells.slice(15));
  };
  const opaque = Array(15).fill(255);
  expect(await alphaFrom(opaque, 'opaque.png')).toEqual(new Set([255]));
  expect(await alphaFrom(opaque, 'numbers.npy')).toEqual(new Set([0]));
  expect(await alphaFrom(opaque.with(7, 254), 'sheer.png')).toEqual(new Set([0]));
});

test('the colours of a picture do not pass for the depth of a table', async () => {
  const path = await photo('colour.png', ramp(45), [5, 3, 3]);
  const stencil = { tables: { psf: { rank: 3 } }, fields: { u: {} }, update: 'u *= psf[0][0][0];' };
  await expect(job(stencil, { inputs: [{ path }, { name: 'psf', path }] })).rejects.toThrow(
    'has colour channels',
  );
});

test('a picture of a batch is refused, unless each member has a file', async () => {
  const inputs = [{ path: await photo('colour.png', ramp(45), [5, 3, 3]) }];
  const sweep = (...paths) =>
    job(scale, { inputs, vary: { gain: [2, 3] }, outputs: files(...paths) });
  for (const path of ['one.png', 'one.svg', 'one.gif', 'one_{t}.png', 'one_{gain}.gif']) {
    await expect(sweep(path)).rejects.toThrow('can show one member');
  }
  await sweep('m_{member:02}.png', 'gain_{gain}.npy', 'film_{member}.gif');
  const tripled = { shape: [5, 3, 3], cells: [...ramp(45)].map((cell) => 3 * cell) };
  expect(await load(at('m_01.png'))).toEqual(tripled);
  expect(await load(at('gain_3.npy'))).toEqual(tripled);
  expect(readdirSync(at()).filter((name) => name.startsWith('film'))).toHaveLength(6);
});

test('a folder is a volume only if its files look like slices, or axes say so', async () => {
  const folder = async (name, stems, shape) => {
    mkdirSync(at(name));
    for (const stem of stems)
      await photo(`${name}/${stem}.png`, ramp(shape.length > 2 ? 45 : 15), shape);
    return { inputs: files(name) };
  };
  expect((await job(scale, await folder('slices', ['s1', 's2'], [5, 3]))).shape).toEqual([5, 3, 2]);
  await expect(job(scale, await folder('pets', ['cat', 'dog'], [5, 3]))).rejects.toThrow(
    '--axes zyx.',
  );
  const album = await folder('album', ['p1', 'p2'], [5, 3, 3]);
  await expect(job(scale, album)).rejects.toThrow('they are in colour');
  expect((await job(scale, { ...album, axes: 'zyxc' })).shape).toEqual([5, 3, 2]);
});

describe('runEach', () => {
  const each = async (options) =>
    runEach([shift, scale], { context: await rig.context(), params: { gain: 2 }, ...options });

  it('does every file whatever its size, and reports a bad one at the end', async () => {
    mkdirSync(at('photos'));
    const shapes = [
      [5, 3],
      [5, 2, 3],
      [5, 3],
      [5, 7],
      [5, 3],
      [5, 3],
      [5, 2, 3],
      [5, 3],
    ];
    const cellsOf = (index) =>
      ramp(
        shapes[index].reduce((a, b) => a * b),
        7 * index,
      );
    for (const [index, shape] of shapes.entries())
      await photo(`photos/p${index}.png`, cellsOf(index), shape);
    writeFileSync(at('photos/p1b.png'), 'not a picture');
    const error = await each({ each: at('photos/*.png'), outputs: files('done/{name}.png') }).catch(
      (e) => e,
    );
    expect(error).toMatchObject({ name: 'FilesFailedError', inputError: true });
    expect(error.message).toMatch(/^1 of 9 files failed:\n.*p1b\.png/);
    expect(readdirSync(at('done'))).toHaveLength(8);
    for (const [index, shape] of shapes.entries()) {
      expect(await load(at(`done/p${index}.png`))).toEqual({
        shape,
        cells: both(cellsOf(index), 1, 2),
      });
    }
  });

  it('refuses outputs that would replace each other, or an input', async () => {
    mkdirSync(at('twins'));
    for (const name of ['a.png', 'a.tif', 'a2.png']) await photo(`twins/${name}`, ramp(15), [5, 3]);
    const refusal = (pattern, output, overwrite) =>
      each({ each: at(pattern), outputs: files(output), overwrite }).catch(
        ({ message }) => message,
      );
    expect(await refusal('twins', 'new/all.png')).toContain('Put {name}');
    expect(await refusal('twins', 'new/{name}.png')).toContain('would both be written');
    expect(await refusal('twins/*.png', 'twins/{name}.png')).toContain('would destroy an input');
    expect(await refusal('twins/*.png', 'twins/{name}2.png', true)).toContain(
      'would destroy an input',
    );
    expect(existsSync(at('new'))).toBe(false);
  });
});
