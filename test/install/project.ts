import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../shell.js';

/** Makes an empty project, and runs `npm install` in it. */
export async function installInto(project, args) {
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true }));
  await run(project, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args]);
}
