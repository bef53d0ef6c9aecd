import { totalMemory } from '@halocline/core/internal';
import { USABLE_SHARE, type Limits } from '../plan/budget.js';
import type { ExecutionOptions } from './options.js';

export function limitsOf({ memory = Infinity, hostMemory = Infinity }: ExecutionOptions): Limits {
  return {
    device: memory,
    host: Math.min(hostMemory, USABLE_SHARE * totalMemory()),
    scratch: { name: 'a browser', free: () => 0 },
  };
}
