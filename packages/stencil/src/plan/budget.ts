/** How much memory a run may use, and where. */
import { statfsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { freemem, tmpdir, totalmem } from 'node:os';
import type { DeviceInfo } from '@halocline/core';
import type { ExecutionOptions } from '../job/options.js';
import { CapacityError } from './capacity-error.js';

/** All in bytes. */
export interface Budget {
  readonly device: number;
  /** The largest buffer that a kernel can take. */
  readonly buffer: number;
  readonly host: number;
  /** The device's buffers lie in host memory, and so count against both limits. */
  readonly shared: boolean;
  /** The folder for a grid that host memory cannot hold. */
  readonly scratch: string;
}

/** Of the memory that a machine reports, the rest is left to drivers and other programs. */
const USABLE_SHARE = 0.9;

function checkedLimit(option: string, bytes: number | undefined): number | undefined {
  if (bytes === undefined || bytes >= 1) return bytes;
  throw new CapacityError(`--${option} must be a positive number of bytes, not ${bytes}.`);
}

/** A container or a batch job may be allowed less than the machine has free. */
function availableHostMemory(): number {
  const allowed = process.constrainedMemory() || Infinity;
  // macOS does not count as free the caches that it would give up.
  const free = Math.max(freemem(), process.platform === 'darwin' ? totalmem() / 2 : 0);
  return Math.min(free, Math.max(0, allowed - process.memoryUsage.rss()));
}

/** Linux's code for a file system that is itself held in memory. */
const TMPFS = 0x01021994;

function defaultScratch(): string {
  const isOnDisk = (folder: string): boolean => {
    try {
      return statfsSync(folder).type !== TMPFS;
    } catch {
      return false;
    }
  };
  return [tmpdir(), '/var/tmp'].find(isOnDisk) ?? tmpdir();
}

export function budgetOf(
  device: DeviceInfo,
  options: Pick<ExecutionOptions, 'memory' | 'hostMemory' | 'scratch'>,
): Budget {
  const memory = checkedLimit('memory', options.memory) ?? Infinity;
  const hostMemory = checkedLimit('host-memory', options.hostMemory) ?? Infinity;
  return {
    device: Math.min(memory, USABLE_SHARE * device.memory),
    buffer: Math.min(device.limits.maxAllocation, device.limits.maxBinding),
    host: Math.min(hostMemory, USABLE_SHARE * availableHostMemory()),
    shared: device.unifiedMemory,
    scratch: options.scratch ?? defaultScratch(),
  };
}

/** What the device's buffers may take while the host holds `hostBytes` of its own. */
export function deviceRoom(budget: Budget, hostBytes = 0): number {
  if (hostBytes > budget.host) return 0;
  return budget.shared ? Math.min(budget.device, budget.host - hostBytes) : budget.device;
}

export async function freeDiskSpace(directory: string): Promise<number> {
  try {
    const { bavail, bsize } = await statfs(directory);
    return bavail * bsize;
  } catch (cause) {
    throw new CapacityError(
      `The grid must be kept on disk, but the folder ${directory} cannot be used. ` +
        'Name one that exists with --scratch.',
      { cause },
    );
  }
}
