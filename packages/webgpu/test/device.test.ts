import { DeviceLostError, openContext, OutOfMemoryError } from '@halocline/core';
import { expect, test, vi } from 'vitest';
import { findAdapters } from '../src/host/adapters.js';
import { queryHardware } from '../src/host/hardware.js';
import { adoptDevice } from '../src/index.js';

const source = 'kernel void add(global int *x, int amount) { x[get_global_id(0)] += amount; }';

/** A device with WebGPU's default limits and no timestamps, as other code would make it. */
async function foreignDevice() {
  const [{ offer: adapter }] = await findAdapters();
  return adapter.requestDevice();
}

async function openOn(device) {
  const context = await openContext({ backends: [adoptDevice(device)], profiling: true });
  const add = (await context.build(source)).kernel('add');
  return { context, add, x: context.buffer(Int32Array.of(1, 2)) };
}

test('an adopted device keeps its own limits, and outlives its contexts', async () => {
  const device = await foreignDevice();
  for (const amount of [10, 20]) {
    const { context, add, x } = await openOn(device);
    expect(context.device.limits.localMemory).toBe(16384);
    add.launch({ global: [2], args: { x, amount } });
    expect([...(await x.read())]).toEqual([1 + amount, 2 + amount]);
    await context.close();
  }
});

test('launches share submissions, one pipeline and one bind group', async () => {
  const device = await foreignDevice();
  const { context, add, x } = await openOn(device);
  const submit = vi.spyOn(Object.getPrototypeOf(device.queue), 'submit');
  const compile = vi.spyOn(device, 'createComputePipelineAsync');
  const bind = vi.spyOn(device, 'createBindGroup');
  for (let count = 0; count < 1000; count++) add.launch({ global: [2], args: { x, amount: 1 } });
  expect([...(await x.read())]).toEqual([1001, 1002]);
  expect(submit.mock.calls.length).toBeGreaterThan(0);
  expect(submit.mock.calls.length).toBeLessThan(10);
  expect(compile).toHaveBeenCalledOnce();
  expect(bind).toHaveBeenCalledOnce();
  submit.mockRestore();
  await context.close();
});

test('a failed allocation fails the commands that use it, and no others', async () => {
  const device = await foreignDevice();
  const { context, add, x } = await openOn(device);
  // A software driver overcommits, so its answer is replaced by that of a full GPU.
  const popErrorScope = device.popErrorScope.bind(device);
  const exhausted = () => popErrorScope().then(() => ({ message: 'OUT_OF_DEVICE_MEMORY' }));
  vi.spyOn(device, 'popErrorScope').mockImplementationOnce(exhausted);
  const missing = context.buffer(Int32Array, 2);

  add.launch({ global: [2], args: { x: missing, amount: 1 } });
  add.launch({ global: [2], args: { x, amount: 1 } });
  await expect(context.finish()).rejects.toThrow(OutOfMemoryError);
  await expect(missing.read()).rejects.toThrow(/could not allocate 16 bytes/);
  expect([...(await x.read())]).toEqual([2, 3]);
  await context.close();
});

test('a lost device fails every wait with a typed error', async () => {
  const device = await foreignDevice();
  const { context, add, x } = await openOn(device);
  await add.launch({ global: [2], args: { x, amount: 1 } });
  const interrupted = x.read();
  device.destroy();
  await expect(interrupted).rejects.toThrow(DeviceLostError);
  await expect(add.launch({ global: [1] })).rejects.toThrow(DeviceLostError);
  await expect(context.build(source)).rejects.toThrow(DeviceLostError);
  await context.close();
});

test.runIf(process.platform === 'linux')(
  'Vulkan tells the name and memory of a device',
  async () => {
    const [{ offer: adapter }] = await findAdapters();
    const { name, memory } = queryHardware(adapter.info);
    expect(adapter.info.device).toContain(name.split(' ')[0].toLowerCase());
    expect(memory).toBeGreaterThan(2 ** 28);
  },
);
