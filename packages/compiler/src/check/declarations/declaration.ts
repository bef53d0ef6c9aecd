import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import { NAMED_TYPES } from '../../types/named-types.js';
import { sameType, typeName, type RecordType } from '../../types/types.js';
import type { Context } from '../context.js';
import type { Draft, QualifiedType } from '../scope.js';
import type * as Typed from '../typed.js';
import { requestedAlignment } from './attributes.js';
import { applyDeclarator, resolveSpecifiers } from './declared-types.js';
import { declareFunction } from './functions.js';
import { declareExtern, declareVariable } from './variables.js';

/** Declares all that a declaration names, and returns the variables among them. */
export function checkDeclaration(
  context: Context,
  { specifiers, declarators }: Syntax.Declaration,
): Typed.Declaration[] {
  try {
    const base = resolveSpecifiers(context, specifiers);
    return declarators.flatMap(
      (declarator) => declareOne(context, specifiers, base, declarator) ?? [],
    );
  } catch (error) {
    for (const { name } of declarators) {
      if (!context.scope.names.has(name!)) context.scope.names.set(name!, { kind: 'broken' });
    }
    throw error;
  }
}

function declareOne(
  context: Context,
  specifiers: Syntax.Specifiers,
  base: QualifiedType,
  declarator: Syntax.InitializedDeclarator,
): Typed.Declaration | undefined {
  const { storage } = specifiers;
  const { name, span, initializer } = declarator;
  const isFunction = declarator.derivations.at(-1)?.kind === 'function' && storage !== 'typedef';
  if (initializer && (isFunction || storage === 'typedef')) {
    fail(initializer.span, `${name} is not a variable, so it cannot have a value`);
  }
  if (isFunction) {
    declareFunction(context, specifiers, base, declarator);
    return undefined;
  }
  if (specifiers.isKernel) fail(span, `${name} is not a function, so it cannot be a kernel`);
  const declared = applyDeclarator(context, base, declarator);
  if (storage === 'typedef') {
    declareTypedef(context, declared, declarator, specifiers.attributes);
    return undefined;
  }
  if (storage === 'extern' && !initializer) {
    declareExtern(context, declared, declarator);
    return undefined;
  }
  return declareVariable(context, declared, declarator, storage === 'static');
}

function declareTypedef(
  context: Context,
  declared: QualifiedType,
  declarator: Syntax.Declarator,
  sharedAttributes: readonly Syntax.Attribute[],
): void {
  const { type } = declared;
  const name = declarator.name!;
  const earlier = context.scope.names.get(name);
  if (earlier?.kind === 'typedef' && sameType(earlier.type.type, type)) return;
  const builtin = NAMED_TYPES.get(name);
  if (builtin && builtin !== type) {
    fail(declarator.span, `${name} is a built-in type, and cannot stand for ${typeName(type)}`);
  }
  if (type.kind === 'record') (type as Draft<RecordType>).name ??= name;
  const alignment = requestedAlignment(context, [...sharedAttributes, ...declarator.attributes]);
  const aligned = alignment > 1 ? { ...declared, alignment } : declared;
  context.declare(name, { kind: 'typedef', type: aligned }, declarator.span);
}
