import {
  type Backend,
  cacheDirectory,
  type Device,
  listDevices,
  openContext,
} from '@halocline/core';
import type { DeviceFlags } from '../arguments/options.js';
import { backendsOf } from '../backends.js';
import { packageVersion } from '../installation.js';
import type { Report } from '../terminal/report.js';
import { showStatus } from '../terminal/status-line.js';
import { indented } from '../terminal/text.js';

interface DeviceFinding {
  readonly name: string;
  readonly type: string;
  readonly driver: string;
  readonly ok: boolean;
  readonly problem?: string;
}

interface BackendFinding {
  readonly name: string;
  readonly ok: boolean;
  readonly problem?: string | undefined;
  readonly devices: readonly DeviceFinding[];
}

const TRIAL_SOURCE = `
kernel void square(global int *cells) {
  int place = get_global_id(0);
  cells[place] = place * place;
}`;
const TRIAL_CELLS = 256;

async function runTrial(device: Device): Promise<void> {
  await using context = await openContext({ device });
  // A cached build would hide a compiler that no longer works.
  const program = await context.build(TRIAL_SOURCE, { cache: false });
  const cells = context.buffer(Int32Array, TRIAL_CELLS);
  await program.kernel('square').launch({ global: [TRIAL_CELLS], args: { cells } });
  if (!(await cells.read()).every((value, place) => value === place * place)) {
    throw new Error('A small kernel gave wrong values.');
  }
}

async function examineDevice(device: Device): Promise<DeviceFinding> {
  const { name, type, platform, driverVersion } = device;
  const finding = { name, type, driver: `${platform.name} ${driverVersion}`.trim() };
  showStatus(`Trying ${name}…`);
  try {
    await runTrial(device);
    return { ...finding, ok: true };
  } catch (error) {
    const advice = 'Update or reinstall this driver, or choose another device with --device.';
    return { ...finding, ok: false, problem: `${(error as Error).message}\n${advice}` };
  }
}

async function examineBackend(backend: Backend): Promise<BackendFinding> {
  const devices: DeviceFinding[] = [];
  for (const device of await listDevices({ backends: [backend] }))
    devices.push(await examineDevice(device));
  const { problem } = await backend.discover();
  return { name: backend.name, ok: devices.some(({ ok }) => ok), problem, devices };
}

function describe({ name, problem, devices }: BackendFinding): string[] {
  const details = devices.flatMap((device) => [
    `${device.ok ? 'ok  ' : 'FAIL'}  ${device.name} (${device.type}, ${device.driver})`,
    ...(device.problem ? [indented(device.problem)] : []),
  ]);
  return ['', name, ...[...details, ...(problem ? [`FAIL  ${problem}`] : [])].map(indented)];
}

/** Succeeds if any device works, since one is all that a run needs. */
export async function doctor(flags: DeviceFlags): Promise<Report> {
  const backends: BackendFinding[] = [];
  for (const backend of backendsOf(flags)) backends.push(await examineBackend(backend));
  const ok = backends.some((backend) => backend.ok);
  const system = {
    version: packageVersion(),
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    cache: cacheDirectory(),
  };
  return {
    data: { ok, ...system, backends },
    failed: !ok,
    lines: [
      `halocline ${system.version}, Node ${system.node}, ${system.platform}`,
      `cache: ${system.cache}`,
      ...backends.flatMap(describe),
      '',
      ok ? 'Halocline is ready to run.' : 'No device works. Mending either backend is enough.',
    ],
  };
}
