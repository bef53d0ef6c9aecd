import type { Backend } from '@halocline/core';
import { opencl } from '@halocline/opencl';
import { webgpu } from '@halocline/webgpu';

/** For `--backend`. A misspelt name must not measure another backend. */
export function backendNamed(name: string): Backend {
  const backend = [opencl, webgpu].find((candidate) => candidate.name === name);
  if (backend) return backend;
  throw new Error(`--backend is opencl or webgpu, not ${name}.`);
}
