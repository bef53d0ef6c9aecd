import { openContext } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { afterAll, beforeAll, describe } from 'vitest';

export { disguised } from './disguise.js';

export const open = (backend) =>
  openContext({ backends: [backend], device: process.env.HALOCLINE_TEST_DEVICE });

/** Runs a suite on each of some backends. Its argument holds the context once tests run. */
export function onEach(backends, suite) {
  describe.each(Object.keys(backends))('on %s', (name) => {
    const rig = { name, context: undefined };
    beforeAll(async () => {
      rig.context = await open(backends[name]);
    });
    afterAll(() => rig.context?.close());
    suite(rig);
  });
}

export const bothBackends = { opencl, webgpu };
