import type { Access } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import type { OpenCLDevice } from '../device/device.js';
import type { Submitter } from '../queue/submitter.js';

/** What memory needs of its context. */
export interface MemoryHost {
  readonly native: Handle<'context'>;
  readonly devices: readonly OpenCLDevice[];
  readonly submitter: Submitter;
}

export const accessFlags: Record<Access, number> = {
  read: CL.MEM_READ_ONLY,
  write: CL.MEM_WRITE_ONLY,
  'read-write': CL.MEM_READ_WRITE,
};
