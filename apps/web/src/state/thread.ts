import { wrap, type Remote } from 'comlink';
import type { Api } from '../engine/worker.js';
import { fault } from './messages.js';

/** A call that takes longer than this may never end. */
const PATIENCE_MILLISECONDS = 3000;

/** A worker with the stencil engine in it. */
export class Thread {
  private readonly worker = new Worker(new URL('../engine/worker.ts', import.meta.url), {
    type: 'module',
  });
  private readonly api = wrap<Api>(this.worker);
  /** The calls under way, and when each was made. */
  private readonly waiting = new Map<(nothing: undefined) => void, number>();

  constructor() {
    this.worker.onerror = ({ message = 'A part of the page could not be loaded.' }) =>
      (fault.value = { name: 'Error', message });
  }

  get isStuck(): boolean {
    return performance.now() - Math.min(...this.waiting.values()) > PATIENCE_MILLISECONDS;
  }

  /** Settles as the call does, or with nothing if the thread is stopped first. */
  call<Result>(call: (api: Remote<Api>) => Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      this.waiting.set(resolve, performance.now());
      void call(this.api)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(resolve));
    });
  }

  /** Stops it, whatever it is doing, and gives a new one. */
  replaced(): Thread {
    this.worker.terminate();
    for (const resolve of this.waiting.keys()) resolve(undefined);
    return new Thread();
  }
}
