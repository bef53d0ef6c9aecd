import { fail } from '../../diagnostics/diagnostic.js';
import { typeName, type AddressSpace, type PointerType } from '../../types/types.js';
import type { Context } from '../context.js';
import type { Draft } from '../scope.js';
import type * as Typed from '../typed.js';

/** The object that an lvalue names. */
interface Place {
  readonly space: AddressSpace;
  readonly isConst: boolean;
  readonly isVolatile: boolean;
  /** The variable that it is, or is part of; none behind a pointer. */
  readonly root: Draft<Typed.Variable> | undefined;
}

/** Undefined for an expression that is a mere value. */
export function placeOf(expression: Typed.Expression): Place | undefined {
  switch (expression.kind) {
    case 'variable':
    case 'compoundLiteral': {
      const { space, isConst, isVolatile } = expression.variable;
      return { space, isConst, isVolatile, root: expression.variable };
    }
    case 'string':
      return { space: 'constant', isConst: true, isVolatile: false, root: undefined };
    case 'dereference':
      return behind(expression.pointer.type as PointerType);
    case 'index':
      return expression.base.type.kind === 'pointer'
        ? behind(expression.base.type)
        : placeOf(expression.base);
    case 'swizzle':
      return placeOf(expression.base);
    case 'member': {
      const place = placeOf(expression.base);
      return place && expression.member.isConst ? { ...place, isConst: true } : place;
    }
    default:
      return undefined;
  }
}

function behind({ space, isConst, isVolatile }: PointerType): Place {
  return { space, isConst, isVolatile, root: undefined };
}

/** Checks that `target` may be assigned to, and notes that it is. */
export function noteAssignment(target: Typed.Expression): void {
  const { span, type } = target;
  const place =
    placeOf(target) ?? fail(span, 'this cannot be assigned to: it is a value, not a variable');
  if (place.isConst || place.space === 'constant') {
    const reason = place.space === 'constant' ? 'in the constant address space' : 'const';
    fail(span, `${place.root?.name || 'this'} cannot be changed: it is ${reason}`);
  }
  if (type.kind === 'array') {
    fail(span, 'an array cannot be assigned to', 'Copy its elements in a loop.');
  }
  if (type.kind === 'image' || type.kind === 'sampler' || type.kind === 'void') {
    fail(span, `a value of type ${typeName(type)} cannot be assigned to`);
  }
  if (target.kind === 'swizzle' && new Set(target.lanes).size < target.lanes.length) {
    fail(span, 'this swizzle cannot be assigned to: it names a lane twice');
  }
  if (place.root) place.root.isAssigned = true;
}

/** `&operand`, or an array's decay to a pointer. */
export function takeAddress(
  context: Context,
  kind: Typed.AddressOf['kind'],
  operand: Typed.Expression,
  span = operand.span,
): Typed.AddressOf {
  const place =
    placeOf(operand) ??
    fail(
      span,
      'this has no address: it is a value, not a variable',
      'Store it in a variable first.',
    );
  if (
    operand.kind === 'swizzle' ||
    (operand.kind === 'index' && operand.base.type.kind === 'vector')
  ) {
    fail(span, 'the lanes of a vector have no address', 'Cast the address of the whole vector.');
  }
  if (operand.type.kind === 'image' || operand.type.kind === 'sampler') {
    fail(span, `a value of type ${typeName(operand.type)} has no address`);
  }
  if (place.root) place.root.isAddressTaken = true;
  const target =
    kind === 'decay' && operand.type.kind === 'array' ? operand.type.element : operand.type;
  return { kind, type: context.pointerTo({ ...place, type: target }), span, operand };
}
