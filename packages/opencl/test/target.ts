import { openContext } from '@halocline/core';
import { adoptContext, opencl } from '../src/index.js';

export const target = {
  backend: opencl,
  adopt: ({ handle, queue }) => adoptContext({ context: handle, queue: queue.handle }),
};

/** The backend as it behaves on NVIDIA, where calls are put off or split, whichever driver is here. */
export const deferringTarget = {
  ...target,
  backend: {
    ...opencl,
    open(devices, options) {
      const blocking = devices.map((device) => ({
        ...device,
        quirks: {
          ...device.quirks,
          pageableTransfersBlock: true,
          fillLimit: 2,
          rectsNeedWholePitches: true,
        },
      }));
      return opencl.open(blocking, options);
    },
  },
};

export function openTestContext() {
  return openContext({ backends: [opencl], device: process.env.HALOCLINE_TEST_DEVICE });
}
