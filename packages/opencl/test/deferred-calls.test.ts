import { caseNames, Suite } from '@halocline/conformance';
import { openContext } from '@halocline/core';
import { afterAll, expect, test } from 'vitest';
import { addon } from '../src/addon/load.js';
import { deferringTarget } from './target.js';

const suite = await Suite.open(deferringTarget);
afterAll(() => suite.close());

const transferring = caseNames.filter((name) =>
  /^(buffers|regions|mirrors|lifetimes|queues)/.test(name),
);
test.each(transferring)('with transfers and releases put off, %s', (name) => suite.run(name));

test('a buffer that is closed under a command is released once that has ended, unawaited', async () => {
  await using context = await openContext({ device: suite.device });
  const buffer = context.buffer(Int32Array, 1 << 20);
  const { native } = buffer.held;
  buffer.write(new Int32Array(1 << 20));
  buffer.fill(1);
  buffer.close();
  expect(addon.addressOf(native)).not.toBe(0n);
  await expect.poll(() => addon.addressOf(native), { timeout: 60_000 }).toBe(0n);
});
