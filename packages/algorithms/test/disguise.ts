/** A backend whose devices describe themselves otherwise, and so get another device's kernels. */
export function disguised(backend, change) {
  const real = new Map();
  return {
    ...backend,
    async discover() {
      const devices = (await backend.discover()).devices.map((device) => {
        const { limits, capabilities, ...rest } = change;
        const info = {
          ...device.info,
          ...rest,
          limits: { ...device.info.limits, ...limits },
          capabilities: { ...device.info.capabilities, ...capabilities },
        };
        const shown = { ...device, info };
        real.set(shown, device);
        return shown;
      });
      return { devices };
    },
    open: (devices, queue) =>
      backend.open(
        devices.map((device) => real.get(device)),
        queue,
      ),
  };
}
