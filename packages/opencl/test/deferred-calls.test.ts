import { caseNames, Suite } from '@halocline/conformance';
import { openContext } from '@halocline/core';
import { afterAll, expect, test, vi } from 'vitest';
import { addon } from '../src/addon/load.js';
import { deferringTarget } from './target.js';

const suite = await Suite.open(deferringTarget);
afterAll(() => suite.close());

const transferring = caseNames.filter((name) =>
  /^(buffers|regions|mirrors|lifetimes|queues)/.test(name),
);
test.each(transferring)('with calls put off and split, %s', (name) => suite.run(name));

test('pinned memory that is closed under a transfer is freed once that has ended', async () => {
  await using context = await openContext({ device: suite.device });
  const allocate = vi.spyOn(addon, 'allocatePinned');
  const pinned = context.pinned(Int32Array, 1 << 20);
  const { handle } = allocate.mock.results[0].value;
  const buffer = context.buffer(Int32Array, 1 << 20);
  buffer.write(new Int32Array(1 << 20));
  buffer.read({ into: pinned.array });
  pinned.close();
  expect(addon.addressOf(handle)).not.toBe(0n);
  await expect.poll(() => addon.addressOf(handle), { timeout: 60_000 }).toBe(0n);
});
