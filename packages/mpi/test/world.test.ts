import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
const root = mkdtempSync(join(tmpdir(), 'halocline-world-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** What a script prints in a world of one rank, which sends to itself. */
function outputOf(script, env = {}) {
  const start = `const world = (await import(${JSON.stringify(here('../src/index.ts'))})).joinWorld();`;
  const args = ['--import', tsx, '--input-type=module', '-e', start + script];
  return execFileSync(process.execPath, args, {
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
}

test('calls that are under way together match in their order, and end before MPI does', () => {
  const output = outputOf(`
    const boxes = Array.from({ length: 200 }, () => new Uint8Array(1));
    const receives = boxes.map((data) => world.transfer([], [{ peer: 0, data }]));
    const sends = boxes.map((_, n) => world.transfer([{ peer: 0, data: Uint8Array.of(n) }], []));
    const gathers = boxes.map((_, n) => world.allGather(new Uint8Array(n)));
    await world.close();
    await Promise.all([...receives, ...sends]);
    const lengths = (await Promise.all(gathers)).map(([part]) => part.length);
    console.log(JSON.stringify([boxes.map(([n]) => n), lengths]));`);
  const inOrder = [...Array(200).keys()];
  expect(JSON.parse(output)).toEqual([inOrder, inOrder]);
});

test('a message that is too short is an error, and MPI ends on the thread that began it', () => {
  const [source, library] = [join(root, 'watch.c'), join(root, 'watch.so')];
  writeFileSync(
    source,
    `#include <dlfcn.h>
    #include <stdio.h>
    #include <unistd.h>
    int MPI_Finalize(void) {
      printf("main thread: %d\\n", gettid() == getpid());
      fflush(stdout);
      void *addon = dlopen("${here('../build/Release/halocline_mpi.node')}", RTLD_LAZY);
      return ((int (*)(void))dlsym(addon, "PMPI_Finalize"))();
    }`,
  );
  execFileSync('cc', ['-D_GNU_SOURCE', '-shared', '-fPIC', source, '-o', library]);
  const script = `
    const of = (length) => [{ peer: 0, data: new Uint8Array(length) }];
    await world.transfer(of(3), of(5)).catch((error) => console.log(error.message));
    await world.close();`;
  expect(outputOf(script, { LD_PRELOAD: library })).toBe(
    'Rank 0 sent 3 bytes where 5 were expected.\nmain thread: 1\n',
  );
});

test('npm rebuild builds an addon again that is newer than its sources', () => {
  const folder = join(root, 'node_modules/@halocline/mpi');
  for (const name of ['package.json', 'CMakeLists.txt', 'scripts', 'native']) {
    cpSync(here(`../${name}`), join(folder, name), { recursive: true });
  }
  mkdirSync(join(folder, 'build/Release'), { recursive: true });
  writeFileSync(join(folder, 'build/Release/halocline_mpi.node'), '');
  mkdirSync(join(folder, 'node_modules/cmake-js/bin'), { recursive: true });
  writeFileSync(join(folder, 'node_modules/cmake-js/bin/cmake-js'), 'console.log("compiling")');
  const args = ['rebuild', '--foreground-scripts', '@halocline/mpi'];
  const { status, stdout } = spawnSync('npm', args, { cwd: root, encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, expect.stringContaining('compiling')]);
});
