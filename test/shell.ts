// Runs programs as a user would: outside the checkout, with nothing of the test runner's around.
import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll } from 'vitest';
import { root } from '../scripts/workspace.js';

/** A folder that lasts as long as the enclosing suite. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'halocline-test-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** What pnpm, vitest or a git hook add would let a program find the checkout. */
function userEnvironment() {
  const added =
    /^(npm_(?!config_(registry|cache|userconfig|nodedir)$)|pnpm_|VITEST|GIT_(DIR|INDEX_FILE|WORK_TREE)$|NODE_(PATH|ENV)$)/;
  const kept = Object.entries(process.env).filter(([name]) => !added.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.startsWith(root + '/'));
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter) };
}

export const environment = userEnvironment();

/** Gives the standard output, or rejects with all that the program printed. */
export function run(cwd, [program, ...args], env = environment) {
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout: 600_000, maxBuffer: 2 ** 26 };
    const child = execFile(program, args, options, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
    child.stdin.end();
  });
}

/** A program among the root's development dependencies. */
export function tool(name) {
  return join(root, 'node_modules/.bin', name);
}

/** Compiles TypeScript files as a user's strict project would, our declarations included. */
export function typecheck(cwd, files) {
  const options = [
    ...['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'],
    ...['--lib', 'es2023,esnext.disposable'],
    ...['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')],
  ];
  return run(cwd, [tool('tsc'), ...options, ...files]);
}
