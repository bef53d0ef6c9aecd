import { CompileError, transpileKernel, wgslFrontEndOptions } from '@halocline/compiler';
import { type BuildOptions, signaturesOf } from '@halocline/core';
import { parseSource } from '@halocline/core/internal';
import type { Report } from '../terminal/report.js';
import { UsageError } from '../usage-error.js';

/** With no device to ask, assume one with subgroups, so that kernels that shuffle translate. */
const features = { subgroups: true };

/** Each kernel is a WGSL module of its own. */
export function emitWgsl(files: readonly string[], options: BuildOptions): Report {
  try {
    const translated = files.map((file) => {
      const program = parseSource({ file }, options, wgslFrontEndOptions(features));
      const kernels = signaturesOf(program).map((signature) => ({
        ...signature,
        wgsl: transpileKernel(program, signature.name, { features }).code,
      }));
      return { file, kernels };
    });
    const lines = translated.flatMap(({ file, kernels }) =>
      kernels.map(({ name, wgsl }) => `// ${name}, from ${JSON.stringify(file)}\n${wgsl}`),
    );
    return { data: { files: translated }, lines };
  } catch (cause) {
    throw cause instanceof CompileError ? new UsageError(cause.message, { cause }) : cause;
  }
}
