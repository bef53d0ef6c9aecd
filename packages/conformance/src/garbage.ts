import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export function collectGarbageNow(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

/** Collects garbage and lets finalizers run, until a condition holds or it plainly never will. */
export async function collectGarbageUntil(condition: () => boolean): Promise<void> {
  for (let round = 0; round < 20; round++) {
    collectGarbageNow();
    await setTimeout(5);
    if (condition()) return;
  }
}
