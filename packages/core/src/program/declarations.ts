import { scalarsFor, spellType } from '../arguments/bind.js';
import { scalarArrays } from '../memory/typed-array.js';
import { Library } from './library.js';
import type { BuildOptions, ProgramSource } from './request.js';
import type { KernelParameter, KernelSignature, ScalarName, ValueType } from './signature.js';

function scalarType(scalar: ScalarName): string {
  return scalar === 'long' || scalar === 'ulong' ? 'bigint | number' : 'number';
}

function recordType(type: Extract<ValueType, { fields: unknown }>): string {
  const parts = type.fields.map(({ name, type: member }) =>
    name === '' ? `(${valueType(member)})` : `{ readonly ${name}: ${valueType(member)} }`,
  );
  if (type.kind === 'union') return parts.join(' | ');
  return parts.join(' & ').replaceAll(' } & { ', '; ');
}

function valueType(type: ValueType): string {
  switch (type.kind) {
    case 'scalar':
      return scalarType(type.scalar);
    case 'vector': {
      const lanes = Array<string>(type.width).fill(scalarType(type.scalar));
      const array = type.scalar === 'half' ? Float32Array : scalarArrays[type.scalar];
      return `readonly [${lanes.join(', ')}] | ${array.name}`;
    }
    case 'array':
      return `ArrayLike<${valueType(type.element)}>`;
    case 'opaque':
      return 'ArrayBufferView';
    default:
      return recordType(type);
  }
}

function argumentType(parameter: KernelParameter): string {
  const { kind, addressSpace, type } = parameter;
  if (kind === 'image') return 'halocline.ImageArgument';
  if (kind === 'sampler') return 'halocline.Sampler';
  if (kind === 'value') return valueType(type) + ('fields' in type ? ' | ArrayBufferView' : '');
  if (addressSpace === 'local') return 'halocline.LocalMemory';
  const arrays = scalarsFor(parameter)?.map((scalar) => scalarArrays[scalar].name);
  return `halocline.BufferArgument${arrays ? `<${arrays.join(' | ')}>` : ''}`;
}

function declareKernel({ name, parameters }: KernelSignature): string[] {
  const named = parameters.flatMap((parameter) => [
    `      /** \`${spellType(parameter)}\` */`,
    `      ${parameter.name}: ${argumentType(parameter)};`,
  ]);
  return [
    `  ${name}: {`,
    ...(named.length > 0
      ? ['    named: {', ...named, '    };']
      : ['    named: Record<string, never>;']),
    '    positional: [',
    ...parameters.map((parameter) => `      ${argumentType(parameter)},`),
    '    ];',
    '  };',
  ];
}

/** A TypeScript module that exports the interface `Kernels`, for kernels that are known already. */
export function formatDeclarations(kernels: readonly KernelSignature[]): string {
  const body = kernels.flatMap(declareKernel);
  const needsImport = kernels.some(({ parameters }) =>
    parameters.some((it) => it.kind !== 'value'),
  );
  return [
    '// Generated from OpenCL C by Halocline. Use it as context.build<Kernels>(source).',
    ...(needsImport ? ["import type * as halocline from '@halocline/core';"] : []),
    '',
    'export interface Kernels {',
    ...body,
    '}',
    '',
  ].join('\n');
}

/**
 * A TypeScript module that exports the interface `Kernels`: given to `context.build` or `Library`,
 * it makes a wrong kernel name or argument fail to compile. It needs no driver.
 *
 * @throws BuildError if the source is not valid OpenCL C 1.2.
 */
export function declareKernels(source: ProgramSource, options?: BuildOptions): string {
  return formatDeclarations(new Library(source, options).kernels);
}
