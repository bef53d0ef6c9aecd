import { describe, expect, it } from 'vitest';
import {
  allocateGrid,
  arrayGrid,
  batchItem,
  batchSize,
  cellCount,
  copyGrid,
  createGrid,
  denseLayout,
  openGrid,
  readAll,
  scratchGrid,
  slabsOf,
  spatialShape,
  statisticsOf,
  wholeBox,
  withShape,
} from '../src/index.js';
import { expectInputError, ramp, seeded, workspace } from './fixtures.js';

const { at, folder, python } = workspace();

function cellsOf({ origin, size }) {
  return Array.from({ length: cellCount(size) }, (_, ordinal) => {
    const local = size.map(
      (length, axis) => Math.floor(ordinal / cellCount(size.slice(0, axis))) % length,
    );
    return { local, global: local.map((place, axis) => origin[axis] + place) };
  });
}

const indexIn = ({ offset, strides }, cell) =>
  cell.reduce((index, place, axis) => index + place * strides[axis], offset);

function randomBox(random, shape) {
  const whole = shape.map(() => random(3) === 0);
  const origin = shape.map((length, axis) => (whole[axis] ? 0 : random(length)));
  return {
    origin,
    size: shape.map((length, axis) => (whole[axis] ? length : 1 + random(length - origin[axis]))),
  };
}

/** Dense, inside a halo, or transposed. */
function randomLayout(random, size) {
  const kind = random(3);
  if (kind === 0) return denseLayout(size);
  if (kind === 1)
    return denseLayout(
      size.map((length) => length + 2),
      size.map(() => 1),
    );
  return { offset: 3, strides: denseLayout(size.toReversed()).strides.toReversed() };
}

const arrayFor = (random, size) =>
  new [Float32Array, Float64Array, Int16Array][random(3)](
    3 + cellCount(size.map((length) => length + 2)),
  );

async function expectRandomReads(grid, values, random) {
  for (let trial = 0; trial < 12; trial++) {
    const box = randomBox(random, grid.shape);
    const layout = randomLayout(random, box.size);
    const target = arrayFor(random, box.size).fill(-1);
    const expected = target.slice();
    const source = denseLayout(grid.shape);
    for (const { local, global } of cellsOf(box))
      expected[indexIn(layout, local)] = values[indexIn(source, global)];
    await grid.read(box, target, layout);
    expect(
      target.findIndex((value, index) => value !== expected[index]),
      JSON.stringify({ box, layout }),
    ).toBe(-1);
  }
}

async function writeRandomBoxes(grid, random) {
  const values = new Array(cellCount(grid.shape)).fill(0);
  const stored = denseLayout(grid.shape);
  for (let trial = 0; trial < 8; trial++) {
    const box = randomBox(random, grid.shape);
    const layout = randomLayout(random, box.size);
    const source = arrayFor(random, box.size).map(() => random(1000));
    for (const { local, global } of cellsOf(box))
      values[indexIn(stored, global)] = source[indexIn(layout, local)];
    await grid.write(box, source, layout);
  }
  return values;
}

describe.each([[[37]], [[5000, 3]], [[3, 300, 4]], [[9, 7, 5, 3]]])(
  'random regions of %j',
  (shape) => {
    it.each(['npy', 'npz', 'nii', 'nii.gz', 'zarr', 'tif'])(
      'agree with a plain loop in .%s',
      async (extension) => {
        const random = seeded(shape[0] + extension.length);
        const path = at(`${shape.join('x')}.${extension}`);
        const output = await createGrid(path, { shape, type: 'f32' });
        const values = await writeRandomBoxes(output, random);
        await output.commit();
        await using file = await openGrid(path);
        await expectRandomReads(withShape(file, shape), values, random);
      },
    );

    it('agree with a plain loop in memory and in a scratch file', async () => {
      const random = seeded(1);
      await using scratch = await scratchGrid({ shape, type: 'i32' }, folder);
      for (const grid of [allocateGrid({ shape, type: 'f64' }), scratch]) {
        await expectRandomReads(grid, await writeRandomBoxes(grid, random), random);
      }
    });
  },
);

it('reads regions of files that other tools laid out', async () => {
  python(`
import h5py, netCDF4, tifffile, zarr
a = ramp(6, 11, 13)
np.save('fortran.npy', np.asfortranarray(a.astype('>f8')))
zarr.save_array('packed.zarr', a, chunks=(4, 3, 5), order='F')
with h5py.File('chunked.h5', 'w') as file: file.create_dataset('a', data=a, chunks=(2, 4, 4), compression='gzip')
tifffile.imwrite('deflated.tif', a, compression='zlib')
with netCDF4.Dataset('records.nc', 'w', format='NETCDF3_CLASSIC') as file:
    for name, size in zip('zyx', (None, 11, 13)): file.createDimension(name, size)
    file.createVariable('z', 'i2', 'z')[:] = range(6)
    file.createVariable('a', 'f8', tuple('zyx'))[:] = a
`);
  for (const name of ['fortran.npy', 'packed.zarr', 'chunked.h5', 'deflated.tif', 'records.nc']) {
    await using file = await openGrid(at(name));
    await expectRandomReads(file, ramp([13, 11, 6]), seeded(7));
  }
});

it('transposes and converts grids that take many passes through the buffer', async () => {
  python(
    `np.save('large.npy', np.asfortranarray(np.arange(130 * 110 * 90).reshape(130, 110, 90)))`,
  );
  await using file = await openGrid(at('large.npy'));
  expect((await readAll(file, 'f32')).every((value, index) => value === index)).toBe(true);
  const output = await createGrid(at('large-out.npy'), {
    shape: file.shape,
    type: 'i32',
    metadata: { storedAxes: 'zyx' },
  });
  await copyGrid(file, output);
  await output.commit();
  expect(python(`show(np.array_equal(np.load('large-out.npy').T, np.load('large.npy')))`)).toBe(
    true,
  );
});

it('addresses cells past 2^32, in memory and in a file', async () => {
  const description = { shape: [2048, 2048, 1100], type: 'u8' };
  const box = { origin: [2046, 2047, 1099], size: [2, 1, 1] };
  await using scratch = await scratchGrid(description, folder);
  for (const grid of [allocateGrid(description), scratch]) {
    await grid.write(box, Uint8Array.of(7, 9));
    const [there, aliased] = [new Uint8Array(2), new Uint8Array(2)];
    await grid.read(box, there);
    await grid.read({ ...box, origin: [2046, 2047, 1099 - 1024] }, aliased);
    expect([...there, ...aliased]).toEqual([7, 9, 0, 0]);
  }
});

describe('conversion', () => {
  it.each([1.5, -1, 256, NaN])('refuses to read %d into u8, and names the cell', async (value) => {
    const grid = arrayGrid(Float32Array.of(0, 1, 2, 3, 4, value), [3, 2]);
    await expectInputError(readAll(grid, 'u8'), `holds ${value} at cell (2, 1), but u8`);
  });

  it('rounds to even and saturates when writing integers', async () => {
    const grid = arrayGrid(new Int8Array(8), [8]);
    await grid.write(
      wholeBox([8]),
      Float64Array.of(0.5, 1.5, -2.5, -3.5, 2.6, 300, -Infinity, NaN),
    );
    expect([...grid.data]).toEqual([0, 2, -2, -4, 3, 127, -128, 0]);
  });
});

describe('boxes and views', () => {
  const grid = arrayGrid(Float32Array.from(ramp([4, 3, 2])), [4, 3, 2], {
    axes: 'xyt',
    spacing: [2, 3, 4],
  });

  it('refuses a box outside the grid, and an array that is too short', async () => {
    await expect(
      grid.read({ origin: [1, 0, 0], size: [4, 1, 1] }, new Float32Array(4)),
    ).rejects.toThrow('not inside');
    await expect(grid.read(wholeBox(grid.shape), new Float32Array(23))).rejects.toThrow(
      'cannot hold',
    );
  });

  it('cuts slabs in memory order', () => {
    expect([...slabsOf({ origin: [1, 1], size: [3, 3] }, 7)]).toEqual([
      { origin: [1, 1], size: [3, 2] },
      { origin: [1, 3], size: [3, 1] },
    ]);
  });

  it('takes further axes as a batch', async () => {
    expect([spatialShape(grid), batchSize(grid)]).toEqual([[4, 3], 2]);
    expect([...(await readAll(batchItem(grid, 1)))]).toEqual(ramp([24]).slice(12));
    expect(batchItem(grid, 1).metadata.spacing).toEqual([2, 3]);
  });

  it('adds axes of one cell, and no others', () => {
    expect(withShape(grid, [4, 3, 1, 2]).shape).toEqual([4, 3, 1, 2]);
    expect(() => withShape(grid, [12, 2])).toThrow('4x3x2, but 12x2');
  });
});

it('summarises the finite values without cancellation', async () => {
  const values = new Float64Array(2 ** 22 + 4).fill(1e9 + 1).fill(1e9 - 1, 2 ** 21 + 1);
  values.set([NaN, Infinity], 2 ** 22 + 2);
  expect(await statisticsOf(arrayGrid(values, [values.length]))).toEqual({
    min: 1e9 - 1,
    max: 1e9 + 1,
    mean: expect.closeTo(1e9, 5),
    standardDeviation: expect.closeTo(1, 5),
    nonFinite: 2,
  });
});
