import {
  ArgumentError,
  UnsupportedError,
  type BackendArgument,
  type BackendKernel,
  type KernelInfo,
  type KernelSignature,
  type LaunchCommand,
} from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { codeOf } from '../addon/failure.js';
import { asNumber } from '../addon/info.js';
import { addon } from '../addon/load.js';
import type { OpenCLDevice } from '../device/device.js';
import { Held, nativeOf } from '../held.js';
import type { Submitter } from '../queue/submitter.js';

const geometryMemory = new ArrayBuffer(9 * Float64Array.BYTES_PER_ELEMENT);
const geometry = new Float64Array(geometryMemory);
const noLocalSize = [0, 0, 0];

/** Small arrays live on V8's heap, and moving one off it for the addon costs more than a copy. */
const valueMemory = new ArrayBuffer(256);
const valueBytes = new Uint8Array(valueMemory);

function setArgument(kernel: Handle<'kernel'>, index: number, argument: BackendArgument): void {
  switch (argument.kind) {
    case 'value': {
      const { bytes } = argument;
      const isSmall = bytes.length <= valueBytes.length;
      for (let at = 0; isSmall && at < bytes.length; at++) valueBytes[at] = bytes[at]!;
      return addon.setValue(kernel, index, isSmall ? valueMemory : bytes, bytes.length);
    }
    case 'buffer':
      return addon.setMemory(
        kernel,
        index,
        argument.buffer ? nativeOf(argument.buffer) : undefined,
      );
    case 'local':
      return addon.setLocal(kernel, index, argument.byteLength);
    case 'image':
      return addon.setMemory(kernel, index, nativeOf(argument.image));
    case 'sampler':
      return addon.setSampler(kernel, index, nativeOf(argument.sampler));
  }
}

export class OpenCLKernel extends Held<'kernel'> implements BackendKernel {
  readonly #infos: readonly KernelInfo[];
  /** What the driver's kernel holds now. */
  readonly #current: (BackendArgument | undefined)[] = [];

  constructor(
    native: Handle<'kernel'>,
    private readonly signature: KernelSignature,
    devices: readonly OpenCLDevice[],
    submitter: Submitter,
  ) {
    super(native, submitter);
    // Asked now, since the driver counts local arguments too once they are set.
    this.#infos = devices.map((device) => this.#queryInfo(device));
  }

  info(device: number): KernelInfo {
    return this.#infos[device]!;
  }

  launch(
    queue: Handle<'queue'>,
    device: number,
    withEvent: boolean,
    { args, dimensions, global, offset, local }: LaunchCommand,
  ): Handle<'event'> | undefined {
    for (let index = 0; index < args.length; index++) {
      if (args[index] !== this.#current[index]) this.#set(index, args[index]!);
    }
    for (let axis = 0; axis < 3; axis++) {
      geometry[axis] = global[axis]!;
      geometry[3 + axis] = offset[axis]!;
      geometry[6 + axis] = (local ?? noLocalSize)[axis]!;
    }
    try {
      return addon.launch(queue, withEvent, this.native, dimensions, geometryMemory);
    } catch (error) {
      const code = codeOf(error);
      const { maxWorkGroupSize } = this.info(device);
      const isLarge = local !== undefined && local[0] * local[1] * local[2] > maxWorkGroupSize;
      const isRefused =
        code === 'CL_INVALID_WORK_GROUP_SIZE' || (code === 'CL_OUT_OF_RESOURCES' && isLarge);
      if (!isRefused) throw error;
      throw new UnsupportedError(
        `Kernel ${this.signature.name} cannot run with the local size [${local?.join(', ') ?? ''}] ` +
          `(${code}). It is sure to take work-groups of up to ${maxWorkGroupSize}.`,
      );
    }
  }

  #set(index: number, argument: BackendArgument): void {
    this.#current[index] = undefined;
    try {
      setArgument(this.native, index, argument);
    } catch (error) {
      const code = codeOf(error);
      if (code !== 'CL_INVALID_ARG_SIZE' && code !== 'CL_INVALID_ARG_VALUE') throw error;
      const { name, typeName } = this.signature.parameters[index]!;
      const given = argument.kind === 'value' ? `${argument.bytes.length} bytes` : 'this value';
      throw new ArgumentError(
        `Argument ${name} (${typeName}) of kernel ${this.signature.name} cannot be ${given} (${code}).`,
      );
    }
    this.#current[index] = argument;
  }

  #queryInfo({ handle, info, quirks }: OpenCLDevice): KernelInfo {
    const number = (name: number): number =>
      asNumber(addon.workGroupInfo(this.native, handle, name));
    const reported = number(CL.KERNEL_LOCAL_MEM_SIZE);
    const limit = info.limits.localMemory;
    return {
      maxWorkGroupSize: number(CL.KERNEL_WORK_GROUP_SIZE),
      preferredWorkGroupMultiple: number(CL.KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
      localMemory:
        reported <= limit + quirks.localMemorySlack ? Math.min(reported, limit) : reported,
      privateMemory: number(CL.KERNEL_PRIVATE_MEM_SIZE),
    };
  }
}
