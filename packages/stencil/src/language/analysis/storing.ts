/** What happens to a value on its way into a field. */
import { convert, valueOf } from '../../ir/graph/build.js';
import { isOperation, operand, type Node } from '../../ir/graph/node.js';
import { int } from '../lower/cells.js';
import { larger, roundToEven, smaller } from '../lower/operators.js';
import { bytesOf, valueTypeOf, type FieldType } from '../../ir/model.js';

type Range = readonly [least: number, most: number];

/** How far into a graph to look for proof that a value needs no saturation. */
const PROOF_DEPTH = 8;

const ANY: Range = [-Infinity, Infinity];

export function rangeOfType(type: FieldType): Range {
  const count = 2 ** (8 * bytesOf(type));
  if (bytesOf(type) >= 4) return ANY;
  return type.startsWith('i') ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

/** Bounds on an integer, as far as they are plain to see. */
function rangeOf(node: Node, types: readonly FieldType[], depth: number): Range {
  if (node.kind === 'constant') return [Number(valueOf(node)), Number(valueOf(node))];
  // Off its own cell, a field may be negated by its boundary.
  const isOwnCell = node.kind === 'read' && node.offset.every((offset) => offset === 0);
  if (isOwnCell) return rangeOfType(types[node.field] ?? 'i32');
  if (isOperation(node, 'convert') && operand(node, 0).type === 'bool') return [0, 1];
  if (!isOperation(node, 'select') || depth === 0) return ANY;
  const arms = node.operands.slice(1).map((arm) => rangeOf(arm, types, depth - 1));
  return [Math.min(...arms.map(([least]) => least)), Math.max(...arms.map(([, most]) => most))];
}

/**
 * A value of any type as a field of `type` holds it: rounded to nearest even, and saturated.
 *
 * @param types The types of the model's fields.
 */
export function stored(type: FieldType, value: Node, types: readonly FieldType[]): Node {
  const valueType = valueTypeOf(type);
  if (valueType === 'f32' || valueType === 'f64') return convert(valueType, value);
  const whole = convert(valueType, roundToEven(value));
  const [least, most] = rangeOfType(type);
  const [low, high] = rangeOf(whole, types, PROOF_DEPTH);
  const raised = low < least ? larger(whole, int(least)) : whole;
  return high > most ? smaller(raised, int(most)) : raised;
}
