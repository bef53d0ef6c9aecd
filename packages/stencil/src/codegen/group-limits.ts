import { UnsupportedError, type DeviceInfo } from '@halocline/core';

export interface GroupNeeds {
  /** From one group's cells to the next one's, along each axis on which they overlap. */
  readonly strides: readonly number[];
  readonly workItems: number;
  readonly localBytes: number;
}

/**
 * A kernel's own limit is below the work-group that its source fixes. Only a launch tells, since
 * NVIDIA states 256 for kernels that take more.
 */
export class GroupRefusedError extends UnsupportedError {
  constructor(
    message: string,
    readonly maxWorkGroupSize: number,
  ) {
    super(message);
  }
}

/** Why a device cannot run such work-groups, if it cannot. */
export function obstacleToGroup(
  { strides, workItems, localBytes }: GroupNeeds,
  { limits }: DeviceInfo,
): string | undefined {
  if (strides.some((stride) => stride <= 0))
    return 'a work-group spans less than the reach of the fused steps';
  if (workItems > Math.min(limits.maxWorkGroupSize, limits.maxWorkItemSizes[0]))
    return `it needs ${workItems} work-items in a group`;
  return localBytes > limits.localMemory
    ? `it needs ${localBytes} bytes of local memory`
    : undefined;
}
