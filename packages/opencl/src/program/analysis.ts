/** What the compiler's front end can tell of a source that the driver will build. */
import { tokenize, type FrontEndOptions, type SourceFile } from '@halocline/compiler';
import {
  parseRequest,
  signaturesOf,
  type BuildRequest,
  type KernelSignature,
} from '@halocline/core';
import type { OpenCLDevice } from '../device/device.js';
import { outlineOf } from './outline.js';

/** What the front end made of a source. */
export interface Analysis {
  readonly kernels: readonly KernelSignature[];
  /** Whether the driver may have compiled other lines of it. */
  readonly mayDiffer: boolean;
}

/** Whether a condition tests a macro of the kind that drivers define for themselves. */
function testsDriverMacro(file: SourceFile): boolean {
  if (!file.text.includes('#')) return false;
  let isCondition = false;
  return tokenize(file).some(({ text, startsLine }, index, tokens) => {
    if (startsLine) isCondition = text === '#' && /^(el)?if/.test(tokens[index + 1]?.text ?? '');
    return isCondition && /^(_|CL_|FP_FAST|POCL)/.test(text);
  });
}

function outlineSignatures(request: BuildRequest, options: FrontEndOptions): KernelSignature[] {
  try {
    const outline = { ...request, sources: request.sources.map(outlineOf) };
    return signaturesOf(parseRequest(outline, options));
  } catch {
    return [];
  }
}

/** Never throws: a source that the front end cannot read may still be one that the driver can. */
export function analyzeSource(request: BuildRequest, { info }: OpenCLDevice): Analysis {
  const options = { extensions: info.extensions };
  try {
    const program = parseRequest(request, options);
    const mayDiffer = [...request.sources, ...program.includes].some(testsDriverMacro);
    return { kernels: signaturesOf(program), mayDiffer };
  } catch {
    return { kernels: outlineSignatures(request, options), mayDiffer: true };
  }
}
