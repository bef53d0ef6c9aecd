// Runs the manual's examples on the built packages, but for those in simulations.test.ts.
import { join } from 'node:path';
import { openGrid, readAll } from '@halocline/grid';
import { expect, test } from 'vitest';
import { typecheck } from '../shell.js';
import { blocksOf, pages } from './pages.js';
import { commands, folderOf, project, save, simulationPages, testExamples } from './project.js';

/** Blocks that only show something. With any other language, an example would go untried. */
const shown = ['text', 'console', 'c', 'json', 'python', 'mermaid', 'wgsl'];

test('every block is of a language that is run, or that is known not to be', () => {
  const unknown = pages.flatMap((page) =>
    blocksOf(page)
      .filter(({ language }) => ![...Object.keys(commands), 'yaml', ...shown].includes(language))
      .map(({ language, number }) => `${page}, block ${number}: "${language}"`),
  );
  expect(unknown).toEqual([]);
});

test('the TypeScript examples pass a strict type check', async () => {
  const files = pages.flatMap((page) =>
    blocksOf(page)
      .filter(({ language }) => language === 'ts')
      .map((block) => save(page, block)),
  );
  expect(files).not.toEqual([]);
  await expect(typecheck(project, files)).resolves.toBe('');
});

testExamples(pages.filter((page) => !simulationPages.includes(page)));

test('the median of docs/filtering.md leaves no speck', async () => {
  await using grid = await openGrid(join(folderOf('docs/filtering.md'), 'clean.png'));
  expect(new Set(await readAll(grid))).toEqual(new Set([70, 190]));
});
