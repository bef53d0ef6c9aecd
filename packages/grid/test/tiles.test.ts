import { expect, it } from 'vitest';
import { tiledGrid } from '../src/formats/tiled-grid.js';
import { copyGrid, denseLayout, openGrid, withShape } from '../src/index.js';
import { workspace } from './fixtures.js';

const { at, python } = workspace();

it('decodes each tile once in a copy, though a layer of tiles is too large to keep', async () => {
  const [shape, tile] = [
    [1024, 640, 32],
    [128, 128, 32],
  ];
  const cells = new Float64Array(128 * 128 * 32);
  let [decoded, written] = [0, 0];
  const grid = { name: 'tiles', shape, type: 'f64', metadata: {} } as const;
  const source = tiledGrid(grid, tile, async () => {
    decoded++;
    return { cells, layout: denseLayout(tile) };
  });
  const write = async ({ size }) => void (written += size[0] * size[1] * size[2]);
  await copyGrid(source, { ...grid, write });
  expect([decoded, written]).toEqual([8 * 5, 1024 * 640 * 32]);
});

it('tells the tiles of a compressed Zarr array, through views too', async () => {
  python(`import zarr\nzarr.save_array('tiled.zarr', np.ones((6, 8), 'f4'), chunks=(3, 2))`);
  await using grid = await openGrid(at('tiled.zarr'));
  expect(withShape(grid, [8, 1, 6]).tile).toEqual([2, 1, 3]);
});
