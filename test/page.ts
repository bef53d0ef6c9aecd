import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { environment } from './shell.js';

/** Runs `halocline open` until the test ends, and gives the address that it prints first. */
export async function servePage(cwd, halocline, ...args) {
  const child = spawn(halocline, ['open', '--no-browser', '--port', '0', ...args], {
    cwd,
    env: environment,
  });
  onTestFinished(() => void child.kill());
  let complaints = '';
  child.stderr.on('data', (text) => (complaints += text));
  const ended = once(child, 'close').then(() => Promise.reject(new Error(complaints)));
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  return url;
}
