import type * as Typed from './check/typed.js';
import type * as Syntax from './parse/syntax.js';

// The front end.
export { analyze } from './analyze.js';
export { check } from './check/check.js';
export { describeKernels } from './kernels/describe.js';
export type { KernelInfo, ParameterInfo } from './kernels/kernel-info.js';
export type {
  CheckOptions,
  FrontEndOptions,
  IncludeRequest,
  IncludeResolver,
  ParseOptions,
  Sources,
} from './options.js';
export { parse } from './parse/parse.js';

// Its trees and types.
export type { Syntax, Typed };
export { evaluateConstant } from './fold/evaluate.js';
export { rewriteExpressions, type ExpressionRewriter } from './parse/rewrite.js';
export { typeName } from './types/types.js';
export type {
  AddressSpace,
  ArrayType,
  EventType,
  ImageAccess,
  ImageName,
  ImageType,
  Layout,
  Member,
  PointerType,
  RecordType,
  SamplerType,
  ScalarName,
  ScalarType,
  Type,
  VectorType,
  VoidType,
} from './types/types.js';

// Diagnostics.
export { CompileError, formatDiagnostic } from './diagnostics/diagnostic.js';
export type { Diagnostic, UndefinedName } from './diagnostics/diagnostic.js';
export { locate, type Location, type SourceFile, type Span } from './source/source.js';

// The WGSL back end.
export type {
  LaunchQuantity,
  LaunchWord,
  PrintfArgument,
  PrintfTable,
  WgslBinding,
  WgslFeatures,
  WgslKernel,
  WgslOptions,
  WgslOverride,
} from './wgsl/contract.js';
export { encodeImageHeader, imageHeaderBytes, type ImageDescription } from './wgsl/image-header.js';
export { formatPrintfBuffer } from './wgsl/printf-output.js';
export { transpileKernel, wgslFrontEndOptions } from './wgsl/transpile.js';
