import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Program } from '@halocline/core';
import type { Cases } from '../case.js';
import { assertValues } from '../expectations.js';
import { probeSource, runProbe } from '../probe.js';
import { assert } from './assert.js';

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((file) => join(file.parentPath, file.name));
}

/** A device without binaries has nothing to cache, and must give the same answers. */
export const cacheCases: Cases = {
  async 'a second build comes from disk, unless something differs'(fixture) {
    const { context, device, folder: cache, observer } = fixture;
    const build = (value: number): Promise<Program> =>
      context.build(probeSource('N'), { defines: { N: value }, cache });
    const first = await build(1);
    const builds = observer.builds;
    const second = await build(1);
    assertValues([first.fromCache, second.fromCache], [false, device.capabilities.binaries]);
    assert.equal(observer.builds - builds, second.fromCache ? 0 : 1);
    assert.deepEqual([second.kernels, second.logs], [first.kernels, first.logs]);
    assertValues([...(await runProbe(second)), ...(await runProbe(await build(2)))], [1, 2]);
  },

  async 'a changed include is noticed, however it is reached'({ context, folder }) {
    await writeFile(
      join(folder, 'outer.h'),
      '#ifdef __OPENCL_VERSION__\n# include "inner.h"\n#endif\n',
    );
    const options = { includeDirectories: [folder], cache: join(folder, 'cache') };
    for (const head of ['#include "outer.h"\n', '#define NAME "inner.h"\n#include NAME\n']) {
      for (const value of [1, 2]) {
        await writeFile(join(folder, 'inner.h'), `#define VALUE ${value}\n`);
        const program = await context.build(head + probeSource('VALUE'), options);
        assertValues(await runProbe(program), [value]);
      }
    }
  },

  async 'a damaged entry is built again and mended'({ context, device, folder: cache }) {
    const build = (): Promise<Program> => context.build(probeSource('3'), { cache });
    await build();
    const entries = await filesUnder(cache);
    assert.equal(entries.length, device.capabilities.binaries ? 1 : 0);
    const damages = [
      (bytes: Buffer) => bytes.subarray(0, bytes.length / 2),
      (bytes: Buffer) => bytes.fill(0, bytes.length - 200, bytes.length - 100),
      () => '',
    ];
    for (const damage of damages) {
      for (const path of entries) await writeFile(path, damage(await readFile(path)));
      const program = await build();
      assertValues([program.fromCache, ...(await runProbe(program))], [false, 3]);
    }
    assert.equal((await build()).fromCache, device.capabilities.binaries);
  },

  async 'builds that race leave one whole entry'({ context, device, folder }) {
    const cache = pathToFileURL(folder);
    const build = (): Promise<Program> => context.build(probeSource('4'), { cache });
    for (const program of await Promise.all([build(), build(), build()])) {
      assertValues(await runProbe(program), [4]);
    }
    assert.equal((await filesUnder(folder)).length, device.capabilities.binaries ? 1 : 0);
    assert.equal((await build()).fromCache, device.capabilities.binaries);
  },

  async 'a cache that cannot be written does not stop a build'({ context, folder }) {
    const cache = join(folder, 'a file');
    await writeFile(cache, '');
    assertValues(await runProbe(await context.build(probeSource('4'), { cache })), [4]);
  },
};
