import { caseNames, Suite } from '@halocline/conformance';
import { afterAll, test } from 'vitest';
import { target } from './target.js';

// PoCL then offers two devices, so that the cases for several have some.
process.env.POCL_DEVICES ??= 'pthread pthread';

const suite = await Suite.open(target);
afterAll(() => suite.close());

test.each(caseNames)('%s', (name) => suite.run(name));
