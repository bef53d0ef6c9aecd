import { fail } from '../../diagnostics/diagnostic.js';
import { evaluateInitializer } from '../../fold/evaluate.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import { isNumeric, sameType, typeName, type AddressSpace, type Type } from '../../types/types.js';
import type { Context } from '../context.js';
import type { Draft, QualifiedType } from '../scope.js';
import type * as Typed from '../typed.js';
import { childExpressions } from '../walk.js';
import { requireComplete } from './declared-types.js';
import { checkInitializer } from './initializers.js';

export function createVariable(
  name: string,
  span: Span,
  declared: QualifiedType,
  scope: Typed.Variable['scope'],
): Draft<Typed.Variable> {
  const {
    type,
    space = 'private',
    isConst = false,
    isVolatile = false,
    isRestrict = false,
  } = declared;
  return {
    name,
    span,
    type,
    scope,
    space,
    isConst,
    isVolatile,
    isRestrict,
    access: type.kind === 'image' ? (declared.access ?? 'read_only') : undefined,
    isAssigned: false,
    isAddressTaken: false,
    constantInitializer: undefined,
  };
}

export function declareVariable(
  context: Context,
  declared: QualifiedType,
  declarator: Syntax.InitializedDeclarator,
  isStatic: boolean,
): Typed.Declaration {
  const { span, initializer: syntax } = declarator;
  const name = declarator.name!;
  const scope = context.currentFunction ? 'block' : 'program';
  const space =
    scope === 'program' || isStatic
      ? staticSpace(declared, declarator)
      : blockSpace(context, declared, declarator);
  if (declared.type.kind === 'image') {
    fail(span, `only a parameter can have the type ${typeName(declared.type)}`);
  }
  if (!syntax || declared.type.kind !== 'array') requireComplete(declared.type, span);
  if (!syntax && space === 'constant') fail(span, `${name} is constant, so it needs a value`);
  let variable = scope === 'program' ? takeExtern(context, declared.type, declarator) : undefined;
  if (!variable) {
    variable = createVariable(name, span, { ...declared, space }, scope);
    context.declare(name, { kind: 'variable', variable }, span);
  }
  if (!syntax) return { kind: 'declaration', span, variable, initializer: undefined };

  const initializer = checkInitializer(context, variable.type, syntax);
  if (declared.type.kind === 'array') variable.type = initializer.type;
  if (space === 'constant') requireConstant(initializer, name);
  if (space === 'constant' || (variable.isConst && !variable.isVolatile)) {
    variable.constantInitializer = initializer;
    // Evaluated in source order, a long chain of constants never recurses deeply.
    evaluateInitializer(initializer);
  }
  return { kind: 'declaration', span, variable, initializer };
}

/** Lets a program-scope variable be used before its definition. */
export function declareExtern(
  context: Context,
  declared: QualifiedType,
  declarator: Syntax.Declarator,
): void {
  const name = declarator.name!;
  const { names } = context.programScope;
  if (!names.has(name)) {
    const qualified = { ...declared, space: 'constant' } as const;
    const variable = createVariable(name, declarator.span, qualified, 'program');
    names.set(name, { kind: 'variable', variable });
    context.externs.set(variable, undefined);
  }
  context.scope.names.set(name, names.get(name)!);
}

/** The variable that an `extern` declared earlier. Uses already point at it, so it is kept. */
function takeExtern(
  context: Context,
  type: Type,
  { name, span }: Syntax.Declarator,
): Draft<Typed.Variable> | undefined {
  const entity = context.programScope.names.get(name!);
  if (entity?.kind !== 'variable' || !context.externs.delete(entity.variable)) return undefined;
  const earlier = entity.variable.type;
  const agrees =
    earlier.kind === 'array' && type.kind === 'array' && !(earlier.length && type.length)
      ? sameType(earlier.element, type.element)
      : sameType(earlier, type);
  if (!agrees) {
    fail(span, `${name} is already declared as ${typeName(earlier)}`, 'Make the two agree.');
  }
  if (type.size > 0) entity.variable.type = type;
  return entity.variable;
}

/** Checks that every `extern` variable that is used is defined too. */
export function checkExterns({ externs }: Context): void {
  for (const [{ name }, firstUse] of externs) {
    if (!firstUse) continue;
    fail(firstUse, `${name} is declared but never defined`, 'Add its value to the program.');
  }
}

/** A `const` variable that outlives its function can only be meant for the constant space. */
function staticSpace(
  { type, space, isConst }: QualifiedType,
  { name, span }: Syntax.Declarator,
): AddressSpace {
  if (space === 'constant' || (!space && (isConst || type.kind === 'sampler'))) return 'constant';
  return fail(
    span,
    `${name} outlives any one call, so it must be in the constant address space`,
    'Declare it constant, or pass a buffer to the kernel.',
  );
}

function blockSpace(
  context: Context,
  { space = 'private' }: QualifiedType,
  { name, span, initializer }: Syntax.InitializedDeclarator,
): AddressSpace {
  if (space === 'global') {
    fail(
      span,
      `${name} is declared in a function, so it cannot be global`,
      'Only a pointer can point to global memory: is a * missing?',
    );
  }
  if (space === 'local' && !context.currentFunction?.definition.isKernel) {
    fail(
      span,
      'only a kernel can declare local memory',
      `Declare ${name} in the kernel, and pass a pointer to it.`,
    );
  }
  if (space === 'local' && initializer) {
    fail(
      initializer.span,
      'local memory cannot be initialised where it is declared',
      `Assign to ${name}, then call barrier().`,
    );
  }
  return space;
}

/** Checks that an initializer is made of constants that have their values, and of addresses. */
function requireConstant(initializer: Typed.Expression, name: string, isAddressed = false): void {
  if (isNumeric(initializer.type) && evaluateInitializer(initializer)) return;
  const { kind, span } = initializer;
  const isRunTime =
    kind === 'variable'
      ? initializer.variable.space !== 'constant' ||
        (!isAddressed && !initializer.variable.constantInitializer)
      : ['call', 'builtin', 'assignment', 'compoundAssignment', 'increment'].includes(kind);
  if (isRunTime) {
    fail(
      span,
      `the value of ${name} must be known at compile time`,
      'Write the number out, or compute it in a function.',
    );
  }
  const isPartOfPlace = isAddressed && (kind === 'index' || kind === 'member');
  childExpressions(initializer).forEach((child, position) => {
    const isPlace = kind === 'addressOf' || kind === 'decay' || (isPartOfPlace && position === 0);
    requireConstant(child, name, isPlace);
  });
}
