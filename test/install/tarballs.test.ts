import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { beforeAll, describe, expect, test } from 'vitest';
import { libraries, publishedPackages, root } from '../../scripts/workspace.js';
import { run, scratchFolder, typecheck } from '../shell.js';
import { expectHeatToSpread, expectPageToBeServed, expectSolveAndGradient } from './cli-job.js';
import { installInto } from './project.js';

const folder = scratchFolder();
const manifests = publishedPackages().map(({ manifest }) => manifest);

function tarballOf(name) {
  const { version } = manifests.find((manifest) => manifest.name === name);
  return join(folder, `${name.replace('@', '').replace('/', '-')}-${version}.tgz`);
}

beforeAll(() => run(root, ['scripts/pack', '--built', folder]));

describe.each(manifests.map(({ name }) => name))('the tarball of %s', (name) => {
  test('has a README and the licence', async () => {
    const files = (await run(folder, ['tar', '-tzf', tarballOf(name)])).split('\n');
    expect(files).toEqual(expect.arrayContaining(['package/README.md', 'package/LICENSE']));
  });

  test('passes publint', async () => {
    const tarball = Uint8Array.from(readFileSync(tarballOf(name))).buffer;
    const { messages, pkg } = await publint({ pack: { tarball }, level: 'warning' });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
  });
});

test.each(libraries())('the types of $manifest.name are right', async ({ manifest }) => {
  const tarball = readFileSync(tarballOf(manifest.name));
  const { types, problems } = await checkPackage(createPackageFromTarballData(tarball));
  expect(types).toMatchObject({ kind: 'included' });
  // TypeScript's `node16` mode predates Node's `require` of ES modules, which is tried below.
  expect(problems.filter(({ kind }) => kind !== 'CJSResolvesToESM')).toEqual([]);
});

describe('a project with every tarball', () => {
  const project = join(folder, 'all');
  const tarballs = manifests.map(({ name }) => tarballOf(name));
  beforeAll(() => installInto(project, tarballs), 600_000);

  test.each(['opencl', 'webgpu'])('runs a shipped stencil by name on %s', (backend) =>
    expectHeatToSpread(project, backend),
  );

  test('solves, and takes a gradient', () => expectSolveAndGradient(project, 'webgpu'));

  test('serves the page', () => expectPageToBeServed(project));

  test('can `require` each library, and gets what `import` gives', async () => {
    const names = libraries().map(({ manifest }) => manifest.name);
    const script = `
      const required = process.argv.slice(1).map((name) => [name, require(name)]);
      for (const [name, exports] of required) {
        import(name).then((imported) => console.log(name, imported === exports));
      }`;
    const printed = await run(project, ['node', '--eval', script, ...names]);
    expect(printed.trim().split('\n').sort()).toEqual(names.map((name) => `${name} true`).sort());
  });

  test('has all that the declarations refer to', async () => {
    const imports = libraries().map(({ manifest }) => `import '${manifest.name}';\n`);
    writeFileSync(join(project, 'imports.mts'), imports.join(''));
    await expect(typecheck(project, ['imports.mts'])).resolves.toBe('');
  });

  test('has the JSON Schema, and an MPI addon built against this machine', () => {
    const installed = (path) => existsSync(join(project, 'node_modules/@halocline', path));
    expect(installed('stencil/stencil.schema.json')).toBe(true);
    expect(installed('mpi/build/Release/halocline_mpi.node')).toBe(true);
  });
});

const axpy = `
  async function main() {
    const context = await openContext({ backends: [backend] });
    const program = await context.build(\`
      kernel void axpy(float a, global const float *x, global float *y) {
        y[get_global_id(0)] += SCALE * a * x[get_global_id(0)];
      }\`, { defines: { SCALE: 4 } });
    const x = context.buffer(Float32Array.of(1, 2, 3));
    const y = context.buffer(Float32Array, 3);
    program.kernel('axpy').launch({ global: [3], args: { a: 0.5, x, y } });
    console.log(context.device.backend, ...(await y.read()));
    await context.close();
  }
  main();`;

describe.each([
  // Without scripts, nothing can be compiled: the addon must have come prebuilt.
  { backend: 'opencl', flags: ['--ignore-scripts'], others: /webgpu|koffi|cmake/ },
  { backend: 'webgpu', flags: [], others: /opencl|cmake|node-addon-api/ },
])('a project with core and only $backend', ({ backend, flags, others }) => {
  const project = join(folder, backend);
  const names = ['compiler', 'core', backend].map((name) => `@halocline/${name}`);
  beforeAll(() => installInto(project, [...flags, ...names.map(tarballOf)]), 600_000);

  test.each([
    [
      'main.mjs',
      `import { openContext } from '@halocline/core';
       import { ${backend} as backend } from '@halocline/${backend}';`,
    ],
    [
      'main.cjs',
      `const { openContext } = require('@halocline/core');
       const { ${backend}: backend } = require('@halocline/${backend}');`,
    ],
  ])('runs a kernel from %s', async (file, imports) => {
    writeFileSync(join(project, file), imports + axpy);
    expect(await run(project, ['node', file])).toBe(`${backend} 2 4 6\n`);
  });

  test('has nothing of the other backend', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    const installed = Object.keys(packages).map((path) => path.replace('node_modules/', ''));
    expect(installed).toEqual(expect.arrayContaining(names));
    expect(installed.filter((name) => others.test(name))).toEqual([]);
  });
});
