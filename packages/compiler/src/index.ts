export type * as Typed from './check/typed.js';
export { CompileError, formatDiagnostic } from './diagnostics/diagnostic.js';
export type { Diagnostic, UndefinedName } from './diagnostics/diagnostic.js';
export { closestName } from './diagnostics/spelling.js';
export type { KernelInfo, ParameterInfo } from './kernels/kernel-info.js';
export type {
  CheckOptions,
  FrontEndOptions,
  IncludeRequest,
  IncludeResolver,
  ParseOptions,
  Sources,
} from './options.js';
export type * as Syntax from './parse/syntax.js';
export { locate } from './source/source.js';
export type { Location, SourceFile, Span } from './source/source.js';
export { sameType, scalarTypes, typeName } from './types/types.js';
export type {
  AddressSpace,
  ArrayType,
  EventType,
  ImageAccess,
  ImageName,
  ImageType,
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
export { analyze } from './analyze.js';
export { check } from './check/check.js';
export { childExpressions, forEachExpression, forEachStatement } from './check/walk.js';
export { evaluateConstant } from './fold/evaluate.js';
export { convertScalar, foldBinary, foldUnary } from './fold/scalar.js';
export { describeKernels } from './kernels/describe.js';
export { LIMITS } from './limits.js';
export { parse } from './parse/parse.js';
export { rewriteExpressions } from './parse/rewrite.js';
export type { ExpressionRewriter } from './parse/rewrite.js';
export { tokenize } from './lex/tokenize.js';
export type { Token } from './lex/token.js';
export { formatPrintfBuffer } from './wgsl/printf-output.js';
export { transpileKernel, wgslFrontEndOptions } from './wgsl/transpile.js';
