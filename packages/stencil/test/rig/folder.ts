import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** Gives paths in a folder that lasts as long as the file's tests. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'halocline-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...names: string[]) => join(folder, ...names);
}
