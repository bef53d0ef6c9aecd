import { expect, test } from 'vitest';
import { manifestIn, packagesOfCli, publishedPackages, root } from '../../scripts/workspace.js';

test('the root repeats the dependencies of the CLI, for an install from git', () => {
  const needed = packagesOfCli()
    .flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}))
    .filter(([, range]) => !range.startsWith('workspace:'));
  expect(manifestIn(root).dependencies).toEqual(Object.fromEntries(needed));
});

test('the CLI brings both backends as optional dependencies, and never MPI', () => {
  const packages = packagesOfCli().map(({ manifest }) => manifest);
  const required = packages.flatMap(({ dependencies = {} }) => Object.keys(dependencies));
  const names = packages.map(({ name }) => name);
  for (const backend of ['@halocline/opencl', '@halocline/webgpu']) {
    expect(names).toContain(backend);
    expect(required).not.toContain(backend);
  }
  expect(names).not.toContain('@halocline/mpi');
});

test.each(publishedPackages())('$manifest.name says what it is and needs', ({ manifest }) => {
  const { license, engines } = manifestIn(root);
  expect(manifest).toMatchObject({ license, engines, description: expect.any(String) });
  expect(manifest.keywords.length).toBeGreaterThan(0);
});
