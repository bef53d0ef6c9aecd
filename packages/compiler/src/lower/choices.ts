/** Lowers `&&`, `||` and `?:`, which evaluate an operand only if need be. */
import type * as Typed from '../check/typed.js';
import { scalarTypes } from '../types/types.js';
import * as build from './build.js';
import type { Builder } from './builder.js';
import { lowerEffects, lowerInOrder, lowerValue } from './expressions.js';
import type { Expression, Statement } from './ir.js';
import { someExpression } from './walk.js';

export function lowerLogical(builder: Builder, source: Typed.Logical): Expression {
  const left = lowerValue(builder, source.left);
  const right = builder.capture(() => lowerValue(builder, source.right));
  if (right.statements.length === 0) return build.logical(source.operator, left, right.result);
  const result = builder.temporary('holds', scalarTypes.bool, left);
  const isOpen = source.operator === '&&' ? build.read(result) : build.not(build.read(result));
  builder.add(build.when(isOpen, [...right.statements, build.assign(result, right.result)]));
  return build.read(result);
}

export function lowerConditional(
  builder: Builder,
  source: Typed.Conditional,
  isUsed: boolean,
): Expression {
  if (source.condition.type.kind === 'vector') {
    const operands = lowerInOrder(builder, [source.condition, source.whenTrue, source.whenFalse]);
    return build.select(operands[0]!, operands[1]!, operands[2]!);
  }
  const condition = lowerValue(builder, source.condition);
  if (!isUsed) {
    const effectsOf = (arm: Typed.Expression): Statement[] =>
      builder.nested(() => lowerEffects(builder, arm));
    builder.add(build.when(condition, effectsOf(source.whenTrue), effectsOf(source.whenFalse)));
    return build.NO_VALUE;
  }
  const first = builder.capture(() => lowerValue(builder, source.whenTrue));
  const second = builder.capture(() => lowerValue(builder, source.whenFalse));
  const isPlain = [first, second].every(
    (arm) => arm.statements.length === 0 && isCheap(arm.result),
  );
  if (isPlain && source.type.kind !== 'record') {
    return build.select(condition, first.result, second.result);
  }
  // `a ? b : c ? d : e` shares one variable, and so becomes one `else if` chain.
  const [head, ...rest] = second.statements;
  const inner = second.result.kind === 'read' ? second.result.register : undefined;
  const isChained = head?.kind === 'declare' && head.register === inner && !head.value;
  if (isChained) builder.add(head);
  const chosen = isChained ? inner : builder.temporary('chosen', first.result.type);
  const otherwise = isChained ? rest : [...second.statements, build.assign(chosen, second.result)];
  builder.add(
    build.when(condition, [...first.statements, build.assign(chosen, first.result)], otherwise),
  );
  return build.read(chosen);
}

/** Whether an arm may be computed when it is not chosen. WGSL never traps, so only cost counts. */
function isCheap(arm: Expression): boolean {
  return !someExpression(arm, (node) => {
    if (node.kind !== 'load') return node.kind === 'call';
    const { type } = node.operands[0];
    return type.kind === 'pointer' && type.space !== 'private';
  });
}
