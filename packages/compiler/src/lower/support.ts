/** What WGSL cannot express, and how each such thing is refused. */
import { fail } from '../diagnostics/diagnostic.js';
import type { Span } from '../source/source.js';
import { elementOf, isNumeric, scalarTypes, type Type, typeName } from '../types/types.js';
import { pointerInto } from './build.js';

export const USE_OPENCL = 'run this kernel on the OpenCL backend';

/** WGSL allows fewer than 65,536 elements in a private array, and an element may be one byte. */
const PRIVATE_ELEMENT_LIMIT = 65535;

/** The type that stands for an OpenCL type in the lowered tree. */
export function standInFor(type: Type): Type {
  if (type.kind === 'image') return pointerInto('global');
  return type.kind === 'sampler' || type.kind === 'event' ? scalarTypes.uint : type;
}

/** The same for the type of a value, which WGSL must be able to compute with. */
export function loweredType(type: Type, span: Span): Type {
  if (!isNumeric(type)) return standInFor(type);
  if (elementOf(type) === scalarTypes.double) {
    const single = typeName(type).replace('double', 'float');
    fail(span, `WebGPU has no ${typeName(type)}`, `Use ${single}, or ${USE_OPENCL}.`);
  }
  if (elementOf(type) === scalarTypes.half) {
    const hint = 'Compute in float, and reach half storage with vload_half and vstore_half.';
    fail(span, `WebGPU cannot compute with ${typeName(type)}`, hint);
  }
  return type;
}

export function checkPrivateSize(type: Type, span: Span): void {
  let element = type;
  while (element.kind === 'array') element = element.element;
  const limit = PRIVATE_ELEMENT_LIMIT * Math.min(4, element.alignment);
  if (type.size <= limit) return;
  fail(
    span,
    `this ${typeName(type)} takes ${type.size} bytes, and WebGPU allows ${limit}`,
    `Pass a buffer for it, or ${USE_OPENCL}.`,
  );
}
