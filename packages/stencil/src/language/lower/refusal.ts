import { CompileError, type Span } from '@halocline/compiler';

/** Stops at code that is valid OpenCL C, but has no meaning as a stencil. */
export function refuse(span: Span, message: string, hint?: string): never {
  throw new CompileError([{ severity: 'error', span, message, hint }]);
}

/** Something must be constant and is not. Unrolling a loop around it may still make it so. */
export class NotConstantError extends CompileError {
  constructor(span: Span, message: string, hint: string) {
    super([{ severity: 'error', span, message, hint }]);
  }
}
