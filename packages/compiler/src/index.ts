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
