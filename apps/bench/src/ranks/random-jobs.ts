/** Random stencils as jobs from files to files, whose outputs can be compared byte for byte. */
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { arrayGrid, copyGrid, createGrid, openGrid, readAll } from '@halocline/grid';
import type { NamedPath } from '@halocline/stencil';
import type { RandomStencil } from '../agreement/random-stencil.js';
import type { Job } from './launch.js';

/** Writes the inputs to a folder of the job's own, which is also where its outputs go. */
export async function jobOf(
  { definition, inputs, sketch }: RandomStencil,
  folder: string,
  options: Job['options'] = {},
): Promise<Job> {
  await mkdir(folder, { recursive: true });
  const written: NamedPath[] = [];
  for (const [name, cells] of Object.entries(inputs)) {
    const grid = arrayGrid(cells, sketch.shape);
    const path = join(folder, `${name}-start.npy`);
    const file = await createGrid(path, grid);
    await copyGrid(grid, file);
    await file.commit();
    written.push({ name, path });
  }
  const tables = [definition.monitors && 'monitors', definition.probes && 'probe'];
  const outputs = [
    ...Object.keys(definition.fields).map((name) => ({ name, path: join(folder, `${name}.npy`) })),
    ...tables.flatMap((name) => (name ? [{ name, path: join(folder, `${name}.csv`) }] : [])),
  ];
  return {
    stencil: definition,
    options: { inputs: written, outputs, checkFinite: false, ...options },
  };
}

/** The files, in either folder or below it, that the other does not have with the same bytes. */
export async function differingFiles(first: string, second: string): Promise<string[]> {
  const lists = await Promise.all(
    [first, second].map((folder) => readdir(folder, { recursive: true })),
  );
  const contentOf = (path: string): Promise<string> =>
    readFile(path, 'base64').catch(({ code }: NodeJS.ErrnoException) => `${code}`);
  const differing: string[] = [];
  for (const name of new Set(lists.flat())) {
    const [a, b] = await Promise.all(
      [first, second].map((folder) => contentOf(join(folder, name))),
    );
    if (a !== b) differing.push(name);
  }
  return differing;
}

/** Where two `.npy` files of one shape differ. */
export async function describeCells(found: string, wanted: string): Promise<string> {
  await using foundFile = await openGrid(found);
  await using wantedFile = await openGrid(wanted);
  const [a, b] = [await readAll(foundFile), await readAll(wantedFile)];
  const wrong = [...b.keys()].filter((index) => !Object.is(a[index], b[index]));
  const examples = wrong.slice(0, 12).map((index) => `[${index}] ${a[index]}, not ${b[index]}`);
  return `${wrong.length} of ${b.length} cells: ${examples.join('; ')}`;
}
