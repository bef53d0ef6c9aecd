import { isMainThread } from 'node:worker_threads';
import { runConformance } from '@halocline/conformance';
import { target } from '../target.js';
import { startWorker } from './in-worker.js';

if (isMainThread) {
  startWorker(import.meta.url).on('exit', (code) => (process.exitCode = code));
} else {
  const { failed } = await runConformance(target);
  process.exitCode = failed.length > 0 ? 1 : 0;
}
