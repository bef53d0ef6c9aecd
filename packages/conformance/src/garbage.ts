import { collectGarbageNow } from './host/host.js';

/** Collects garbage and lets finalizers run, until a condition holds or it plainly never will. */
export async function collectGarbageUntil(condition: () => boolean): Promise<void> {
  for (let round = 0; round < 20; round++) {
    collectGarbageNow();
    await new Promise((resolve) => setTimeout(resolve, 5));
    if (condition()) return;
  }
}
