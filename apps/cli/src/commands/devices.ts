import { type Device, listDevices } from '@halocline/core';
import { formatBytes } from '@halocline/grid';
import type { DeviceFlags } from '../arguments/options.js';
import { backendsOf } from '../backends.js';
import type { Report } from '../terminal/report.js';
import { table } from '../terminal/text.js';

export async function devices(flags: DeviceFlags): Promise<Report> {
  const backends = backendsOf(flags);
  const found = await listDevices({ backends });
  const problems: { backend: string; problem: string }[] = [];
  for (const backend of backends) {
    const { problem } = await backend.discover();
    if (problem) problems.push({ backend: backend.name, problem });
  }
  const heading = ['#', 'backend', 'type', 'memory', 'units', 'f64', 'name', 'platform'];
  return {
    data: { devices: found, problems },
    lines: [
      ...(found.length > 0 ? table([heading, ...found.map(rowOf)]) : ['No device was found.']),
      ...problems.map(({ backend, problem }) => `\n${backend}: ${problem}`),
    ],
  };
}

function rowOf(device: Device): string[] {
  const { index, backend, type, memory, computeUnits, capabilities, name, platform } = device;
  const hasDouble = capabilities.fp64 ? 'yes' : 'no';
  return [
    String(index),
    backend,
    type,
    formatBytes(memory),
    String(computeUnits),
    hasDouble,
    name,
    platform.name,
  ];
}
