/**
 * C values as scalar nodes. A vector, array or struct is its scalars in order, and a pointer is two:
 * the object that it points into, and an offset in cells.
 */
import { typeName, type ScalarType, type Span, type Type } from '@halocline/compiler';
import { constant, convert, operation } from '../../ir/graph/build.js';
import { isFloat, type Node, type ValueType } from '../../ir/graph/node.js';
import { refuse } from './refusal.js';

export type Cells = readonly Node[];

/** The most scalars in one variable. Each is a register in the generated code. */
const MAX_CELLS = 16384;

/** Addresses and counters are mostly small, and long unrolled loops ask for them all the time. */
const smallIntegers: Node[] = [];

export function int(value: number): Node {
  const isSmall = value >= 0 && value < 256;
  return isSmall ? (smallIntegers[value] ??= constant('i32', value)) : constant('i32', value);
}

export function cellAt(cells: Cells, index: number): Node {
  const cell = cells[index];
  if (!cell) throw new RangeError(`There is no cell ${index} among ${cells.length}.`);
  return cell;
}

/** Integers of 8 and 16 bits are held in an `i32`. */
export function nodeTypeOf({ category, size }: ScalarType): ValueType {
  if (category === 'bool') return 'bool';
  if (category === 'float') return size === 8 ? 'f64' : 'f32';
  if (size < 4) return 'i32';
  return `${category === 'signed' ? 'i' : 'u'}${size === 8 ? 64 : 32}`;
}

/** The type of each scalar of a scalar, a vector or an array of them. */
export function laneTypeOf(type: Type): ScalarType {
  if (type.kind === 'scalar') return type;
  if (type.kind === 'vector' || type.kind === 'array') return laneTypeOf(type.element);
  throw new TypeError(`${typeName(type)} has no lanes.`);
}

export function cellCount(type: Type): number {
  switch (type.kind) {
    case 'scalar':
      return 1;
    case 'vector':
      return type.width;
    case 'pointer':
      return 2;
    case 'array':
      return type.length * cellCount(type.element);
    case 'record':
      return type.members.reduce((count, member) => count + cellCount(member.type), 0);
    default:
      return 0;
  }
}

/** The first cell of an array's element or of a struct's member. */
export function offsetOfPart(type: Type, index: number): number {
  if (type.kind === 'array') return index * cellCount(type.element);
  const before = type.kind === 'record' ? type.members.slice(0, index) : [];
  return before.reduce((count, member) => count + cellCount(member.type), 0);
}

const zeros = new WeakMap<Type, Cells>();

export function zeroOf(type: Type, span: Span): Cells {
  const cells = zeros.get(type) ?? makeZero(type, span);
  zeros.set(type, cells);
  return cells;
}

function makeZero(type: Type, span: Span): Cells {
  if (cellCount(type) > MAX_CELLS) {
    refuse(
      span,
      `${typeName(type)} holds more than ${MAX_CELLS} numbers, the limit for one variable`,
      'Large constant data belongs in a file, under tables.',
    );
  }
  switch (type.kind) {
    case 'void':
      return [];
    case 'scalar':
      if (type.name === 'half') refuse(span, 'a stencil cannot compute in half', 'Use real.');
      return [constant(nodeTypeOf(type), 0)];
    case 'pointer':
      return [int(0), int(0)];
    case 'vector':
    case 'array': {
      const count = type.kind === 'array' ? type.length : type.width;
      return new Array<Cells>(count).fill(zeroOf(type.element, span)).flat();
    }
    case 'record':
      if (type.isUnion) {
        refuse(span, 'a stencil cannot use a union', 'To see the bits, use as_int or as_float.');
      }
      return type.members.flatMap((member) => zeroOf(member.type, span));
    default:
      return refuse(span, `a stencil cannot use ${typeName(type)}`);
  }
}

export function isNarrow({ category, size }: ScalarType): boolean {
  return size < 4 && (category === 'signed' || category === 'unsigned');
}

/** Whether a conversion to `type` keeps just the bits that arithmetic in `from` gets right. */
export function isUnsignedTwin(type: Type, from: Type): boolean {
  if (type.kind !== 'scalar' || from.kind !== 'scalar') return false;
  return type.category === 'unsigned' && type.size <= from.size;
}

/** Wraps an `i32` to the range of a narrow type. Leaves any other type's value as it is. */
export function wrapTo(type: ScalarType, node: Node): Node {
  if (!isNarrow(type)) return node;
  const bits = type.size * 8;
  if (type.category === 'unsigned') return operation('and', node, int(2 ** bits - 1));
  return operation('shiftRight', operation('shiftLeft', node, int(32 - bits)), int(32 - bits));
}

/** A C cast. */
export function castTo(type: ScalarType, node: Node): Node {
  return wrapTo(type, convert(nodeTypeOf(type), node));
}

export function isReal(node: Node): boolean {
  return isFloat(node.type);
}
