import { afterAll, beforeAll, test } from 'vitest';
import { caseNames, Suite } from '../src/index.js';

export function describeSuite(target) {
  let suite;
  beforeAll(async () => {
    suite = await Suite.open(target);
  });
  afterAll(() => suite?.close());
  for (const name of caseNames) test(name, () => suite.run(name));
}
