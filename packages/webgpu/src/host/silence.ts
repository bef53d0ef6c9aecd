import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { openNativeLibrary } from './native-library.js';

const standardError = 2;

interface Descriptors {
  duplicate(descriptor: number): number;
  replace(from: number, to: number): number;
}

let descriptors: Descriptors | undefined;

function loadDescriptors(): Descriptors | undefined {
  const libc = openNativeLibrary('libc.so.6');
  if (!libc) return undefined;
  return { duplicate: libc.declare('int dup(int)'), replace: libc.declare('int dup2(int, int)') };
}

/**
 * Runs a synchronous call with standard error shut. Dawn and the Vulkan drivers print to it from C
 * while they look for adapters, even when all is well, and offer no way to stop that.
 */
export function withoutNativeWarnings<Result>(call: () => Result): Result {
  // In a worker, this would swallow what the main thread prints meanwhile.
  if (process.platform !== 'linux' || !isMainThread || process.env.HALOCLINE_DAWN_LOG) {
    return call();
  }
  descriptors ??= loadDescriptors();
  const saved = descriptors?.duplicate(standardError) ?? -1;
  if (!descriptors || saved < 0) return call();
  try {
    const sink = openSync(devNull, 'w');
    descriptors.replace(sink, standardError);
    closeSync(sink);
    return call();
  } finally {
    descriptors.replace(saved, standardError);
    closeSync(saved);
  }
}
