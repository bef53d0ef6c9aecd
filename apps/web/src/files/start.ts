import { wrap, type Remote } from 'comlink';
import type { Api } from './worker.js';

/** A worker for one file. */
export function startFileWorker(): { api: Remote<Api>; stop(): void } {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return { api: wrap<Api>(worker), stop: () => worker.terminate() };
}
