import { Worker } from 'node:worker_threads';

/** A worker on a TypeScript module. Node 20 does not pass its loader hooks on to workers. */
export function startWorker(url, workerData) {
  const entry = `import('tsx/esm/api').then(({ register }) => {
    register();
    return import(${JSON.stringify(String(url))});
  })`;
  return new Worker(entry, { eval: true, execArgv: [], workerData });
}
