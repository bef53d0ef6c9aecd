import { isMainThread } from 'node:worker_threads';
import { addon } from './load.js';

let unfinished = 0;
let isWatching = false;

/**
 * Notes that a driver's threads have work. If the process exits before `endWork`, it skips the
 * driver's exit handlers, which would wait for that work or crash under it.
 */
export function beginWork(): void {
  unfinished++;
  if (isWatching || !isMainThread) return;
  isWatching = true;
  process.once('exit', (code) => {
    if (unfinished > 0) addon.skipExitHandlers(code);
  });
}

/** Lets a process that is about to end leave what the drivers hold to the system. */
export function skipTeardown(): void {
  if (addon) beginWork();
}

export function endWork(): void {
  unfinished--;
}

export async function asWork<T>(work: Promise<T>): Promise<T> {
  beginWork();
  return work.finally(endWork);
}
