// Builds the addon against this machine's MPI, unless it is newer than its sources and the
// command is not `npm rebuild`.
//   --if-possible    only warn if that fails, since everything else works without it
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
const builtAt = timeOf('build/Release/halocline_mpi.node');
const replacesAddon = builtAt > 0 && process.env.npm_command === 'rebuild';
if (!replacesAddon && sources.every((path) => timeOf(path) <= builtAt)) process.exit(0);

function build() {
  if (!process.env.MPI_HOME && spawnSync('mpicc', ['--version']).error) return false;
  // A cache would remember another MPI, or another folder.
  rmSync(join(root, 'build'), { recursive: true, force: true });
  const cmakeJs = createRequire(import.meta.url).resolve('cmake-js/bin/cmake-js');
  const args = [cmakeJs, 'build', '--log-level', 'warn'];
  return spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status === 0;
}

if (!build()) {
  console.error(
    '@halocline/mpi: the addon is not built. It needs CMake, a C++ compiler, and MPI with its ' +
      'headers. Load your MPI module or install Open MPI (apt install libopenmpi-dev ' +
      'openmpi-bin), then run: npm rebuild @halocline/mpi',
  );
  process.exitCode = process.argv.includes('--if-possible') && !replacesAddon ? 0 : 1;
}
