/**
 * Chooses the WGSL array that stands for each region. Where all accesses agree on a type, the array
 * has that type and an access is a plain subscript. Only a region that is seen in several ways
 * falls back to 32-bit words.
 */
import {
  elementOf,
  isNumeric,
  type NumericType,
  scalarTypes,
  type Type,
  withWidth,
} from '../../types/types.js';
import type { Access, Expression, Region } from '../ir.js';
import { visitExpressions, visitStatements } from '../walk.js';
import { type Instance, type PointerAnalysis, soleRegion } from './pointers.js';

export interface View {
  /** The array's element. Any access of another type finds a 32-bit scalar here, or words that are all its own. */
  readonly cell: NumericType;
  /** The bytes that an offset counts: a power of two, at most the cell's size. */
  readonly unit: number;
  readonly isAtomic: boolean;
  readonly isWritten: boolean;
  /** Whether a function other than its owner reads or writes it. */
  readonly isShared: boolean;
}

/** The part of a number that one WGSL scalar or vector holds: a `long`, or up to four lanes. */
export function pieceOf(type: NumericType): NumericType {
  if (type.kind === 'scalar') return type;
  return type.element.size === 8 ? type.element : withWidth(type.element, Math.min(4, type.width));
}

interface Usage {
  cell?: NumericType;
  /** The union of the bits of all strides: its lowest divides every offset. */
  strides: number;
  needsAtomics: boolean;
  isWritten: boolean;
  isShared: boolean;
}

export function chooseViews(pointers: PointerAnalysis): ReadonlyMap<Region, View> {
  const usages = new Map<Region, Usage>();
  for (const region of pointers.regionNumbers.keys()) {
    usages.set(region, { strides: 0, needsAtomics: false, isWritten: false, isShared: false });
  }
  for (const instance of pointers.instances) noteUsages(instance, pointers, usages);
  return new Map([...usages].map(([region, usage]) => [region, viewOf(region, usage)]));
}

function noteUsages(
  instance: Instance,
  pointers: PointerAnalysis,
  usages: ReadonlyMap<Region, Usage>,
): void {
  const owned = new Set(instance.procedure.regions);
  const note = (pointer: Expression, type: Type, access: Access, isWrite: boolean): void => {
    for (const region of pointers.regionsOf(instance.rootsOf(pointer))) {
      const usage = usages.get(region)!;
      usage.cell = commonCell(usage.cell, cellFor(type, access.alignment, region));
      usage.needsAtomics ||= access.isVolatile;
      usage.isWritten ||= isWrite;
      usage.isShared ||= !owned.has(region);
    }
  };
  visitStatements(instance.procedure.body, (statement) => {
    // WGSL has no fence without a barrier, but drivers keep atomic accesses in order.
    if (statement.kind === 'fence') {
      for (const [region, usage] of usages) {
        usage.needsAtomics ||= statement.spaces.some((space) => space === region.space);
      }
    }
    if (statement.kind !== 'store') return;
    // Work-items that store to the bytes of one word must not undo each other.
    const isPartOfWord = Math.min(statement.alignment, statement.value.type.size) < 4;
    const isVolatile = statement.isVolatile || isPartOfWord;
    note(statement.pointer, statement.type, { alignment: statement.alignment, isVolatile }, true);
  });
  visitExpressions(instance.procedure.body, (expression) => {
    if (expression.kind === 'load') {
      note(expression.operands[0], expression.type, expression, false);
    } else if (expression.kind === 'atomic') {
      note(expression.operands[0], expression.type, { alignment: 4, isVolatile: true }, true);
    } else if (expression.kind === 'offset') {
      const region = soleRegion(instance.rootsOf(expression));
      if (region) usages.get(region)!.strides |= Math.abs(expression.stride);
    }
  });
}

/** Whether other work-items, or the host, see the region's bytes. */
function isVisible(region: Region): boolean {
  return region.space === 'local' || region.parameters !== undefined;
}

/** The cell that would suit one access best. */
function cellFor(type: Type, alignment: number, region: Region): NumericType {
  if (!isNumeric(type)) return (alignment >= 4 && soleWordType(type)) || scalarTypes.uint;
  const piece = pieceOf(type);
  // A byte that nobody else sees may as well have a word to itself.
  const fits = elementOf(type).size >= 4 || !isVisible(region);
  if (fits && alignment >= piece.size) return piece;
  // One access then moves all the words of a `ushort4` or a `uchar16`.
  if (!fits && type.size > 4 && type.size <= 16 && alignment >= type.size)
    return withWidth(scalarTypes.uint, type.size / 4);
  return (alignment >= 4 && soleWordType(type)) || scalarTypes.uint;
}

/** The 32-bit scalar that a type is wholly made of. */
function soleWordType(type: Type): NumericType | undefined {
  if (isNumeric(type)) return elementOf(type).size === 4 ? elementOf(type) : undefined;
  if (type.kind === 'array') return soleWordType(type.element);
  if (type.kind !== 'record') return undefined;
  const [first, ...others] = type.members.map((member) => soleWordType(member.type));
  return others.every((other) => other === first) ? first : undefined;
}

function commonCell(known: NumericType | undefined, next: NumericType): NumericType {
  if (known === undefined || known === next) return next;
  const word = soleWordType(known);
  return word && word === soleWordType(next) ? word : scalarTypes.uint;
}

function viewOf(region: Region, usage: Usage): View {
  const { isWritten, isShared } = usage;
  const isAtomic = usage.needsAtomics && isWritten && isVisible(region);
  let cell = usage.cell ?? scalarTypes.uint;
  if (isAtomic && cell !== scalarTypes.int) cell = scalarTypes.uint;
  if (elementOf(cell) === scalarTypes.float && holdsUnwritableFloat(region)) {
    cell = scalarTypes.uint;
  }
  const strides = usage.strides | cell.size;
  return { cell, unit: strides & -strides, isAtomic, isWritten, isShared };
}

/** Whether a float has a WGSL literal that is sure to keep its bits. */
export function hasLiteral(value: number): boolean {
  return Object.is(value, 0) || (Number.isFinite(value) && Math.abs(value) >= 2 ** -126);
}

function holdsUnwritableFloat({ contents }: Region): boolean {
  if (!contents) return false;
  return !new Float32Array(contents.buffer, 0, contents.length >> 2).every(hasLiteral);
}
