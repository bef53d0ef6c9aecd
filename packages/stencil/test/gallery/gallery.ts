import { fileURLToPath } from 'node:url';
import type { Backend } from '@halocline/core';
import { rigOf, type Options } from '../rig/backends.js';

export function galleryFile(name: string) {
  return fileURLToPath(new URL(`../../../../kernels/${name}.yaml`, import.meta.url));
}

/**
 * The gallery's tests are of the stencils, so each takes the backend and the schedule that build it
 * fastest. Other tests hold the backends and the schedules to the same results.
 */
export function plainRunOn(backend: Backend) {
  const { run } = rigOf(backend);
  return (stencil, options: Options = {}) => run(stencil, { schedule: 'plain', ...options });
}
