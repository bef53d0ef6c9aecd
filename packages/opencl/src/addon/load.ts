import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { NoDriverError } from '@halocline/core';
import type { Binding } from './binding.js';

const FILE_NAME = 'halocline_opencl.node';

const loaderNames: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['/System/Library/Frameworks/OpenCL.framework/OpenCL', 'libOpenCL.dylib'],
  win32: ['OpenCL.dll'],
};

const driverAdvice: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Install @halocline/webgpu, which runs the same kernels on Metal.',
  win32: "Install your graphics card's driver from its maker, which brings OpenCL with it.",
};

/** What to do on a machine that has no OpenCL device. */
export const installAdvice =
  driverAdvice[process.platform] ??
  "Install your GPU's OpenCL driver, or PoCL to run on the CPU " +
    '(Debian and Ubuntu: sudo apt install pocl-opencl-icd; Fedora: sudo dnf install pocl).';

/** The addon, once `loadAddon` has succeeded. */
export let addon: Binding;

/** This module is in `src/addon` or in `dist`. */
function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) {
    folder = dirname(folder);
  }
  return folder;
}

function requireAddon(): Binding {
  const root = packageRoot();
  const system = `${process.platform}-${process.arch}`;
  const override = process.env.HALOCLINE_OPENCL_ADDON;
  const paths = override
    ? [override]
    : [join(root, 'build', 'Release', FILE_NAME), join(root, 'prebuilds', system, FILE_NAME)];

  let problem = `is not built for ${system}`;
  for (const path of paths.filter((candidate) => existsSync(candidate))) {
    try {
      return createRequire(import.meta.url)(path) as Binding;
    } catch (error) {
      problem = `does not load (${(error as Error).message})`;
    }
  }
  throw new NoDriverError(
    `The OpenCL addon ${problem}. To build it, install CMake, a C++ compiler and the OpenCL ` +
      `headers, then run: node "${join(root, 'scripts', 'build-addon.js')}"`,
  );
}

/**
 * Loads the addon and the system's OpenCL library. Importing this package does neither.
 *
 * @throws NoDriverError that says what to install.
 */
export function loadAddon(): void {
  if (addon) return;
  const binding = requireAddon();
  const override = process.env.HALOCLINE_OPENCL_LIBRARY;
  const usual = loaderNames[process.platform] ?? ['libOpenCL.so.1', 'libOpenCL.so'];
  const problem = binding.loadDriver(override ? [override] : usual);
  if (problem !== undefined) {
    throw new NoDriverError(`The OpenCL library does not load (${problem}). ${installAdvice}`);
  }
  binding.initialize(isMainThread);
  addon = binding;
}
