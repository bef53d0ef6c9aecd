import type { Program } from '../check/typed.js';
import { fail } from '../diagnostics/diagnostic.js';
import { lowerKernel } from '../lower/kernel.js';
import type { FrontEndOptions } from '../options.js';
import type { WgslFeatures, WgslKernel, WgslOptions } from './contract.js';
import { printModule } from './module.js';

const EXTENSIONS: readonly string[] = [
  'cl_khr_byte_addressable_store',
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
  'cl_khr_int64_base_atomics',
  'cl_khr_int64_extended_atomics',
  'cl_khr_3d_image_writes',
];

const SUBGROUP_EXTENSIONS: readonly string[] = [
  'cl_khr_subgroup_shuffle',
  'cl_khr_subgroup_shuffle_relative',
];

/** The options with which to `analyze` a program that {@link transpileKernel} will translate. */
export function wgslFrontEndOptions(
  features: WgslFeatures = {},
): Required<Pick<FrontEndOptions, 'addressBits' | 'floatingLiterals' | 'extensions'>> {
  const extensions = features.subgroups ? [...EXTENSIONS, ...SUBGROUP_EXTENSIONS] : EXTENSIONS;
  return { addressBits: 64, floatingLiterals: 'float', extensions };
}

/**
 * Translates one kernel of a program to WGSL.
 *
 * @throws CompileError if the kernel, or a function that it calls, uses what WGSL cannot express.
 * The program's other kernels are not affected.
 */
export function transpileKernel(
  program: Program,
  kernelName: string,
  options: WgslOptions = {},
): WgslKernel {
  const kernels = program.functions.filter((definition) => definition.isKernel);
  const kernel = kernels.find(({ name }) => name === kernelName);
  if (!kernel) {
    const known = kernels.map(({ name }) => name).join(', ') || 'none';
    throw new RangeError(`The program has no kernel named ${kernelName}. Its kernels: ${known}.`);
  }
  try {
    return printModule(lowerKernel(kernel, options), options.features ?? {});
  } catch (error) {
    // The front end bounds the depth of each function, but a chain of calls adds them up.
    if (!isStackOverflow(error)) throw error;
    const message = `${kernelName} nests calls and expressions too deeply to be translated`;
    fail(kernel.span, message, 'Shorten its longest chain of calls, or its longest expression.');
  }
}

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
