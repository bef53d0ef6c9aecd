import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { objection, translate } from './dawn.js';

const folder = fileURLToPath(new URL('snapshots/', import.meta.url));

test.each(readdirSync(folder).filter((name) => name.endsWith('.cl')))('%s', async (name) => {
  const { code } = translate(readFileSync(folder + name, 'utf8'));
  expect(await objection(code)).toBeUndefined();
  await expect(code).toMatchFileSnapshot(folder + name.replace(/cl$/, 'wgsl'));
});

test('Dawn does object to bad WGSL', async () => {
  expect(await objection('fn f() { let x = 1u / 0u; }')).toMatch(/zero/);
});
