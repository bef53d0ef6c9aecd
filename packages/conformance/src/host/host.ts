/** What the suite needs of Node. host.browser.ts has the same for a browser. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export { setImmediate as nextTurn } from 'node:timers/promises';

export const defaultDevice = (): string | undefined => process.env.HALOCLINE_TEST_DEVICE;

export const makeFolder = (): Promise<string> => mkdtemp(join(tmpdir(), 'halocline-conformance-'));

export const removeFolder = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true });

export function collectGarbageNow(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}
