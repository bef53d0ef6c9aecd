import { fail } from '../../diagnostics/diagnostic.js';
import { evaluateInitializer } from '../../fold/evaluate.js';
import type * as Syntax from '../../parse/syntax.js';
import type { Span } from '../../source/source.js';
import { isNumeric, typeName, type AddressSpace } from '../../types/types.js';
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
  if (declared.type.kind === 'image')
    fail(span, `only a parameter can have the type ${typeName(declared.type)}`);
  if (!syntax || declared.type.kind !== 'array') requireComplete(declared.type, span);
  if (!syntax && space === 'constant') fail(span, `${name} is constant, so it needs a value`);
  const variable = createVariable(name, span, { ...declared, space }, scope);
  context.declare(name, { kind: 'variable', variable }, span);
  if (!syntax) return { kind: 'declaration', span, variable, initializer: undefined };

  const initializer = checkInitializer(context, declared.type, syntax);
  if (declared.type.kind === 'array') variable.type = initializer.type;
  if (space === 'constant') requireConstant(initializer, name);
  if (space === 'constant' || (variable.isConst && !variable.isVolatile)) {
    variable.constantInitializer = initializer;
    // Evaluated in source order, a long chain of constants never recurses deeply.
    evaluateInitializer(initializer);
  }
  return { kind: 'declaration', span, variable, initializer };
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

/** Checks that an initializer is made of constants, and addresses of constants. */
function requireConstant(initializer: Typed.Expression, name: string): void {
  if (isNumeric(initializer.type) && evaluateInitializer(initializer)) return;
  const { kind, span } = initializer;
  const isRunTime =
    kind === 'variable'
      ? initializer.variable.space !== 'constant'
      : ['call', 'builtin', 'assignment', 'compoundAssignment', 'increment'].includes(kind);
  if (isRunTime) {
    fail(
      span,
      `the value of ${name} must be known at compile time`,
      'Write the number out, or compute it in a function.',
    );
  }
  for (const child of childExpressions(initializer)) requireConstant(child, name);
}
