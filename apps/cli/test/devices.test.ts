import { expect, it } from 'vitest';
import { workspace } from './fixtures.js';

const { at, halocline, json, without } = workspace({
  'one.yaml':
    'shape: { x: 8, y: 8 }\nfields: { u: { boundary: wrap } }\nupdate: u = u(1, 0) + 1;\nmonitors: { total: { sum: u } }\n',
});

const noOpencl = { OCL_ICD_VENDORS: at('no-drivers') };
const noVulkan = { VK_ICD_FILENAMES: at('no-driver.json'), VK_DRIVER_FILES: at('no-driver.json') };

it('lists the devices of both backends, by the index that --device takes', async () => {
  const { devices } = await json('devices');
  expect(new Set(devices.map(({ backend }) => backend))).toEqual(new Set(['opencl', 'webgpu']));
  const { index, backend, name } = devices.at(-1);
  expect(await json(`run one.yaml --device ${index}`)).toMatchObject({ backend, device: name });
});

it.each([
  ['all', ['basic', 'pthread']],
  ['opencl,opencl', ['basic', 'pthread']],
  ['pthread,', ['pthread']],
])('shares a run among the devices of --device %s', async (list, drivers) => {
  const twoDevices = { POCL_DEVICES: 'basic pthread' };
  const command = `run one.yaml --backend opencl --device ${list}`;
  const { device, chunks, monitors } = await json(command, twoDevices);
  expect(device.match(/basic|pthread/g).sort()).toEqual(drivers);
  expect([chunks, monitors.total]).toEqual([drivers.length, 64]);
});

it('runs a kernel on every device in `doctor`', async () => {
  const { ok, backends } = await json('doctor');
  expect([ok, ...backends.map((backend) => backend.ok)]).toEqual([true, true, true]);
});

it('falls back on WebGPU where OpenCL has no driver', async () => {
  expect(await json('run one.yaml', noOpencl)).toMatchObject({
    backend: 'webgpu',
    monitors: { total: 64 },
  });
});

it('says how to install a backend that is absent', async () => {
  const { devices, problems } = await json('devices', without('@halocline/webgpu'));
  expect(devices[0].backend).toBe('opencl');
  expect(problems).toEqual([
    { backend: 'webgpu', problem: expect.stringContaining('npm install @halocline/webgpu') },
  ]);
});

it('gives the same advice in `doctor` and `run` where there is no driver at all', async () => {
  const bare = { ...noOpencl, ...noVulkan };
  const [doctor, run] = [
    await halocline('doctor --json', bare),
    await halocline('run one.yaml', bare),
  ];
  expect([doctor.code, run.code]).toEqual([1, 1]);
  const problems = JSON.parse(doctor.stdout).backends.map(({ problem }) => problem);
  expect(problems).toEqual([
    expect.stringContaining('install'),
    expect.stringContaining('install'),
  ]);
  for (const problem of problems) expect(run.stderr).toContain(problem);
});
