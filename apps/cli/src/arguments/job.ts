import type {
  ExecutionOptions,
  InputOptions,
  JobOptions,
  StencilOptions,
} from '@halocline/stencil';
import { printWarning } from '../terminal/report.js';
import { UsageError } from '../usage-error.js';
import type { CheckpointFlags, CutFlags, SchedulingFlags, StencilFlags } from './options.js';

// From flags to the stencil package's options.

export function stencilOptionsOf(flags: StencilFlags): StencilOptions & InputOptions {
  const { shape, steps, halo, axes } = flags;
  const params = Object.fromEntries(flags.set ?? []);
  return {
    shape,
    steps,
    halo,
    params,
    vary: flags.vary && Object.fromEntries(flags.vary),
    axes,
    inputs: flags.in,
    raw: { shape },
    onWarning: printWarning,
  };
}

export function cutOptionsOf({ chunk, slices, memory, hostMemory, scratch }: CutFlags): CutFlags {
  return { chunk, slices, memory, hostMemory, scratch };
}

export function executionOptionsOf(
  flags: SchedulingFlags & CutFlags,
): Omit<ExecutionOptions, 'context'> {
  return { ...cutOptionsOf(flags), schedule: flags.schedule, tune: flags.tune ? 'auto' : 'never' };
}

export function checkpointOf(flags: CheckpointFlags): JobOptions['checkpoint'] {
  const { checkpoint: path, checkpointEvery: every, resume } = flags;
  if (path !== undefined) return { path, every, resume };
  if (every === undefined && !resume) return undefined;
  const flag = resume ? '--resume' : '--checkpoint-every';
  throw new UsageError(`${flag} needs --checkpoint PATH, to know where the checkpoint is.`);
}
