import { DeviceLostError, DriverError, OutOfMemoryError } from '@halocline/core';
import { statusNames } from './status-names.js';

const outOfMemory = ['CL_MEM_OBJECT_ALLOCATION_FAILURE', 'CL_OUT_OF_HOST_MEMORY', 'CL_MAP_FAILURE'];

/** How drivers answer any call once a kernel has faulted. -9999 is NVIDIA's own code. */
const lost = ['CL_DEVICE_NOT_AVAILABLE', 'CL_INVALID_COMMAND_QUEUE', 'error -9999'];

function nameOf(status: number): string {
  return statusNames.get(status) ?? `error ${status}`;
}

/** The name of the code that an OpenCL call failed with, or nothing for any other error. */
export function codeOf(error: unknown): string | undefined {
  const status = (error as { status?: unknown } | undefined)?.status;
  return typeof status === 'number' ? nameOf(status) : undefined;
}

function memoryError(action: string, detail: string): Error {
  return new OutOfMemoryError(
    `There is not enough memory to ${action} (${detail}). Close buffers, or use smaller ones.`,
  );
}

function lossError(detail: string): Error {
  return new DeviceLostError(
    `The device stopped working (${detail}). The usual cause is a kernel that reached outside ` +
      'a buffer, or ran past a time limit. Open a new context to go on; some drivers need a new process.',
  );
}

/**
 * The typed error for a failed OpenCL call. Any other error is returned as it is.
 *
 * @param action Completes "could not …".
 */
export function translate(error: unknown, action: string): unknown {
  const code = codeOf(error);
  if (code === undefined) return error;
  const call = (error as Error).message;
  const detail = `${call}: ${code}`;
  // The one code means a full device when allocating, and a faulted one when enqueueing.
  const isAllocating = call.startsWith('clCreate') || call === 'clEnqueueMapBuffer';
  if (code === 'CL_OUT_OF_RESOURCES') {
    return isAllocating ? memoryError(action, detail) : lossError(detail);
  }
  if (outOfMemory.includes(code)) return memoryError(action, detail);
  if (lost.includes(code)) return lossError(detail);
  return new DriverError(`The OpenCL driver could not ${action} (${detail}).`, code);
}

/** The typed error for a command that the driver accepted, and that then ended with `status`. */
export function executionError(status: number): Error {
  const code = nameOf(status);
  return outOfMemory.includes(code) ? memoryError('run a command', code) : lossError(code);
}

/** Runs native calls, and throws the typed error if one fails. */
export function attempt<T>(action: string, calls: () => T): T {
  try {
    return calls();
  } catch (error) {
    throw translate(error, action);
  }
}
