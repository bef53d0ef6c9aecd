/** What the compiler's front end can tell of a source that the driver will build. */
import {
  CompileError,
  formatDiagnostic,
  locate,
  type Diagnostic,
  type FrontEndOptions,
  type SourceFile,
} from '@halocline/compiler';
import { tokenize } from '@halocline/compiler/internal';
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
  /** What the front end found wrong. The driver may not agree. */
  readonly diagnostics?: readonly Diagnostic[];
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
  } catch (error) {
    const diagnostics = error instanceof CompileError ? error.diagnostics : [];
    return { kernels: outlineSignatures(request, options), mayDiffer: true, diagnostics };
  }
}

/** A driver's log, after the front end's account of each line at which the log has an error. */
export function withDiagnostics(log: string, { diagnostics = [] }: Analysis): string {
  const errors = log.split('\n').filter((line) => /\berror\b/i.test(line));
  const agreed = diagnostics.filter(({ span }) => {
    const { file, line } = locate(span);
    return errors.some((error) => error.includes(`${file}:${line}:`));
  });
  if (agreed.length === 0) return log;
  return `${agreed.map(formatDiagnostic).join('\n')}\n\nThe driver's log:\n${log}`;
}
