/**
 * Value numbering: what a driver's optimiser may find out about the values of one function. Where
 * that depends on unrolling or inlining, it assumes that the driver does find out.
 */
import { elementOf, isNumeric, type Member, widthOf } from '../../types/types.js';
import type { Expression } from '../ir.js';

/** A vector's lane, or a struct's member. */
export type Part = number | Member;

export interface Value {
  /** Two values with one number may prove equal, or each other's negative. */
  readonly number: number;
  readonly isNegated?: boolean;
  /** It may be worked out before the kernel runs. */
  readonly isKnown: boolean;
  /** Set where it is one constant for certain. */
  readonly constant?: number;
  /** The numbers of a product's operands. */
  readonly factors?: readonly number[];
  /** The parts that are not simply those of `number`. */
  readonly parts?: ReadonlyMap<Part, Value>;
  /** To be called if it is multiplied: it may be a known zero in the first round of a loop. */
  readonly onProduct?: (() => void) | undefined;
}

export const mayBeZero = ({ isKnown, constant }: Value): boolean => isKnown && !constant;

/** What tells two nodes with the same operands apart. */
const DETAILS = ['operator', 'name', 'quantity', 'axis', 'parameter', 'stride', 'region', 'callee'];

export class ValueNumbers {
  private readonly numbers = new Map<unknown, number>();

  /** A value like no other. */
  fresh(isKnown = false): Value {
    return { number: this.numberOf({}), isKnown };
  }

  /** A value that depends on this one in a way that cannot be seen through. */
  disguised({ number }: Value): Value {
    return { number: this.numberOf(`?${number}`), isKnown: false };
  }

  partOf(whole: Value, part: Part): Value {
    const number = this.numberOf(`${whole.number}.${this.numberOf(part)}`);
    return whole.parts?.get(part) ?? { number, isKnown: whole.isKnown, onProduct: whole.onProduct };
  }

  withPart(whole: Value, [part, ...inner]: readonly Part[], value: Value): Value {
    if (part === undefined) return value;
    const changed = this.withPart(this.partOf(whole, part), inner, value);
    return { ...whole, parts: new Map(whole.parts).set(part, changed) };
  }

  /** A vector's lanes, or anything else alone. */
  lanesOf(value: Value, { type }: Expression): Value[] {
    if (type.kind !== 'vector') return [value];
    return Array.from({ length: type.width }, (_, lane) => this.partOf(value, lane));
  }

  /** The value of any node but a `read`, from those of its operands. */
  of(node: Expression, operands: readonly Value[]): Value {
    const lanes = operands.map((operand, index) => this.lanesOf(operand, node.operands[index]!));
    const width = isNumeric(node.type) ? widthOf(node.type) : 1;
    const eachLane = (laneAt: (lane: number) => Value): Value =>
      width === 1
        ? laneAt(0)
        : this.join(Array.from({ length: width }, (_, at) => [at, laneAt(at)]));
    switch (node.kind) {
      case 'constant': {
        const constant = Number(node.value);
        const number = this.numberOf(`=${Math.abs(constant)}`);
        return { number, isNegated: constant < 0, isKnown: true, constant };
      }
      case 'vector':
        return eachLane((lane) => lanes.flat()[lane] ?? operands[0]!);
      case 'swizzle':
        return eachLane((lane) => lanes[0]![node.lanes[lane]!]!);
      case 'struct': {
        const members = node.type.kind === 'record' ? node.type.members : [];
        return this.join(operands.map((operand, index) => [members[index]!, operand]));
      }
      case 'member':
        return this.partOf(operands[0]!, node.member);
      case 'unary':
      case 'binary':
      case 'select':
      case 'convert':
      case 'native':
        return eachLane((at) =>
          this.ofLane(
            node,
            lanes.map((all) => all[at] ?? all[0]!),
          ),
        );
      default:
        return this.ofLane(node, operands);
    }
  }

  private ofLane(node: Expression, operands: readonly Value[]): Value {
    const same = this.passedThrough(node, operands);
    if (same) return same;
    const isProduct = node.kind === 'binary' && node.operator === '*';
    const isCommutative = isProduct || (node.kind === 'binary' && node.operator === '+');
    const inputs = operands.map(({ number, isNegated }) => `${isNegated ? '-' : ''}${number}`);
    const details = DETAILS.flatMap((key) =>
      key in node ? [this.numberOf(node[key as keyof Expression])] : [],
    );
    const key = `${node.kind} ${details.join()} ${(isCommutative ? inputs.sort() : inputs).join()}`;
    const factors = isProduct ? operands.map(({ number }) => number) : undefined;
    return { number: this.numberOf(key), isKnown: isKnown(node, operands), factors };
  }

  /** The operand that a node comes down to, if it may. */
  private passedThrough(
    node: Expression,
    [first, second, third]: readonly Value[],
  ): Value | undefined {
    if (!first) return undefined;
    if (node.kind === 'reinterpret') return first.parts ? undefined : first;
    if (node.kind === 'convert') return isFloat(node) ? undefined : first;
    if (node.kind === 'unary') return node.operator === '-' ? negated(first) : undefined;
    if (node.kind === 'select') return second!.number === third!.number ? second : undefined;
    if (node.kind === 'offset') return mayBeZero(second!) ? first : undefined;
    if (node.kind !== 'binary') return undefined;
    // An index such as i + k, once the loop over k is unrolled.
    const isNought = (value: Value): boolean =>
      isFloat(node) ? value.constant === 0 : mayBeZero(value);
    const isUnit = ({ constant = 0 }: Value): boolean => Math.abs(constant) === 1;
    const scaled = (value: Value, unit: Value): Value => (unit.isNegated ? negated(value) : value);
    const { operator } = node;
    if (first.isKnown && second!.isKnown) return undefined;
    if ((operator === '+' || operator === '-') && isNought(second!)) return first;
    if (operator === '+' && isNought(first)) return second;
    if (operator === '-' && isNought(first)) return negated(second!);
    if ((operator === '*' || operator === '/') && isUnit(second!)) return scaled(first, second!);
    if (operator === '*' && isUnit(first)) return scaled(second!, first);
    return operator === '*' && !isFloat(node) ? [first, second!].find(mayBeZero) : undefined;
  }

  private join(parts: readonly (readonly [Part, Value])[]): Value {
    const number = this.numberOf(`(${parts.map(([, part]) => part.number).join()})`);
    return { number, isKnown: parts.every(([, part]) => part.isKnown), parts: new Map(parts) };
  }

  private numberOf(key: unknown): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.numbers.size);
    return this.numbers.get(key)!;
  }
}

export function isFloat({ type }: Pick<Expression, 'type'>): boolean {
  return isNumeric(type) && elementOf(type).category === 'float';
}

function negated(value: Value): Value {
  const constant = value.constant === undefined ? undefined : -value.constant;
  return { ...value, isNegated: !value.isNegated, constant };
}

function isKnown(node: Expression, operands: readonly Value[]): boolean {
  if (node.kind === 'address') return node.region.contents !== undefined;
  // A driver turns a product with a truth value, or with a choice of constants, into a choice.
  if (node.kind === 'select') return operands[1]!.isKnown && operands[2]!.isKnown;
  if (node.kind === 'convert' && isTruth(node.operands[0])) return true;
  return operands.length > 0 && operands.every((operand) => operand.isKnown);
}

function isTruth({ type }: Expression): boolean {
  return type.kind === 'scalar' && type.category === 'bool';
}
