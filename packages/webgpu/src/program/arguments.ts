import type { WgslKernel, WgslOptions } from '@halocline/compiler';
import type { BackendArgument } from '@halocline/core';
import { bufferGranule, roundUp } from '../memory/alignment.js';
import type { Allocation, WebGpuBuffer } from '../memory/buffer.js';
import type { WebGpuImage } from '../memory/image.js';
import type { WebGpuSampler } from '../memory/sampler.js';

/** What the arguments of a launch demand of the translation. */
export type Specialization = Required<Pick<WgslOptions, 'aliases' | 'nullBuffers'>>;

/** The part of an allocation that one binding shows to the kernel. */
export interface BoundRange {
  readonly allocation: Allocation;
  readonly offset: number;
  readonly size: number;
}

export function memoryOf(argument: BackendArgument): WebGpuBuffer | undefined {
  if (argument.kind === 'image') return argument.image as WebGpuImage;
  if (argument.kind === 'buffer') return (argument.buffer as WebGpuBuffer | null) ?? undefined;
  return undefined;
}

export function countStorageBindings({ bindings }: WgslKernel): number {
  return bindings.filter(({ kind }) => kind !== 'launch').length;
}

/**
 * Decides which parameters share a binding. Those that lie in one allocation must, if any is
 * written, even where they do not overlap. They also do where bindings would run out, and where
 * the kernel compares their addresses.
 */
export function specialize(
  general: WgslKernel,
  args: readonly BackendArgument[],
  maxBindings: number,
): Specialization {
  const accessOf = (parameter: number): string | undefined =>
    general.bindings
      .filter((binding) => binding.kind === 'memory')
      .find(({ parameters }) => parameters.includes(parameter))?.access;

  const nullBuffers: number[] = [];
  const sharing = new Map<Allocation, number[]>();
  for (const [parameter, argument] of args.entries()) {
    if (argument.kind === 'buffer' && !argument.buffer) nullBuffers.push(parameter);
    const allocation = memoryOf(argument)?.allocation;
    if (!allocation || !(accessOf(parameter) || general.seesAddresses)) continue;
    sharing.set(allocation, [...(sharing.get(allocation) ?? []), parameter]);
  }
  const mergesAll = general.seesAddresses || countStorageBindings(general) > maxBindings;
  const isWritten = (parameter: number): boolean => accessOf(parameter) === 'read_write';
  const aliases = [...sharing.values()].filter(
    (group) => group.length > 1 && (mergesAll || group.some(isWritten)),
  );
  return { aliases, nullBuffers };
}

/** The smallest range that holds all the arguments of one binding. */
export function rangeOf(
  parameters: readonly number[],
  args: readonly BackendArgument[],
): BoundRange {
  const members = parameters.map((parameter) => memoryOf(args[parameter]!)!);
  const offset = Math.min(...members.map(({ byteOffset }) => byteOffset));
  const end = Math.max(...members.map(({ byteOffset, byteLength }) => byteOffset + byteLength));
  return { allocation: members[0]!.allocation, offset, size: roundUp(end - offset, bufferGranule) };
}

/** One 32-bit word of a value or a sampler. */
export function wordOf(argument: BackendArgument, word: number): number {
  if (argument.kind === 'sampler') return (argument.sampler as WebGpuSampler).flags;
  if (argument.kind !== 'value') return 0;
  const { bytes } = argument;
  let value = 0;
  for (let index = Math.min(bytes.length, 4 * word + 4) - 1; index >= 4 * word; index--) {
    value = (value << 8) | bytes[index]!;
  }
  return value;
}
