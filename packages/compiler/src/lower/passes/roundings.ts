/**
 * Keeps the roundings that a function depends on. WGSL lets drivers treat floats as real numbers,
 * to which `(a + b) - a` is `b`. That undoes Kahan's sum, double-float arithmetic, and rounding by
 * adding a large constant. So where a sum is taken apart again, every sum of that function is
 * passed through an integer operation, which no driver looks through. Other functions pay nothing.
 */
import { elementOf, isNumeric, scalarTypes, widthOf, withWidth } from '../../types/types.js';
import * as build from '../build.js';
import type { Binary, Body, Expression, Register } from '../ir.js';
import {
  mapBodies,
  mapExpressions,
  mapOperands,
  visitExpressions,
  visitStatements,
} from '../walk.js';

/** A minimum with this changes only the bits of one NaN, into another NaN's. */
const LAST_BUT_ONE_NAN = 0xfffffffe;

export function keepRoundings(body: Body): Body {
  return takesSumApart(body) ? pinSums(body) : body;
}

function isFloatSum(node: Expression): node is Binary {
  if (node.kind !== 'binary' || (node.operator !== '+' && node.operator !== '-')) return false;
  return isNumeric(node.type) && elementOf(node.type) === scalarTypes.float;
}

/** One operand of a sum, and whether it is subtracted. */
interface Term {
  readonly value: Expression;
  readonly isNegated: boolean;
}

function termsOf({ operator, operands }: Binary): [Term, Term] {
  return [
    { value: operands[0], isNegated: false },
    { value: operands[1], isNegated: operator === '-' },
  ];
}

/** Whether an operand of some sum may be a sum that holds the other operand's opposite. */
function takesSumApart(body: Body): boolean {
  const heldSums = sumsByRegister(body);
  const cancels = (outer: Term, other: Term): boolean => {
    const { value } = outer;
    const register = registerUnder(value);
    const sums = register ? heldSums.get(register) : [value].filter(isFloatSum);
    const isOpposite = (inner: Term): boolean =>
      (inner.isNegated !== outer.isNegated) !== other.isNegated && isSame(inner.value, other.value);
    return sums?.some((sum) => termsOf(sum).some(isOpposite)) ?? false;
  };
  let isFound = false;
  visitExpressions(body, (node) => {
    if (isFound || !isFloatSum(node)) return;
    const [left, right] = termsOf(node);
    isFound = cancels(left, right) || cancels(right, left);
  });
  return isFound;
}

/** The register that a value is, or is a part of. */
function registerUnder(value: Expression): Register | undefined {
  if (value.kind === 'swizzle' || value.kind === 'member') return registerUnder(value.operands[0]);
  return value.kind === 'read' ? value.register : undefined;
}

/** The sums that each register is given anywhere. */
function sumsByRegister(body: Body): Map<Register, Binary[]> {
  const sums = new Map<Register, Binary[]>();
  visitStatements(body, (statement) => {
    if (statement.kind !== 'declare' && statement.kind !== 'assign') return;
    const { register, value } = statement;
    if (!value || !isFloatSum(value)) return;
    if (!sums.has(register)) sums.set(register, []);
    sums.get(register)!.push(value);
  });
  return sums;
}

/** Nodes hold registers, regions and types by identity, and lanes as lists. */
function isSame(first: Expression, second: Expression): boolean {
  if (first.kind !== second.kind || first.operands.length !== second.operands.length) return false;
  const hasSameFields = Object.entries(first).every(([key, field]) => {
    if (key === 'operands' || key === 'type') return true;
    const counterpart: unknown = second[key as keyof Expression];
    return key === 'lanes' ? String(field) === String(counterpart) : field === counterpart;
  });
  return hasSameFields && first.operands.every((each, at) => isSame(each, second.operands[at]!));
}

function pinSums(body: Body): Body {
  return body.map((statement) => mapExpressions(mapBodies(statement, pinSums), pin));
}

function pin(original: Expression): Expression {
  const node = mapOperands(original, pin);
  if (!isFloatSum(node) || !isNumeric(node.type)) return node;
  const type = withWidth(scalarTypes.uint, widthOf(node.type));
  const operands = [build.reinterpret(node, type), build.number(type, LAST_BUT_ONE_NAN)];
  return build.reinterpret({ kind: 'native', type, name: 'min', operands }, node.type);
}
