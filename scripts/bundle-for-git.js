// The root package's `prepare` script, which makes `npm install GIT-URL` give the CLI.
//
// npm knows nothing of a pnpm workspace: it installs the root's dependencies in a clone, runs this,
// and keeps only bundle/. So our packages are built into bundle/node_modules, and the root's
// `dependencies` repeat what they need from the registry. A test keeps those lists equal.
import { execSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { manifestIn, packagesOfCli, root } from './workspace.js';

// pnpm runs `prepare` after every install in a checkout, which needs no bundle.
if (basename(process.env.npm_execpath ?? '').includes('pnpm')) process.exit(0);

// What the page is built from is not among the root's dependencies. Under `npm install --global`,
// npm's own install in the clone is global too, and has left no tools at all.
const forPage = Object.entries(manifestIn(join(root, 'apps/web')).devDependencies)
  .filter(([, range]) => !range.startsWith('workspace:'))
  .map(([name, range]) => `"${name}@${range}"`);
const install = 'npm install --global=false --prefix=. --include=dev --ignore-scripts --no-save';
execSync([install, ...forPage].join(' '), { cwd: root, stdio: 'inherit' });

const bundle = join(root, 'bundle');
rmSync(bundle, { recursive: true, force: true });

const addonScript = join(root, 'packages/opencl/scripts/build-addon.js');
const addon = spawnSync(process.execPath, [addonScript, '--prebuild'], { stdio: 'inherit' });
if (addon.status !== 0) {
  console.error('Going on without the OpenCL addon. `halocline doctor` says how to build it.');
}

for (const { folder, manifest } of packagesOfCli()) {
  execSync(manifest.scripts.build.replace(/^tsup$/, 'tsup --silent'), {
    cwd: folder,
    stdio: 'inherit',
  });
  for (const entry of ['package.json', ...manifest.files]) {
    const source = join(folder, entry);
    const target = join(bundle, 'node_modules', manifest.name, entry);
    if (existsSync(source)) cpSync(source, target, { recursive: true });
  }
}
