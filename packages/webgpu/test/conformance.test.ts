import { caseNames, Suite } from '@halocline/conformance';
import { afterAll, test } from 'vitest';
import { webgpu } from '../src/index.js';

const suite = await Suite.open({ backend: webgpu });
afterAll(() => suite[Symbol.asyncDispose]());

test.each(caseNames)('%s', (name) => suite.run(name));
