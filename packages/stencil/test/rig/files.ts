import { arrayGrid, copyGrid, createGrid, openGrid, readAll } from '@halocline/grid';

export async function save(path, cells, shape, metadata = {}, options = {}) {
  const grid = arrayGrid(cells, shape, metadata);
  const file = await createGrid(path, { ...grid, ...options });
  await copyGrid(grid, file);
  await file.commit();
  return path;
}

export async function load(path) {
  await using file = await openGrid(path);
  return { shape: file.shape, cells: [...(await readAll(file))] };
}
