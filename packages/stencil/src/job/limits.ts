/** What this machine has room for, and what the user allows of that. */
import { statfsSync } from 'node:fs';
import { freemem, tmpdir, totalmem } from 'node:os';
import { USABLE_SHARE, type Limits } from '../plan/budget.js';
import { CapacityError } from '../plan/capacity-error.js';
import type { ExecutionOptions } from './options.js';

function checkedLimit(option: string, bytes = Infinity): number {
  if (bytes >= 1) return bytes;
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

function freeSpaceIn(folder: string): number {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  } catch (cause) {
    throw new CapacityError(
      `The grid must be kept on disk, but the folder ${folder} cannot be used. ` +
        'Name one that exists with --scratch.',
      { cause },
    );
  }
}

export function limitsOf(
  options: Pick<ExecutionOptions, 'memory' | 'hostMemory' | 'scratch'>,
): Limits {
  const { memory, hostMemory, scratch = defaultScratch() } = options;
  return {
    device: checkedLimit('memory', memory),
    host: Math.min(checkedLimit('host-memory', hostMemory), USABLE_SHARE * availableHostMemory()),
    scratch: { name: scratch, free: () => freeSpaceIn(scratch) },
  };
}
