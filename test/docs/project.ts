// A user's project on the built packages, in which the manual's examples run. Those of one page share a folder.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import sharp from 'sharp';
import ts from 'typescript';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { libraries, root } from '../../scripts/workspace.js';
import { environment, run, scratchFolder } from '../shell.js';
import { blocksOf, pages } from './pages.js';

/** Two workers share the pages. These go together, since they need the same kernels. */
export const simulationPages = pages.filter((page) =>
  /^docs\/(solve|gradient|first-simulation|gallery|files|stencil-api)/.test(page),
);

export const project = scratchFolder();
const programs = join(project, 'node_modules/.bin');
const env = {
  ...environment,
  PATH: programs + delimiter + environment.PATH,
  HALOCLINE_CACHE_DIR: join(project, 'cache'),
  // As the command line sets it. A kernel is then built once, and not for each size of group.
  POCL_WORK_GROUP_SPECIALIZATION: '0',
};

/** The command that runs a block, by its language. */
export const commands = {
  ts(file) {
    // With a later target, `await using` would reach Node 20 as it is.
    const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 };
    const script = file.replace(/ts$/, 'js');
    writeFileSync(script, ts.transpile(readFileSync(file, 'utf8'), options));
    return [process.execPath, script];
  },
  sh: (file) => ['bash', '-euo', 'pipefail', file],
};

const CHECK = `
  import { checkStencil } from '@halocline/stencil';
  for (const path of process.argv.slice(1)) await checkStencil(path);
`;

/** A block that starts with a comment such as `# plate.yaml` is saved under that name. */
function fileNameOf({ text, language, number }) {
  return /^(?:#|\/\/) ([\w-]+\.\w+)\n/.exec(text)?.[1] ?? `example-${number}.${language}`;
}

export const folderOf = (page) => join(project, page.replaceAll('/', '-'));

export const resultOf = (page, name) =>
  JSON.parse(readFileSync(join(folderOf(page), name), 'utf8'));

export function save(page, block) {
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
});

/** Runs each page's blocks in order, and then checks all their stencil files in one process. */
export function testExamples(own) {
  const stencils = [];
  for (const page of own) {
    const blocks = blocksOf(page);
    const examples = blocks.filter(({ language }) => language in commands);
    const files = blocks.filter(({ language }) => ['c', 'yaml'].includes(language));
    const saveFiles = () => {
      const paths = files.map((block) => save(page, block));
      expect(new Set(paths).size, `the names of the files in ${page}`).toBe(paths.length);
      return paths;
    };
    stencils.push(() => saveFiles().filter((path) => path.endsWith('.yaml')));
    if (examples.length === 0) continue;

    describe(page, () => {
      beforeAll(() => void saveFiles());

      if (process.env.HALOCLINE_DRAW) afterAll(() => keepPictures(page));

      test.for(examples)('block $number, in $language, ends with status 0', async (block) => {
        const command = commands[block.language](save(page, block));
        await expect(run(folderOf(page), command, env)).resolves.toBeTypeOf('string');
      });
    });
  }

  test('the stencil files are valid', async () => {
    const paths = stencils.flatMap((saved) => saved());
    expect(paths).not.toEqual([]);
    const command = [process.execPath, '--input-type=module', '-e', CHECK, ...paths];
    await expect(run(project, command, env)).resolves.toBe('');
  });
}
