import { caseNames, Suite } from '@halocline/conformance';
import { afterAll, test } from 'vitest';
import { blockingTarget } from './target.js';

const suite = await Suite.open(blockingTarget);
afterAll(() => suite.close());

const transferring = caseNames.filter((name) =>
  /^(buffers|regions|mirrors|lifetimes|queues)/.test(name),
);
test.each(transferring)('with transfers enqueued in the background, %s', (name) => suite.run(name));
