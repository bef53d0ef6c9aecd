// Runs the manual's examples on the built packages. Those of one page share a folder, in order.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { openGrid, readAll } from '@halocline/grid';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { libraries, root } from '../../scripts/workspace.js';
import { environment, run, scratchFolder, tool, typecheck } from '../shell.js';
import { blocksOf, pages } from './pages.js';

const project = scratchFolder();
const programs = join(project, 'node_modules/.bin');
const env = {
  ...environment,
  PATH: programs + delimiter + environment.PATH,
  HALOCLINE_CACHE_DIR: join(project, 'cache'),
};

/** The command that tries a block, by its language. */
const commands = {
  ts: (file) => [tool('tsx'), file],
  sh: (file) => ['bash', '-euo', 'pipefail', file],
  yaml: (file) => ['halocline', 'check', file],
};

/** Blocks that only show something. With any other language, an example would go untried. */
const shown = ['text', 'console', 'c', 'json', 'python', 'mermaid', 'wgsl'];

/** A block that starts with a comment such as `# plate.yaml` is saved under that name. */
function fileNameOf({ text, language, number }) {
  return /^(?:#|\/\/) ([\w-]+\.\w+)\n/.exec(text)?.[1] ?? `example-${number}.${language}`;
}

const folderOf = (page) => join(project, page.replaceAll('/', '-'));

const resultOf = (page, name) => JSON.parse(readFileSync(join(folderOf(page), name), 'utf8'));

function save(page, block) {
  const path = join(folderOf(page), fileNameOf(block));
  mkdirSync(folderOf(page), { recursive: true });
  writeFileSync(path, `${block.text}\n`);
  return path;
}

/** Each picture that a page shows as `images/NAME.webp` is the `NAME.png` that its examples wrote. */
async function keepPictures(page) {
  const text = readFileSync(join(root, page), 'utf8');
  for (const [, name] of text.matchAll(/images\/([\w-]+)\.webp/g)) {
    await sharp(join(folderOf(page), `${name}.png`))
      .webp({ quality: 80 })
      .toFile(join(root, 'docs/images', `${name}.webp`));
  }
}

beforeAll(() => {
  mkdirSync(programs, { recursive: true });
  mkdirSync(join(project, 'node_modules/@halocline'));
  for (const { folder, manifest } of libraries()) {
    symlinkSync(folder, join(project, 'node_modules', manifest.name));
  }
  symlinkSync(join(root, 'apps/cli/dist/main.js'), join(programs, 'halocline'));
  writeFileSync(join(project, 'package.json'), JSON.stringify({ type: 'module' }));
  // Without this, `await using` would reach Node 20 as it is.
  const compilerOptions = { target: 'es2023' };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
});

test('every block is of a language that is run, or that is known not to be', () => {
  const unknown = pages.flatMap((page) =>
    blocksOf(page)
      .filter(({ language }) => !(language in commands) && !shown.includes(language))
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

for (const page of pages) {
  const blocks = blocksOf(page);
  const examples = blocks.filter(({ language }) => language in commands);
  if (examples.length === 0) continue;

  describe(page, () => {
    beforeAll(() => {
      for (const block of blocks.filter(({ language }) => language === 'c')) save(page, block);
    });

    if (process.env.HALOCLINE_DRAW) afterAll(() => keepPictures(page));

    test.for(examples)('block $number, in $language, ends with status 0', async (block) => {
      const command = commands[block.language](save(page, block));
      await expect(run(folderOf(page), command, env)).resolves.toBeTypeOf('string');
    });
  });
}

test('the square plate of docs/first-simulation.md settles just below 25', () => {
  const { mean } = resultOf('docs/first-simulation.md', 'square.json').monitors;
  expect(mean).toBeGreaterThan(24.5);
  expect(mean).toBeLessThan(25);
});

test('the errors of docs/solve.md are those of five points, π²h²/12', () => {
  const errorOf = (name) => resultOf('docs/solve.md', name).monitors.error;
  expect(errorOf('coarse.json')).toBeCloseTo((Math.PI / 16) ** 2 / 12, 4);
  expect(errorOf('fine.json')).toBeCloseTo((Math.PI / 32) ** 2 / 12, 4);
});

test('the median of docs/filtering.md leaves no speck', async () => {
  await using grid = await openGrid(join(folderOf('docs/filtering.md'), 'clean.png'));
  expect(new Set(await readAll(grid))).toEqual(new Set([70, 190]));
});

test('the inversions of docs/gradients.md find what made their data', async () => {
  const at = (name) => join(folderOf('docs/gradients.md'), name);
  const cellOf = async (name, x, y) => {
    await using grid = await openGrid(at(name));
    return (await readAll(grid))[y * grid.shape[0] + x];
  };
  // The lens is 2200 at its middle, in rock of 2000. Few shots blur it.
  expect(await cellOf('velocity.npy', 24, 16)).toBeGreaterThan(2090);
  expect(Math.abs((await cellOf('velocity.npy', 4, 16)) - 2000)).toBeLessThan(20);
  expect(await cellOf('conductivity.npy', 9, 11)).toBeGreaterThan(2);
  expect(await cellOf('conductivity.npy', 26, 11)).toBeCloseTo(1, 1);
  const { params } = resultOf('docs/gradients.md', 'rates.json');
  expect(params).toEqual({ feed: expect.closeTo(0.034, 5), kill: expect.closeTo(0.057, 5) });
});
