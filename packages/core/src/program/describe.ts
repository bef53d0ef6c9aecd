/** Turns the compiler's view of a kernel into a signature, which is plain data. */
import {
  describeKernels,
  type ParameterInfo,
  type ScalarType,
  type Type,
  type Typed,
} from '@halocline/compiler';
import type { KernelParameter, KernelSignature, ScalarName, ValueType } from './signature.js';

const imageAccesses = { read_only: 'read', write_only: 'write', read_write: 'read-write' } as const;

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
