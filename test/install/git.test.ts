import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, test } from 'vitest';
import { root } from '../../scripts/workspace.js';
import { run, scratchFolder } from '../shell.js';
import { expectHeatToSpread, expectPageToBeServed, expectSolveAndGradient } from './cli-job.js';
import { installInto } from './project.js';

const folder = scratchFolder();
const project = join(folder, 'project');

/** A repository of the working tree as it is now, so that uncommitted changes are tested too. */
async function snapshot() {
  const repository = join(folder, 'halocline.git');
  await run(folder, ['git', 'init', '--bare', repository]);
  mkdirSync(join(repository, 'info'), { recursive: true });
  writeFileSync(join(repository, 'info/exclude'), '/.*/\n');
  const git = ['git', '--git-dir', repository, '--work-tree', root];
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgSign=false'];
  await run(root, [...git, 'add', '--all']);
  await run(root, [...git, ...settings.flatMap((it) => ['-c', it]), 'commit', '-m', 'Snapshot']);
  return `git+${pathToFileURL(repository)}`;
}

beforeAll(async () => installInto(project, [await snapshot()]), 600_000);

test.each(['opencl', 'webgpu'])('the CLI from a git URL runs a shipped stencil on %s', (backend) =>
  expectHeatToSpread(project, backend),
);

test('the CLI from a git URL solves, and takes a gradient', () =>
  expectSolveAndGradient(project, 'webgpu'));

test('the CLI from a git URL serves the page', () => expectPageToBeServed(project));
