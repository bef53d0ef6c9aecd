import type { BackendKernel, BackendProgram, BuildLog, KernelSignature } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { asWork } from '../addon/exit.js';
import { attempt, translate } from '../addon/failure.js';
import { addon } from '../addon/load.js';
import type { OpenCLDevice } from '../device/device.js';
import { Held } from '../held.js';
import type { Submitter } from '../queue/submitter.js';
import { OpenCLKernel } from './kernel.js';

/** What a program needs of its context. */
export interface ProgramHost {
  readonly native: Handle<'context'>;
  readonly devices: readonly OpenCLDevice[];
  readonly submitter: Submitter;
}

export class OpenCLProgram extends Held<'program'> implements BackendProgram {
  constructor(
    native: Handle<'program'>,
    private readonly host: ProgramHost,
    readonly kernels: readonly KernelSignature[],
    readonly logs: readonly BuildLog[],
  ) {
    super(native, host.submitter);
  }

  createKernel(name: string): BackendKernel {
    const signature = this.kernels.find((kernel) => kernel.name === name)!;
    return attempt(`create the kernel ${name}`, () => {
      const native = addon.createKernel(this.native, name);
      return new OpenCLKernel(native, signature, this.host.devices, this.submitter);
    });
  }

  async binaries(): Promise<Uint8Array[]> {
    try {
      return await asWork(addon.programBinaries(this.native, this.host.devices.length));
    } catch (error) {
      throw translate(error, "read a program's binaries");
    }
  }
}
