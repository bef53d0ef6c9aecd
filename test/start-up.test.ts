import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const command = join(import.meta.dirname, '../apps/cli/dist/main.js');

test('the built command keeps its bytecode, and mends or does without it', () => {
  const cache = mkdtempSync(join(tmpdir(), 'halocline-start-'));
  onTestFinished(() => rmSync(cache, { recursive: true }));
  const list = (folder) =>
    execFileSync(process.execPath, [command, 'list'], {
      env: { ...process.env, HALOCLINE_CACHE_DIR: folder },
      encoding: 'utf8',
    });
  const first = list(cache);
  expect(first).toContain('heat2d');
  const entry = join(cache, 'bytecode', readdirSync(join(cache, 'bytecode'))[0]);
  const { ino, size } = statSync(entry);
  expect(list(cache)).toBe(first);
  expect(statSync(entry).ino).toBe(ino);

  writeFileSync(entry, readFileSync(entry).subarray(0, size / 2));
  expect(list(cache)).toBe(first);
  expect(statSync(entry).size).toBeGreaterThan(size / 2);
  expect(list(join(entry, 'no-folder'))).toBe(first);
});
