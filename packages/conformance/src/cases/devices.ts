import {
  ArgumentError,
  DeviceNotFoundError,
  findDevices,
  listDevices,
  listPlatforms,
  NoDriverError,
  openContext,
  sharedContext,
  type Backend,
  type BackendDevice,
  type DeviceFilter,
  type DeviceInfo,
} from '@halocline/core';
import type { Cases } from '../case.js';
import { assertFails, assertValues } from '../expectations.js';
import { assert } from '../host/assert.js';

/** A backend that reports the real one's first device under other descriptions. */
async function disguise(backend: Backend, changes: Partial<DeviceInfo>[]): Promise<Backend> {
  const real = (await backend.discover()).devices[0]!;
  const devices = changes.map((change): BackendDevice => ({ info: { ...real.info, ...change } }));
  return {
    name: backend.name,
    discover: async () => ({ devices }),
    open: (_, options) => backend.open([real], options),
  };
}

export const deviceCases: Cases = {
  async 'platforms list their devices'({ backend }) {
    const devices = await listDevices({ backends: [backend] });
    const platforms = await listPlatforms({ backends: [backend] });
    const names = platforms.flatMap((platform) => platform.devices.map(({ name }) => name));
    assertValues(names.sort(), devices.map(({ name }) => name).sort());
    for (const platform of platforms) {
      assert.equal(platform.backend, backend.name);
      assert.ok(platform.devices.every((device) => device.platform.name === platform.name));
    }
  },

  async 'a device describes itself in plain data'({ device }) {
    const { limits } = device;
    assert.ok(device.name && device.vendor && device.platform.name);
    assert.ok(device.computeUnits >= 1 && device.version.major >= 1);
    assert.ok(device.memory >= limits.maxAllocation && limits.maxAllocation >= limits.maxBinding);
    assert.ok(limits.maxBinding >= 2 ** 20 && limits.localMemory >= 1024);
    assert.ok(limits.maxWorkGroupSize >= 64 && limits.maxBufferArguments >= 4);
    assert.ok(limits.maxWorkItemSizes.length === 3 && Math.min(...limits.maxWorkItemSizes) >= 1);
    assert.ok(Number.isInteger(Math.log2(limits.subBufferAlignment)));
    assert.equal(device.extensions.includes('cl_khr_fp64'), device.capabilities.fp64);
    assert.deepEqual(JSON.parse(JSON.stringify(device)).limits, limits);
  },

  async 'a device is chosen by type, platform, vendor, name or index'({ backend, device }) {
    const filters: DeviceFilter[] = [
      { type: device.type },
      { platform: device.platform.name },
      { vendor: device.vendor.toUpperCase() },
      { name: device.name.slice(1).toLowerCase() },
      { backend: backend.name, index: device.index },
      device.index,
      `${backend.name}:${device.type}`,
      String(device.index),
    ];
    for (const filter of filters) {
      const found = await findDevices({ backends: [backend], device: filter });
      assert.ok(
        found.some(({ index }) => index === device.index),
        JSON.stringify(filter),
      );
    }
  },

  async 'the default is the best GPU, wherever it is listed'({ backend, open }) {
    const several = await disguise(backend, [
      { name: 'processor', type: 'cpu', computeUnits: 256 },
      { name: 'integrated', type: 'gpu', unifiedMemory: true, computeUnits: 96 },
      { name: 'small card', type: 'gpu', unifiedMemory: false, computeUnits: 20 },
      { name: 'large card', type: 'gpu', unifiedMemory: false, computeUnits: 80 },
    ]);
    const names = async (device?: DeviceFilter): Promise<string[]> =>
      (await findDevices({ backends: [several], device })).map(({ name }) => name);
    assertValues(await names(), ['large card', 'small card', 'integrated', 'processor']);
    assertValues(await names('gpu:1'), ['small card']);
    assertValues(await names({ type: 'cpu' }), ['processor']);
    assert.equal((await open({ backends: [several], device: {} })).device.name, 'large card');
  },

  async 'no match is an error that lists the devices'({ backend, device }) {
    for (const filter of ['no such device', 99, { name: device.name, index: 50 }]) {
      const open = (): unknown => openContext({ backends: [backend], device: filter });
      assert.ok((await assertFails(open, DeviceNotFoundError, device.name)).inputError);
    }
  },

  async 'a filter that would be ignored is an error'({ backend }) {
    const backends = [backend];
    const list = (): unknown => listDevices({ backends, device: 'gpu' } as never);
    await assertFails(list, ArgumentError, 'no option device');
    const find = (): unknown => findDevices({ backends, devise: 'gpu' } as never);
    await assertFails(find, ArgumentError, 'Did you mean device?');
  },

  async 'no driver gives an empty list, and an error that says what to install'({ backend }) {
    const discover = async () => ({ devices: [], problem: 'Install the driver.' }) as const;
    const absent = { ...backend, discover };
    assertValues(await listDevices({ backends: [absent] }), []);
    await assertFails(
      () => openContext({ backends: [absent] }),
      NoDriverError,
      'Install the driver',
    );
    const broken = { ...backend, discover: () => Promise.reject(new Error('It crashed.')) };
    assert.ok((await listDevices({ backends: [absent, broken, backend] })).length > 0);
  },

  async 'a context has a queue on each of its devices'({ backend, device, open }) {
    const filter = { platform: device.platform.name };
    const context = await open({ backends: [backend], device: filter, devices: 'all' });
    const siblings = await findDevices({ backends: [backend], device: filter });
    assert.equal(context.devices.length, device.capabilities.multiDevice ? siblings.length : 1);
    assertValues(
      context.queues.map((queue) => queue.device),
      context.devices,
    );

    const source = 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }';
    const program = await context.build(source, { cache: false });
    assert.equal(program.logs.length, context.devices.length);
    const x = context.buffer(Int32Array.of(1, 3));
    let last = context.queue.marker();
    for (const queue of context.queues) {
      last = program.kernel('twice').launch({ global: 2, args: [x], queue, waitFor: [last] });
    }
    const factor = 2 ** context.devices.length;
    assertValues(await x.read({ waitFor: [last] }), [factor, 3 * factor]);
    await assertFails(() => open({ devices: [device, device] }), ArgumentError, 'twice');
  },

  async "a context's versions are the lowest of its devices"({ backend, device, open }) {
    const capabilities = { ...device.capabilities, multiDevice: true };
    const version = (major: number, minor: number) => ({ major, minor }) as const;
    const mixed = await disguise(backend, [
      { capabilities, version: version(3, 0), languageVersion: version(1, 2) },
      { capabilities, version: version(2, 1), languageVersion: version(2, 0) },
    ]);
    const context = await open({ backends: [mixed], device: {}, devices: 'all' });
    assert.deepEqual([context.version, context.languageVersion], [version(2, 1), version(1, 2)]);
  },

  async 'a shared context is opened once for its key'({ device }) {
    const key = Symbol('shared');
    await assertFails(() => sharedContext(key), ArgumentError, 'backends');
    const [first, second] = await Promise.all([sharedContext(key, { device }), sharedContext(key)]);
    assert.equal(first, second);
    await first.close();
    await using reopened = await sharedContext(key, { device });
    assert.ok(reopened !== first && !reopened.closed);
  },

  async 'native handles are bigints, where there are any'({ context, device, kernel }) {
    using buffer = context.buffer(Int32Array, 1);
    const handles = [device, context, context.queue, buffer, kernel('add')].map((it) => it.handle);
    if (!device.capabilities.nativeHandles) return assertValues(new Set(handles), [undefined]);
    assert.ok(handles.every((handle) => typeof handle === 'bigint' && handle !== 0n));
    assert.equal(new Set(handles).size, handles.length);
  },

  async 'an adopted context leaves the original open, and outlives it'({ adopt, device, open }) {
    if (!adopt) {
      return assert.ok(!device.capabilities.nativeHandles, 'The target lacks its adopt function.');
    }
    const original = await open();
    const first = await adopt(original);
    assertValues([first.handle, first.queue.handle], [original.handle, original.queue.handle]);
    assertValues(await first.buffer(Int32Array.of(4, 5)).read(), [4, 5]);
    await first.close();
    assertValues(await original.buffer(Int32Array.of(6)).read(), [6]);

    await using second = await adopt(original);
    await original.close();
    assertValues(await second.buffer(Int32Array, 2).read(), [0, 0]);
  },
};
