import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';
import { test } from 'vitest';
import { bothBackends, disguised, onEach } from './devices.js';
import { properties } from './properties.js';
import { lengthsUpTo } from './values.js';

onEach(bothBackends, (rig) => {
  test.each(Object.keys(properties))(
    '%s agrees with a plain loop around every block size',
    async (name) => {
      for (const length of lengthsUpTo(rig.name === 'opencl' ? 16 : 14))
        await properties[name](rig.context, length);
    },
  );

  test('a sum is right where its tiles have grown', () =>
    properties.sum(rig.context, 2 ** 21 + 777));
});

const limits = { maxBinding: 2 ** 18 + 1000 };

onEach(
  {
    'OpenCL with small bindings': disguised(opencl, { limits }),
    'WebGPU with small bindings': disguised(webgpu, { limits }),
  },
  (rig) => {
    test.each(Object.keys(properties))(
      '%s takes an array that no kernel can see whole',
      async (name) => {
        await properties[name](rig.context, 2 ** 17 + 1001);
      },
    );
  },
);
