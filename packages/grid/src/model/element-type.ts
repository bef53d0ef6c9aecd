const arrayTypes = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
} as const satisfies Record<ElementType, unknown>;

/** The type of one cell. */
export type ElementType = 'f32' | 'f64' | 'i32' | 'u32' | 'i16' | 'u16' | 'i8' | 'u8';

/** A typed array of cells. */
export type CellArray =
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array;

/** The constructor of a {@link CellArray}. */
export interface CellArrayConstructor {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): CellArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): CellArray;
}

/** Every element type. */
export const elementTypes = Object.keys(arrayTypes) as readonly ElementType[];

/** The typed array class that holds cells of a type. */
export function arrayTypeOf(type: ElementType): CellArrayConstructor {
  return arrayTypes[type] as CellArrayConstructor;
}

/** The size of one cell in bytes. */
export function bytesPerCell(type: ElementType): number {
  return arrayTypes[type].BYTES_PER_ELEMENT;
}

/** The type of a typed array's cells. */
export function elementTypeOf(cells: CellArray): ElementType {
  // The tag, unlike `instanceof`, also recognises an array from another realm.
  const tag = cells[Symbol.toStringTag];
  const type = elementTypes.find((candidate) => arrayTypes[candidate].name === tag);
  if (!type) {
    throw new TypeError(`Cells must be in a typed array of ${elementTypes.join(', ')}.`);
  }
  return type;
}

export function allocateCells(type: ElementType, length: number): CellArray {
  return new (arrayTypeOf(type))(length);
}

export function bytesOf(cells: ArrayBufferView): Uint8Array {
  return new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength);
}

export interface IntegerRange {
  readonly min: number;
  readonly max: number;
}

/** The values that an integer type holds; undefined for a floating-point type. */
export function integerRangeOf(type: ElementType): IntegerRange | undefined {
  if (type.startsWith('f')) return undefined;
  const count = 2 ** (8 * bytesPerCell(type));
  return type.startsWith('u')
    ? { min: 0, max: count - 1 }
    : { min: -count / 2, max: count / 2 - 1 };
}
