/** The bridge from a build request to the compiler's front end. */
import { analyze, CompileError, type FrontEndOptions, type Typed } from '@halocline/compiler';
import type { BuildRequest } from '../backend/program.js';
import { BuildError } from '../errors.js';
import { findInclude } from './includes.js';
import { makeRequest, type BuildOptions, type ProgramSource } from './request.js';

/**
 * For backends: runs the compiler's front end on a request, with its defines and includes.
 *
 * @throws CompileError of `@halocline/compiler`.
 */
export function parseRequest(request: BuildRequest, options: FrontEndOptions = {}): Typed.Program {
  const isFast = request.options.includes('-cl-fast-relaxed-math');
  const hasFloatLiterals = request.options.includes('-cl-single-precision-constant');
  return analyze(request.sources, {
    addressBits: options.addressBits,
    extensions: options.extensions,
    floatingLiterals: hasFloatLiterals ? 'float' : options.floatingLiterals,
    defines: {
      ...(isFast && { __FAST_RELAXED_MATH__: 1 }),
      ...options.defines,
      ...request.defines,
    },
    resolveInclude: options.resolveInclude ?? ((include) => findInclude(request, include)),
  });
}

/**
 * For tools: runs the compiler's front end on what `context.build` takes, with no device.
 *
 * @throws BuildError if the source is not valid OpenCL C 1.2.
 */
export function parseSource(
  source: ProgramSource,
  buildOptions: BuildOptions = {},
  frontEnd: FrontEndOptions = {},
): Typed.Program {
  const request = makeRequest(source, buildOptions, []);
  try {
    return parseRequest(request, frontEnd);
  } catch (cause) {
    if (!(cause instanceof CompileError)) throw cause;
    const options = request.options.join(' ');
    const log = { device: 'any device', status: 'error', options, log: cause.message } as const;
    throw new BuildError([log], { cause });
  }
}
