// Builds the addon against this machine's MPI, unless it is newer than its sources.
//   --if-possible    only warn if MPI is missing, since everything else works without it
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const timeOf = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const sources = [
  'CMakeLists.txt',
  ...readdirSync(join(root, 'native')).map((name) => `native/${name}`),
];
if (sources.every((path) => timeOf(path) <= timeOf('build/Release/halocline_mpi.node')))
  process.exit(0);

const hasMpi = process.env.MPI_HOME || !spawnSync('mpicc', ['--version']).error;
if (!hasMpi) {
  console.error(
    '@halocline/mpi: found no mpicc, so the addon is not built. Load your MPI module or install ' +
      'Open MPI (apt install libopenmpi-dev openmpi-bin), then run: npm rebuild @halocline/mpi',
  );
  process.exit(process.argv.includes('--if-possible') ? 0 : 1);
}

// A cache would remember another MPI, or another folder.
rmSync(join(root, 'build'), { recursive: true, force: true });
const cmakeJs = createRequire(import.meta.url).resolve('cmake-js/bin/cmake-js');
const build = spawnSync(process.execPath, [cmakeJs, 'build', '--log-level', 'warn'], {
  cwd: root,
  stdio: 'inherit',
});
process.exit(build.status ?? 1);
