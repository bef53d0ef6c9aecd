/**
 * Folds scalar constants, through variables that never change, and drops the code that they rule
 * out. WGSL rejects many constant expressions that C allows, such as `1 << 31`.
 */
import { convertScalar, foldBinary, foldUnary } from '../../fold/scalar.js';
import { scalarTypes } from '../../types/types.js';
import { constant } from '../build.js';
import type { Body, Expression, Register, Statement } from '../ir.js';
import { assignedRegisters, endsInJump, mapBodies, mapExpressions, mapOperands } from '../walk.js';

/** What some registers are known to hold. */
export type Known = ReadonlyMap<Register, Expression>;

/** The body must hold no label. */
export function foldConstants(root: Body): Body {
  const assigned = assignedRegisters(root);
  const known = new Map<Register, Expression>();
  const fold = (expression: Expression): Expression => foldExpression(expression, known);

  const foldStatement = (original: Statement): Body => {
    // A loop's `until` comes after its body, and may read what that declares.
    if (original.kind === 'loop') return [mapExpressions(mapBodies(original, foldBody), fold)];
    const statement = mapExpressions(original, fold);
    if (statement.kind === 'declare' && !assigned.has(statement.register)) {
      const { register, value } = statement;
      if (value?.kind !== 'constant' && value?.kind !== 'address') return [statement];
      known.set(register, value);
      return [];
    }
    if (statement.kind === 'if' && statement.condition.kind === 'constant') {
      return foldBody(statement.condition.value ? statement.then : statement.otherwise);
    }
    return [mapBodies(statement, foldBody)];
  };

  const foldBody = (body: Body): Body => {
    const result: Statement[] = [];
    for (const statement of body) {
      for (const folded of foldStatement(statement)) result.push(folded);
      if (endsInJump(result)) break;
    }
    return result;
  };

  return foldBody(root);
}

export function foldExpression(original: Expression, known: Known): Expression {
  if (original.kind === 'read') return known.get(original.register) ?? original;
  const expression = mapOperands(original, (operand) => foldExpression(operand, known));
  const [first, second, third] = expression.operands;
  if (first?.kind !== 'constant' || first.type.kind !== 'scalar') return expression;
  if (expression.kind === 'select') return first.value ? second! : third!;
  if (expression.kind === 'logical') {
    return Boolean(first.value) === (expression.operator === '&&') ? second! : first;
  }
  const { type } = expression;
  if (type.kind !== 'scalar') return expression;
  if (expression.kind === 'convert') {
    return constant(type, convertScalar(first.value, type, first.type));
  }
  if (expression.kind === 'unary') {
    if (expression.operator === '!') return constant(scalarTypes.bool, first.value ? 0 : 1);
    return constant(type, foldUnary(expression.operator, type, first.value));
  }
  if (expression.kind !== 'binary' || second?.kind !== 'constant') return expression;
  const value = foldBinary(expression.operator, first.type, first.value, second.value);
  return value === undefined ? expression : constant(type, value);
}
