/**
 * The types of OpenCL C, with typedefs resolved, enums replaced by `int` or `uint`, and `size_t`
 * by `uint` or `ulong`. Qualifiers belong to variables and pointers, not to these types.
 *
 * Scalars, vectors and records are unique objects, so `===` compares them. Pointers and arrays are
 * not: use `sameType`.
 */
export type Type =
  | VoidType
  | ScalarType
  | VectorType
  | PointerType
  | ArrayType
  | RecordType
  | ImageType
  | SamplerType
  | EventType;

/** Where an object lives. */
export type AddressSpace = 'private' | 'local' | 'global' | 'constant';

/** What a kernel may do with an image. */
export type ImageAccess = 'read_only' | 'write_only' | 'read_write';

/** The name of a scalar type. */
export type ScalarName =
  | 'bool'
  | 'char'
  | 'uchar'
  | 'short'
  | 'ushort'
  | 'int'
  | 'uint'
  | 'long'
  | 'ulong'
  | 'half'
  | 'float'
  | 'double';

/** The name of an image type. */
export type ImageName =
  | 'image1d_t'
  | 'image1d_array_t'
  | 'image1d_buffer_t'
  | 'image2d_t'
  | 'image2d_array_t'
  | 'image3d_t';

/** Both in bytes, by C's rules. */
export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

/** `void`. Pointer arithmetic on it counts bytes. */
export interface VoidType extends Layout {
  readonly kind: 'void';
}

/** A number or a `bool`. */
export interface ScalarType extends Layout {
  readonly kind: 'scalar';
  readonly name: ScalarName;
  readonly category: 'bool' | 'signed' | 'unsigned' | 'float';
}

/** A vector. One of three lanes takes the room of four. */
export interface VectorType extends Layout {
  readonly kind: 'vector';
  readonly element: ScalarType;
  /** 2, 3, 4, 8 or 16. */
  readonly width: number;
}

/** A pointer. The address space and qualifiers are those of what it points to. */
export interface PointerType extends Layout {
  readonly kind: 'pointer';
  readonly target: Type;
  readonly space: AddressSpace;
  readonly isConst: boolean;
  readonly isVolatile: boolean;
}

/** An array. */
export interface ArrayType extends Layout {
  readonly kind: 'array';
  readonly element: Type;
  /** 0 when no length is given, as in a flexible array member. */
  readonly length: number;
}

/** A struct or a union. */
export interface RecordType extends Layout {
  readonly kind: 'record';
  readonly isUnion: boolean;
  /** Its tag, or else its first typedef name. Not unique. */
  readonly name: string | undefined;
  /** False when it is declared but never defined. */
  readonly isComplete: boolean;
  readonly members: readonly Member[];
}

/** A member of a struct or a union. */
export interface Member {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly type: Type;
  /** In bytes from the start of the record. */
  readonly offset: number;
  readonly isConst: boolean;
}

/** An image. Its access is on the variable. */
export interface ImageType extends Layout {
  readonly kind: 'image';
  readonly name: ImageName;
}

/** `sampler_t`. */
export interface SamplerType extends Layout {
  readonly kind: 'sampler';
}

/** `event_t`. */
export interface EventType extends Layout {
  readonly kind: 'event';
}

/** A scalar or a vector. */
export type NumericType = ScalarType | VectorType;

function scalar(name: ScalarName, category: ScalarType['category'], size: number): ScalarType {
  return { kind: 'scalar', name, category, size, alignment: size };
}

/** The scalar types by name. */
export const scalarTypes: Readonly<Record<ScalarName, ScalarType>> = {
  bool: scalar('bool', 'bool', 1),
  char: scalar('char', 'signed', 1),
  uchar: scalar('uchar', 'unsigned', 1),
  short: scalar('short', 'signed', 2),
  ushort: scalar('ushort', 'unsigned', 2),
  int: scalar('int', 'signed', 4),
  uint: scalar('uint', 'unsigned', 4),
  long: scalar('long', 'signed', 8),
  ulong: scalar('ulong', 'unsigned', 8),
  half: scalar('half', 'float', 2),
  float: scalar('float', 'float', 4),
  double: scalar('double', 'float', 8),
};

export const voidType: VoidType = { kind: 'void', size: 1, alignment: 1 };
export const samplerType: SamplerType = { kind: 'sampler', size: 4, alignment: 4 };
export const eventType: EventType = { kind: 'event', size: 4, alignment: 4 };

export const VECTOR_WIDTHS: readonly number[] = [2, 3, 4, 8, 16];

const vectorTypes = new Map<ScalarType, VectorType[]>();

/** The vector of `width` lanes of `element`, or `element` itself for one lane. */
export function withWidth(element: ScalarType, width: number): NumericType {
  if (width === 1) return element;
  let byWidth = vectorTypes.get(element);
  if (!byWidth) vectorTypes.set(element, (byWidth = []));
  const size = element.size * (width === 3 ? 4 : width);
  return (byWidth[width] ??= { kind: 'vector', element, width, size, alignment: size });
}

export function arrayOf(element: Type, length: number): ArrayType {
  const { size, alignment } = element;
  return { kind: 'array', element, length, size: size * length, alignment };
}

/** The integer type of `size` bytes. */
export function integerOfSize(size: number, category: 'signed' | 'unsigned'): ScalarType {
  const name = size === 1 ? 'char' : size === 2 ? 'short' : size === 4 ? 'int' : 'long';
  return scalarTypes[category === 'signed' ? name : (`u${name}` as const)];
}

/** What a comparison of two values of `type` gives: an `int`, or a mask of lanes as wide. */
export function truthType(type: Type): NumericType {
  if (type.kind !== 'vector') return scalarTypes.int;
  return withWidth(integerOfSize(type.element.size, 'signed'), type.width);
}

export function isNumeric(type: Type): type is NumericType {
  return type.kind === 'scalar' || type.kind === 'vector';
}

/** Whether a type is a scalar integer or `bool`. */
export function isInteger(type: Type): boolean {
  return type.kind === 'scalar' && type.category !== 'float';
}

/** Whether a type is a floating scalar, or a vector of those. */
export function isFloating(type: Type): boolean {
  return isNumeric(type) && elementOf(type).category === 'float';
}

/** The type of each lane; a scalar is its own one lane. */
export function elementOf(type: NumericType): ScalarType {
  return type.kind === 'vector' ? type.element : type;
}

/** The number of lanes; 1 for anything but a vector. */
export function widthOf(type: Type): number {
  return type.kind === 'vector' ? type.width : 1;
}

/** Whether two types are the same, leaving aside `const` and `volatile`. */
export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'pointer' && b.kind === 'pointer') {
    return a.space === b.space && sameType(a.target, b.target);
  }
  if (a.kind === 'array' && b.kind === 'array') {
    return a.length === b.length && sameType(a.element, b.element);
  }
  return a.kind === 'image' && b.kind === 'image' && a.name === b.name;
}

/** A type as OpenCL C spells it, such as `float4` or `global const int *`. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
    case 'image':
      return type.name;
    case 'vector':
      return `${type.element.name}${type.width}`;
    case 'pointer': {
      const space = type.space === 'private' ? '' : `${type.space} `;
      const qualifiers = `${type.isConst ? 'const ' : ''}${type.isVolatile ? 'volatile ' : ''}`;
      return `${space}${qualifiers}${typeName(type.target)} *`;
    }
    case 'array':
      return typeName(type.element).replace(/(\[\d*\])*$/, `[${type.length || ''}]$&`);
    case 'record':
      return `${type.isUnion ? 'union' : 'struct'} ${type.name ?? '(unnamed)'}`;
    case 'sampler':
    case 'event':
      return `${type.kind}_t`;
  }
}
