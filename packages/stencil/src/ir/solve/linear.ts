/** Takes a graph apart into the coefficients of an unknown, and the rest. */
import { constant, convert, operation, select } from '../graph/build.js';
import { isFloat, operand, type Node, type NodeOf } from '../graph/node.js';
import { foldGraph } from '../graph/walk.js';
import type { Vector } from '../space.js';
import { absolute, isAbsent, negative, plus, product, ROUNDOFF } from './terms.js';

export interface LinearForm {
  /** By offset, as text. */
  readonly coefficients: ReadonlyMap<string, Node>;
  readonly rest: Node;
  /** Of the coefficients, in the order in which the graph adds them. */
  readonly sum: Node;
  /** The sizes of the terms that `sum` has just added, if it has. */
  readonly added?: Node;
}

export const offsetIn = (key: string): Vector => key.split(',').map(Number) as unknown as Vector;

/** The graph does something to the unknown that is not linear. */
export class NotLinearError extends Error {
  constructor(readonly node: Node) {
    super('The graph is not linear.');
  }
}

/** Units of roundoff, of the terms' sizes, within which a sum counts as 0. */
const CANCELLED = 6;

/** So that weights such as `1/12` and `4/3`, which cancel on paper, also do here. */
function settledSum({ sum, added }: LinearForm): Node {
  if (!added || isAbsent(sum)) return sum;
  const slack = constant(sum.type, CANCELLED * ROUNDOFF[sum.type as 'f32' | 'f64']);
  const isNoise = operation('less', absolute(sum), product(slack, added));
  return select(isNoise, constant(sum.type, 0), sum);
}

/** A form whose parts are some function of those of one or two others. */
function combined(a: LinearForm, b: LinearForm, join: (a: Node, b: Node) => Node): LinearForm {
  const keys = new Set([...a.coefficients.keys(), ...b.coefficients.keys()]);
  const at = ({ coefficients, sum }: LinearForm, key: string): Node =>
    coefficients.get(key) ?? constant(sum.type, 0);
  const coefficients = [...keys].map((key) => [key, join(at(a, key), at(b, key))] as const);
  return {
    coefficients: new Map(coefficients.filter(([, value]) => !isAbsent(value))),
    rest: join(a.rest, b.rest),
    sum: join(settledSum(a), settledSum(b)),
  };
}

const mapped = (form: LinearForm, change: (part: Node) => Node): LinearForm =>
  combined(form, form, change);

function added(a: LinearForm, b: LinearForm): LinearForm {
  const sizeOf = (form: LinearForm): Node => form.added ?? absolute(form.sum);
  const whole = combined(a, b, plus);
  if (isAbsent(a.sum) || isAbsent(b.sum)) return whole;
  return { ...whole, sum: plus(a.sum, b.sum), added: plus(sizeOf(a), sizeOf(b)) };
}

function negated(form: LinearForm): LinearForm {
  return { ...mapped(form, negative), sum: negative(form.sum), added: form.added };
}

function formOfOperation(node: NodeOf<'operation'>, forms: Operands): LinearForm | undefined {
  const formAt = (index: number): LinearForm =>
    forms[index] ?? {
      coefficients: new Map(),
      rest: operand(node, index),
      sum: constant(node.type, 0),
    };
  const multiplied = (): LinearForm | undefined => {
    if (forms[0] && forms[1]) return undefined;
    const [unknown, factor] = forms[0] ? [0, operand(node, 1)] : [1, operand(node, 0)];
    return mapped(formAt(unknown), (part) => product(factor, part));
  };
  switch (node.operator) {
    case 'add':
      return added(formAt(0), formAt(1));
    case 'subtract':
      return added(formAt(0), negated(formAt(1)));
    case 'negate':
      return negated(formAt(0));
    case 'convert':
      return mapped(formAt(0), (part) => convert(node.type, part));
    case 'multiply':
      return multiplied();
    case 'fma': {
      const first = multiplied();
      return first && added(first, formAt(2));
    }
    case 'divide':
      if (forms[1]) return undefined;
      return mapped(formAt(0), (part) =>
        isAbsent(part) ? part : operation('divide', part, operand(node, 1)),
      );
    case 'select':
      return combined(formAt(1), formAt(2), (a, b) => select(operand(node, 0), a, b));
    default:
      return undefined;
  }
}

/** Undefined for an operand in which the unknown has no part. */
type Operands = readonly (LinearForm | undefined)[];

/**
 * @param offsetOf Where a node reads the unknown, if it does.
 * @returns Undefined if the graph never does.
 * @throws {@link NotLinearError}
 */
export function linearFormOf(
  root: Node,
  offsetOf: (node: Node) => Vector | undefined,
): LinearForm | undefined {
  const form = foldGraph<LinearForm | undefined>([root], (node, forms) => {
    const offset = offsetOf(node);
    if (offset) {
      const [zero, one] = [constant(node.type, 0), constant(node.type, 1)];
      return { coefficients: new Map([[String(offset), one]]), rest: zero, sum: one };
    }
    if (!forms.some(Boolean)) return undefined;
    const result = node.kind === 'operation' && isFloat(node.type) && formOfOperation(node, forms);
    if (!result) throw new NotLinearError(node);
    return result;
  })(root);
  return form && { coefficients: form.coefficients, rest: form.rest, sum: settledSum(form) };
}
