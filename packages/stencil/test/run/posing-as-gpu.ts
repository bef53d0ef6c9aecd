import { opencl } from '@halocline/opencl';

/** A CPU that calls itself a GPU, and so is treated as one would be. */
export const posingAsGpu = {
  name: 'opencl',
  async discover() {
    const [real] = (await opencl.discover()).devices;
    return { devices: [{ info: { ...real.info, type: 'gpu', unifiedMemory: false }, real }] };
  },
  open: (devices, options) =>
    opencl.open(
      devices.map(({ real }) => real),
      options,
    ),
};
