// Builds the native addon with cmake-js. It does nothing if that loads, and no source has changed.
//   --sanitize    build with AddressSanitizer, into build/asan
//   --prebuild    also copy the result to prebuilds/<platform>-<arch>, for a release
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const fileName = 'halocline_opencl.node';
const { values: flags } = parseArgs({
  options: { sanitize: { type: 'boolean' }, prebuild: { type: 'boolean' } },
});
const folder = join(root, flags.sanitize ? 'build/asan' : 'build');
const addon = join(folder, 'Release', fileName);

function modifiedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function isCurrent() {
  const sources = readdirSync(join(root, 'native')).map((name) => join(root, 'native', name));
  const inputs = [...sources, join(root, 'CMakeLists.txt')];
  return (
    inputs.every((path) => modifiedAt(path) <= modifiedAt(addon)) && (flags.sanitize || loads())
  );
}

/** An addon that came from another system is newer than its sources too. */
function loads() {
  try {
    return Boolean(createRequire(import.meta.url)(addon));
  } catch {
    // Its objects are of that system as well.
    rmSync(folder, { recursive: true, force: true });
    return false;
  }
}

function findCmakeJs() {
  const { resolve } = createRequire(import.meta.url);
  try {
    resolve('node-addon-api');
    resolve('node-api-headers');
    return resolve('cmake-js/bin/cmake-js');
  } catch {
    console.error('First run: npm install --save-dev cmake-js@8 node-addon-api@8 node-api-headers');
    return process.exit(1);
  }
}

function compile() {
  // CMake refuses a cache that was made in another folder, as after the checkout has moved.
  rmSync(join(folder, 'CMakeCache.txt'), { force: true });
  const cmakeJs = findCmakeJs();
  const options = ['--directory', root, '--out', folder, '--log-level', 'warn'];
  const sanitize = `--CDHALOCLINE_SANITIZE=${flags.sanitize ? 'ON' : 'OFF'}`;
  const { status } = spawnSync(process.execPath, [cmakeJs, 'build', ...options, sanitize], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
  utimesSync(addon, new Date(), new Date());
}

if (!isCurrent()) compile();

if (flags.prebuild) {
  const prebuilt = join(root, 'prebuilds', `${process.platform}-${process.arch}`, fileName);
  mkdirSync(dirname(prebuilt), { recursive: true });
  rmSync(prebuilt, { force: true });
  copyFileSync(addon, prebuilt);
}
