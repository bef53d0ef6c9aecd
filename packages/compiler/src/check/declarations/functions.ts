import { fail } from '../../diagnostics/diagnostic.js';
import type * as Syntax from '../../parse/syntax.js';
import { ADDRESS_SIZED_TYPES } from '../../types/named-types.js';
import { sameType, scalarTypes, typeName, type Type } from '../../types/types.js';
import type { Context } from '../context.js';
import type { DeclaredFunction, Draft, QualifiedType } from '../scope.js';
import { checkBody } from '../statements/statement.js';
import type * as Typed from '../typed.js';
import { hasAttribute, workGroupSize } from './attributes.js';
import {
  applyDeclarator,
  requireComplete,
  resolveSpecifiers,
  resolveTypeName,
} from './declared-types.js';
import { createVariable } from './variables.js';

export function defineFunction(
  context: Context,
  { specifiers, declarator, body }: Syntax.FunctionDefinition,
): void {
  const name = declarator.name!;
  const declared = context.attempt(() =>
    declareFunction(context, specifiers, resolveSpecifiers(context, specifiers), declarator, true),
  );
  if (!declared) {
    if (!context.scope.names.has(name)) context.scope.names.set(name, { kind: 'broken' });
    return;
  }
  const { definition } = declared;
  context.functions.push(declared);
  context.currentFunction = declared;
  context.inNewScope(() => {
    for (const variable of definition.parameters) {
      context.attempt(
        () =>
          variable.name &&
          context.declare(variable.name, { kind: 'variable', variable }, variable.span),
      );
    }
    definition.body = checkBody(context, body);
  });
  context.currentFunction = undefined;
  definition.callees = new Set([...declared.calls.keys()].map((callee) => callee.definition));
}

/** Declares a function, or merges this declaration with an earlier one. */
export function declareFunction(
  context: Context,
  specifiers: Syntax.Specifiers,
  base: QualifiedType,
  declarator: Syntax.Declarator,
  hasBody = false,
): DeclaredFunction {
  const attributes = [...specifiers.attributes, ...declarator.attributes];
  const signature = resolveSignature(context, specifiers, base, declarator, attributes);
  const { name, span } = signature;
  if (hasBody) {
    if (signature.returnType.kind !== 'void') requireComplete(signature.returnType, span);
    for (const parameter of signature.parameters) requireComplete(parameter.type, parameter.span);
  }
  const entity = context.programScope.names.get(name);
  if (entity && entity.kind !== 'function' && entity.kind !== 'broken') {
    fail(span, `${name} is already declared, and is not a function`);
  }
  const overloads = entity?.kind === 'function' ? entity.overloads : [];
  const earlier = overloads.find(({ definition }) => sameParameters(definition, signature));
  const conflicts = earlier
    ? !sameType(earlier.definition.returnType, signature.returnType)
    : overloads.length > 0 && !hasAttribute(attributes, 'overloadable');
  if (conflicts) {
    fail(
      span,
      `${name} is already declared with other types`,
      'Make the declarations agree, or rename one.',
    );
  }
  if (earlier) return merge(earlier, signature, hasBody);
  const declared = { definition: signature, calls: new Map(), isDefined: hasBody };
  context.programScope.names.set(name, { kind: 'function', overloads: [...overloads, declared] });
  return declared;
}

function sameParameters(a: Typed.FunctionDefinition, b: Typed.FunctionDefinition): boolean {
  return (
    a.parameters.length === b.parameters.length &&
    a.parameters.every(({ type }, position) => sameType(type, b.parameters[position]!.type))
  );
}

/** Calls already point at the earlier object, so it is the one that is kept. */
function merge(
  earlier: DeclaredFunction,
  later: Typed.FunctionDefinition,
  hasBody: boolean,
): DeclaredFunction {
  const { definition } = earlier;
  if (hasBody && earlier.isDefined) {
    fail(later.span, `${later.name} is already defined`, 'Remove or rename one of the two.');
  }
  if (hasBody) {
    earlier.isDefined = true;
    definition.span = later.span;
    definition.parameters = later.parameters;
  }
  definition.isKernel ||= later.isKernel;
  definition.requiredWorkGroupSize ??= later.requiredWorkGroupSize;
  definition.workGroupSizeHint ??= later.workGroupSizeHint;
  return earlier;
}

function resolveSignature(
  context: Context,
  { isKernel }: Syntax.Specifiers,
  base: QualifiedType,
  declarator: Syntax.Declarator,
  attributes: readonly Syntax.Attribute[],
): Draft<Typed.FunctionDefinition> {
  const { span, derivations } = declarator;
  const name = declarator.name!;
  const list = derivations.at(-1) as Syntax.Derivation & { kind: 'function' };
  const returnType = applyDeclarator(context, base, {
    ...declarator,
    derivations: derivations.slice(0, -1),
  }).type;
  if (isKernel && returnType.kind !== 'void') {
    fail(span, `the kernel ${name} must return void`, 'Write results to a global buffer.');
  }
  if (returnType.kind === 'array' || returnType.kind === 'image' || returnType.kind === 'sampler') {
    fail(span, `a function cannot return ${typeName(returnType)}`);
  }
  return {
    name,
    span,
    isKernel,
    returnType,
    parameters: list.parameters.map((parameter) => resolveParameter(context, parameter, isKernel)),
    body: { kind: 'block', span, statements: [] },
    callees: new Set(),
    requiredWorkGroupSize: workGroupSize(context, attributes, 'reqd_work_group_size'),
    workGroupSizeHint: workGroupSize(context, attributes, 'work_group_size_hint'),
  };
}

function resolveParameter(
  context: Context,
  syntax: Syntax.TypeName,
  isOfKernel: boolean,
): Typed.Variable {
  const { name = '', span } = syntax.declarator;
  const written = resolveTypeName(context, syntax);
  const declared =
    written.type.kind === 'array'
      ? { type: context.pointerTo({ ...written, type: written.type.element }) }
      : written;
  const { type, space = 'private' } = declared;
  if (space !== 'private' && type.kind !== 'image' && type.kind !== 'sampler') {
    fail(
      span,
      `a parameter cannot itself be ${space}`,
      `Make it a pointer: ${space} ${typeName(type)} *${name}.`,
    );
  }
  if (isOfKernel) checkKernelParameter(type, syntax);
  return createVariable(name, span, { ...declared, space: 'private' }, 'parameter');
}

function checkKernelParameter(type: Type, { specifiers, declarator, span }: Syntax.TypeName): void {
  if (type.kind === 'pointer' && type.space === 'private') {
    fail(
      span,
      "a kernel's pointer must say global, constant or local",
      `Write global ${typeName(type)}${declarator.name ?? ''}.`,
    );
  }
  const spelling =
    specifiers.type.kind === 'named' && type.kind === 'scalar' ? specifiers.type.name : '';
  if (type === scalarTypes.bool || type.kind === 'event' || ADDRESS_SIZED_TYPES.has(spelling)) {
    fail(
      span,
      `a kernel cannot take ${spelling || typeName(type)}, whose size depends on the device`,
      'Use int, uint or ulong.',
    );
  }
}
