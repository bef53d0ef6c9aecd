/**
 * Kernel signatures. The driver has the last word on which kernels and parameters there are, and
 * the compiler's front end adds what the driver cannot: layouts, typedefs, and what is written.
 */
import { scalarTypes } from '@halocline/compiler/internal';
import type { KernelParameter, KernelSignature, ScalarName, ValueType } from '@halocline/core';
import type { Handle } from '../addon/binding.js';
import { CL } from '../addon/constants.js';
import { codeOf } from '../addon/failure.js';
import { asNumber, asSizes, asText } from '../addon/info.js';
import { addon } from '../addon/load.js';
import type { OpenCLDevice } from '../device/device.js';
import type { Analysis } from './analysis.js';

/** What the driver says of a kernel. A parameter is absent where it has no word on it. */
interface Reflection {
  readonly parameters: readonly (KernelParameter | undefined)[];
  readonly requiredWorkGroupSize: KernelSignature['requiredWorkGroupSize'];
}

const addressSpaces: Record<number, KernelParameter['addressSpace']> = {
  [CL.KERNEL_ARG_ADDRESS_GLOBAL]: 'global',
  [CL.KERNEL_ARG_ADDRESS_LOCAL]: 'local',
  [CL.KERNEL_ARG_ADDRESS_CONSTANT]: 'constant',
};

const imageAccesses: Record<number, KernelParameter['access']> = {
  [CL.KERNEL_ARG_ACCESS_WRITE_ONLY]: 'write',
  [CL.KERNEL_ARG_ACCESS_READ_WRITE]: 'read-write',
};

function typeNamed(typeName: string): ValueType {
  const [, name = '', width] = /^([a-z]+)(\d+)?\*?$/.exec(typeName) ?? [];
  if (!Object.hasOwn(scalarTypes, name) || name === 'bool') return { kind: 'opaque' };
  const scalar = name as ScalarName;
  return width ? { kind: 'vector', scalar, width: Number(width) } : { kind: 'scalar', scalar };
}

function reflectParameter(kernel: Handle<'kernel'>, index: number): KernelParameter {
  const info = (name: number): Buffer => addon.argumentInfo(kernel, index, name);
  const name = asText(info(CL.KERNEL_ARG_NAME)) || `arg${index}`;
  const typeName = asText(info(CL.KERNEL_ARG_TYPE_NAME)).replace(/^unsigned /, 'u');
  const addressSpace = addressSpaces[asNumber(info(CL.KERNEL_ARG_ADDRESS_QUALIFIER))] ?? 'private';
  const common = { name, typeName, type: typeNamed(typeName), addressSpace };
  if (/^image\w+_t$/.test(typeName)) {
    const access = imageAccesses[asNumber(info(CL.KERNEL_ARG_ACCESS_QUALIFIER))] ?? 'read';
    return { ...common, kind: 'image', access };
  }
  if (typeName === 'sampler_t') return { ...common, kind: 'sampler', access: 'read' };
  if (addressSpace === 'private') return { ...common, kind: 'value', access: 'read' };
  const isConst = asNumber(info(CL.KERNEL_ARG_TYPE_QUALIFIER)) & CL.KERNEL_ARG_TYPE_CONST;
  const access = isConst || addressSpace === 'constant' ? 'read' : 'read-write';
  return { ...common, kind: 'buffer', access };
}

function reflect(program: Handle<'program'>, name: string, device: bigint): Reflection {
  const kernel = addon.createKernel(program, name);
  try {
    const length = asNumber(addon.kernelInfo(kernel, CL.KERNEL_NUM_ARGS));
    const parameters = Array.from({ length }, (_, index) => {
      try {
        return reflectParameter(kernel, index);
      } catch (error) {
        if (codeOf(error) === 'CL_KERNEL_ARG_INFO_NOT_AVAILABLE') return undefined;
        throw error;
      }
    });
    const size = asSizes(addon.workGroupInfo(kernel, device, CL.KERNEL_COMPILE_WORK_GROUP_SIZE));
    return { parameters, requiredWorkGroupSize: size[0] > 0 ? size : undefined };
  } finally {
    addon.release(kernel);
  }
}

function reconcile(
  reflected: KernelParameter | undefined,
  analyzed: KernelParameter | undefined,
  mayDiffer: boolean,
): KernelParameter | undefined {
  if (!analyzed) return reflected;
  if (!mayDiffer) return analyzed;
  if (!reflected) {
    // Lines that the front end did not see may write through any such pointer.
    const isWritable = analyzed.kind === 'buffer' && analyzed.addressSpace !== 'constant';
    return isWritable ? { ...analyzed, access: 'read-write' } : analyzed;
  }
  const isSame = reflected.kind === analyzed.kind && reflected.name === analyzed.name;
  if (!isSame || reflected.type.kind !== 'opaque') return reflected;
  // The driver names a typedef without resolving it. It still checks the size of the value.
  return analyzed.access === 'read' ? { ...analyzed, access: reflected.access } : analyzed;
}

/** The signatures of a built program, or nothing if neither side knows some parameter. */
export function readSignatures(
  program: Handle<'program'>,
  device: OpenCLDevice,
  analysis: Analysis,
): KernelSignature[] | undefined {
  // Not every driver survives being asked about the kernels of a program that has none.
  if (!analysis.mayDiffer && analysis.kernels.length === 0) return [];
  if (asNumber(addon.programInfo(program, CL.PROGRAM_NUM_KERNELS)) === 0) return [];
  const names = asText(addon.programInfo(program, CL.PROGRAM_KERNEL_NAMES)).split(';');
  const signatures: KernelSignature[] = [];
  for (const name of names.filter(Boolean)) {
    const { parameters: reflected, requiredWorkGroupSize } = reflect(program, name, device.handle);
    const analyzed = analysis.kernels.find(
      (kernel) => kernel.name === name && kernel.parameters.length === reflected.length,
    );
    const parameters = reflected.map((parameter, index) =>
      reconcile(parameter, analyzed?.parameters[index], analysis.mayDiffer),
    );
    if (!parameters.every((parameter) => parameter !== undefined)) return undefined;
    signatures.push({ name, parameters, ...(requiredWorkGroupSize && { requiredWorkGroupSize }) });
  }
  // Drivers list kernels in any order, and users expect that of the source.
  const place = ({ name }: KernelSignature): number =>
    analysis.kernels.findIndex((kernel) => kernel.name === name);
  return signatures.sort((a, b) => place(a) - place(b));
}
