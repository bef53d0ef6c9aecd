/**
 * Graphs on the host. Arithmetic is in double precision, whatever its type. A value is rounded to its
 * type only where it decides something, as in a comparison, and as a result.
 */
import { applyBuiltIn, applyOperator, fit } from './arithmetic.js';
import { applyElementary, isElementary } from './elementary/functions.js';
import { isFloat, isOperation, operand, type Node, type Value } from './node.js';
import { foldGraph } from './walk.js';

/** Gives the values of leaves such as monitors and the step, and of params that have another. */
export type Inputs = (node: Node) => Value | undefined;

const STEP_FUNCTIONS = ['floor', 'ceil', 'trunc', 'rint', 'round', 'fmod', 'sign'];

/** The decimal that a `float` was written as, so that `0.1 * param` is not rounded twice. */
export function asWritten(value: number): number {
  const short = Number(value.toPrecision(6));
  return Object.is(Math.fround(short), value) ? short : value;
}

/** Whether its operands are rounded to their types first. */
export function decides(node: Node): boolean {
  const isStep = node.kind === 'call' && STEP_FUNCTIONS.includes(node.name);
  return !isFloat(node.type) || isStep || isOperation(node, 'bitcast');
}

function apply(node: Node, operands: readonly Value[]): Value | undefined {
  const isRounded = decides(node);
  const type = isRounded ? node.type : 'f64';
  const values = isRounded
    ? operands.map((value, index) => fit(operand(node, index).type, value))
    : operands;
  if (node.kind === 'call' && !node.isFixed && isElementary(node.name))
    return applyElementary(node.name, Number(values[0]), Number(values[1] ?? 0));
  if (node.kind === 'call') return applyBuiltIn(node.name, type, values);
  if (node.kind === 'operation') {
    return applyOperator(node.operator, operand(node, 0).type, type, values);
  }
  if (node.kind !== 'lookup') return undefined;
  const [index = 0, last = 0] = values.map(Number);
  return node.table.values[Math.max(0, Math.min(index, last))];
}

/** Undefined where a leaf has no value, or a graph holds a loop or a built-in that only devices have. */
export function evaluateAll(roots: readonly Node[], inputs?: Inputs): (Value | undefined)[] {
  const precise = foldGraph<Value | undefined>(roots, (node, operands) => {
    if (node.kind === 'constant') {
      return node.type === 'f32' ? asWritten(Number(node.value)) : node.value;
    }
    if (node.kind === 'param') return inputs?.(node) ?? operands[0];
    if (operands.length > 0) {
      return operands.every((value) => value !== undefined) ? apply(node, operands) : undefined;
    }
    const value = inputs?.(node);
    return value === undefined ? undefined : fit(node.type, value);
  });
  return roots.map((root) => {
    const value = precise(root);
    return value === undefined ? undefined : fit(root.type, value);
  });
}

export function evaluate(root: Node, inputs?: Inputs): Value | undefined {
  return evaluateAll([root], inputs)[0];
}

/** The leaves of a graph that the host works out as a run goes. A monitor that is not yet taken is 0. */
export function inputsAt(
  step: number,
  uniforms: readonly number[],
  monitors?: ReadonlyMap<string, number>,
): Inputs {
  return (leaf) => {
    if (leaf.kind === 'monitor') return monitors?.get(leaf.name) ?? 0;
    if (leaf.kind === 'uniform') return uniforms[leaf.index];
    return leaf.kind === 'step' ? step : undefined;
  };
}
