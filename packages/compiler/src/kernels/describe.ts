import type { Program, Variable } from '../check/typed.js';
import { typeName, type Type } from '../types/types.js';
import type { KernelInfo, ParameterInfo } from './kernel-info.js';
import { writtenPointers } from './written-pointers.js';

/** The kernels of a program, in source order. */
export function describeKernels(program: Program): KernelInfo[] {
  const written = writtenPointers(program);
  return program.functions
    .filter(({ isKernel }) => isKernel)
    .map(({ name, span, parameters, requiredWorkGroupSize, workGroupSizeHint }) => ({
      name,
      span,
      parameters: parameters.map((parameter) =>
        describeParameter(parameter, written.has(parameter)),
      ),
      requiredWorkGroupSize,
      workGroupSizeHint,
    }));
}

function describeParameter(
  { name, span, type, access, isRestrict }: Variable,
  isWritten: boolean,
): ParameterInfo {
  const common = { name, span, type, typeName: unqualifiedName(type), access, isRestrict };
  if (type.kind === 'pointer') {
    const isConstant = type.space === 'constant';
    return {
      ...common,
      kind: type.space === 'local' ? 'local' : 'buffer',
      addressSpace: type.space,
      isConst: type.isConst || isConstant,
      isVolatile: type.isVolatile,
      mayWrite: isWritten && !isConstant,
    };
  }
  return {
    ...common,
    kind: type.kind === 'image' || type.kind === 'sampler' ? type.kind : 'value',
    addressSpace: type.kind === 'image' ? 'global' : 'private',
    isConst: false,
    isVolatile: false,
    mayWrite: type.kind === 'image' && access !== 'read_only',
  };
}

function unqualifiedName(type: Type): string {
  return type.kind === 'pointer' ? `${unqualifiedName(type.target)}*` : typeName(type);
}
