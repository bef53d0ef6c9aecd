/** The bridge from a build request to the compiler's front end, and from its tree to signatures. */
import {
  analyze,
  CompileError,
  describeKernels,
  type FrontEndOptions,
  type ParameterInfo,
  type ScalarType,
  type Type,
  type Typed,
} from '@halocline/compiler';
import type { BuildRequest } from '../backend/program.js';
import { BuildError } from '../errors.js';
import { findInclude } from './includes.js';
import { makeRequest, type BuildOptions, type ProgramSource } from './request.js';
import type { KernelParameter, KernelSignature, ScalarName, ValueType } from './signature.js';

const imageAccesses = { read_only: 'read', write_only: 'write', read_write: 'read-write' } as const;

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

function scalarNameOf({ name }: ScalarType): ScalarName {
  return name === 'bool' ? 'uchar' : name;
}

function valueTypeOf(type: Type): ValueType {
  switch (type.kind) {
    case 'scalar':
      return { kind: 'scalar', scalar: scalarNameOf(type) };
    case 'vector':
      return { kind: 'vector', scalar: scalarNameOf(type.element), width: type.width };
    case 'array':
      return { kind: 'array', element: valueTypeOf(type.element), length: type.length };
    case 'record': {
      const fields = type.members.map((member) => ({
        name: member.name,
        offset: member.offset,
        type: valueTypeOf(member.type),
      }));
      return { kind: type.isUnion ? 'union' : 'struct', size: type.size, fields };
    }
    default:
      return { kind: 'opaque' };
  }
}

function parameterOf(info: ParameterInfo): KernelParameter {
  const { name, kind, type, typeName, addressSpace } = info;
  const pointerAccess = info.mayWrite ? 'read-write' : 'read';
  return {
    name,
    kind: kind === 'local' ? 'buffer' : kind,
    typeName,
    type: valueTypeOf(type.kind === 'pointer' ? type.target : type),
    addressSpace,
    access: type.kind === 'pointer' ? pointerAccess : imageAccesses[info.access ?? 'read_only'],
  };
}

/** For backends: the signatures of the kernels in what `parseRequest` returned. */
export function signaturesOf(program: Typed.Program): KernelSignature[] {
  return describeKernels(program).map(({ name, parameters, requiredWorkGroupSize }) => ({
    name,
    parameters: parameters.map(parameterOf),
    ...(requiredWorkGroupSize && { requiredWorkGroupSize }),
  }));
}
