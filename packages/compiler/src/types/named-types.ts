import {
  eventType,
  samplerType,
  scalarTypes,
  VECTOR_WIDTHS,
  voidType,
  withWidth,
  type ImageName,
  type Type,
} from './types.js';

const IMAGE_NAMES: readonly ImageName[] = [
  'image1d_t',
  'image1d_array_t',
  'image1d_buffer_t',
  'image2d_t',
  'image2d_array_t',
  'image3d_t',
];

function buildNamedTypes(): Map<string, Type> {
  const types = new Map<string, Type>([
    ['void', voidType],
    ['sampler_t', samplerType],
    ['event_t', eventType],
    ['cl_mem_fence_flags', scalarTypes.uint],
  ]);
  for (const name of IMAGE_NAMES) types.set(name, { kind: 'image', name, size: 8, alignment: 8 });
  for (const scalar of Object.values(scalarTypes)) {
    types.set(scalar.name, scalar);
    if (scalar.category === 'bool') continue;
    for (const width of VECTOR_WIDTHS) {
      types.set(`${scalar.name}${width}`, withWidth(scalar, width));
    }
  }
  return types;
}

/** The built-in types that are the same on every device. */
export const NAMED_TYPES: ReadonlyMap<string, Type> = buildNamedTypes();

/** The built-in integer types that are as wide as an address. */
export const ADDRESS_SIZED_TYPES: ReadonlyMap<string, 'signed' | 'unsigned'> = new Map([
  ['size_t', 'unsigned'],
  ['uintptr_t', 'unsigned'],
  ['ptrdiff_t', 'signed'],
  ['intptr_t', 'signed'],
]);
