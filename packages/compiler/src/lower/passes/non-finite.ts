/**
 * Keeps NaN and infinity. WGSL lets drivers assume that there are none, and so turn `a - a` and
 * `a * 0` into 0, or `a < b ? a : b` into a minimum. The hardware itself follows IEEE 754, so it is
 * enough to hide one operand from the optimiser wherever it could fold: for one instruction, or for
 * none if that operand is a constant. Other arithmetic stays as it is.
 */
import { isComparison } from '../../lex/operators.js';
import { scalarTypes, widthOf, withWidth } from '../../types/types.js';
import { isFloat, mayBeZero, type Value, ValueNumbers } from '../analysis/value-numbers.js';
import * as build from '../build.js';
import type { Body, Expression, Loop, Register, Statement, Store } from '../ir.js';
import { assignedRegisters, bodiesOf, mapBodies, mapExpressions } from '../walk.js';

export function keepNonFinite(body: Body, parameters: readonly Register[]): Body {
  return new Guard(parameters).body(body);
}

/** From 1 to 3, which the driver does not know. */
const DIMENSIONS: Expression = {
  kind: 'workItem',
  type: scalarTypes.uint,
  quantity: 'dimensions',
  axis: 0,
  operands: [],
};

/** The same bits, which the driver cannot know. */
export function hide(node: Expression, salt = 0): Expression {
  const words = withWidth(scalarTypes.uint, widthOf(node.type));
  const zero = build.vector(words, [build.binary('>>', DIMENSIONS, build.uint(2 + (salt % 30)))]);
  return build.reinterpret(build.binary('^', build.reinterpret(node, words), zero), node.type);
}

/** A GPU's comparison takes a further condition at no cost, and is then no part of a minimum. */
function hideTruth(node: Expression): Expression {
  return build.binary('&', node, build.binary('!=', DIMENSIONS, build.uint(0)));
}

interface Numbered {
  readonly node: Expression;
  readonly value: Value;
  readonly isHidden?: boolean;
}

/** Whether scalars are compared of which neither is hidden. */
function isOpenComparison(operator: string, operands: readonly Numbered[]): boolean {
  const isOpen = ({ node, isHidden }: Numbered): boolean =>
    node.type === scalarTypes.float && !isHidden;
  return isComparison(operator) && operands.every(isOpen);
}

/** Walks a function in order, with the value that each register has at that point. */
class Guard {
  private readonly numbers = new ValueNumbers();
  private readonly registers = new Map<Register, Value>();
  /** What was last stored, by the number of its address. */
  private readonly memory = new Map<number, Value>();

  /** An integer or a table may be known once the function is inlined. The caller sees to floats. */
  constructor(parameters: readonly Register[]) {
    for (const parameter of parameters) {
      const { type } = parameter;
      const isTable = type.kind === 'pointer' && type.space === 'constant';
      const isKnown = isTable || (type.kind === 'scalar' && !isFloat(parameter));
      this.registers.set(parameter, this.numbers.fresh(isKnown));
    }
  }

  body(statements: Body): Body {
    return statements.flatMap((statement) => this.statement(statement));
  }

  private statement(statement: Statement): Body {
    switch (statement.kind) {
      case 'declare':
      case 'assign': {
        if (!statement.value) return [statement];
        const { register } = statement;
        const { node, value } = this.expression(statement.value);
        const { members = [], lane } = statement.kind === 'assign' ? statement : {};
        const path = lane === undefined ? members : [...members, lane];
        this.registers.set(register, this.numbers.withPart(this.valueOf(register), path, value));
        return [{ ...statement, value: node }];
      }
      case 'store':
        return [this.store(statement)];
      case 'return':
        return [mapExpressions(statement, (value) => this.escaping(this.expression(value)).node)];
      case 'block':
        return [{ ...statement, body: this.body(statement.body) }];
      case 'loop':
        return this.loop(statement);
      default:
        return [this.branches(mapExpressions(statement, (value) => this.expression(value).node))];
    }
  }

  private store(statement: Store): Store {
    const pointer = this.expression(statement.pointer);
    const { type } = pointer.node;
    const stored = this.expression(statement.value);
    const isPrivate = type.kind === 'pointer' && type.space === 'private';
    const { node, value } = isPrivate ? this.escaping(stored) : stored;
    if (statement.lane === undefined) this.memory.set(pointer.value.number, value);
    return { ...statement, pointer: pointer.node, value: node };
  }

  /** Each branch starts from the same values. A register is known afterwards if it is after each. */
  private branches(statement: Statement): Statement {
    const assigned = [...assignedRegisters(bodiesOf(statement).flat())];
    const before = assigned.map((register) => this.valueOf(register));
    const outcomes = statement.kind === 'switch' ? [before] : [];
    const guarded = mapBodies(statement, (body) => {
      assigned.forEach((register, index) => this.registers.set(register, before[index]!));
      const result = this.body(body);
      outcomes.push(assigned.map((register) => this.valueOf(register)));
      return result;
    });
    assigned.forEach((register, index) => {
      const isKnown = outcomes.every((values) => values[index]!.isKnown);
      this.registers.set(register, this.numbers.fresh(isKnown));
    });
    return guarded;
  }

  /** A counter stays known, as the loop may be unrolled. A zero is hidden before it, if need be. */
  private loop(loop: Loop): Body {
    const assigned = assignedRegisters([loop]);
    const hidden = new Set<Register>();
    for (const register of assigned) {
      const start = { node: build.read(register), value: this.valueOf(register) };
      const onProduct = this.hasZero(start) ? () => void hidden.add(register) : undefined;
      const isCounter = start.value.isKnown && !isFloat(register);
      this.registers.set(register, { ...this.numbers.fresh(isCounter), onProduct });
    }
    const bodies = mapBodies(loop, (body) => this.body(body));
    const guarded = mapExpressions(bodies, (until) => this.expression(until).node);
    for (const register of assigned) this.registers.set(register, this.numbers.fresh());
    const hiding = [...hidden].map((register) =>
      build.assign(register, hide(build.read(register))),
    );
    return [...hiding, guarded];
  }

  private valueOf(register: Register): Value {
    let value = this.registers.get(register);
    if (!value) this.registers.set(register, (value = this.numbers.fresh()));
    return value;
  }

  private expression(original: Expression): Numbered {
    if (original.kind === 'read') return { node: original, value: this.valueOf(original.register) };
    const operands = this.guarded(
      original,
      original.operands.map((each) => this.expression(each)),
    );
    const node = { ...original, operands: operands.map((each) => each.node) } as Expression;
    if (node.kind === 'binary' && isOpenComparison(node.operator, operands)) {
      return { node: hideTruth(node), value: this.numbers.fresh() };
    }
    const stored = node.kind === 'load' ? this.memory.get(operands[0]!.value.number) : undefined;
    return {
      node,
      value:
        stored ??
        this.numbers.of(
          node,
          operands.map((each) => each.value),
        ),
    };
  }

  /** A node's operands, with those hidden that would let it fold. */
  private guarded(node: Expression, operands: readonly Numbered[]): readonly Numbered[] {
    if (node.kind === 'struct') return operands.map((operand) => this.escaping(operand));
    if (node.kind === 'call') {
      return operands.map((operand, index) =>
        operands
          .slice(0, index)
          .some((earlier) => isFloat(operand.node) && this.mayMatch(earlier, operand))
          ? this.hidden(operand, index)
          : this.escaping(operand),
      );
    }
    const [left, right, ...rest] = operands;
    if (!left || !right || !isFloat(left.node)) return operands;
    if (node.kind === 'native' && node.name === 'fma') {
      const factors = this.factors(left, right);
      const cancels = factors.some((factor) => this.mayMatch(factor, rest[0]!));
      const isByUnit = factors.some(({ value }) => value.constant === -1 || value.constant === 1);
      return [...factors, cancels && isByUnit ? this.hidden(rest[0]!) : rest[0]!];
    }
    if (node.kind !== 'binary' || (left.value.isKnown && right.value.isKnown)) return operands;
    if (node.operator === '*') return this.factors(left, right);
    if (isComparison(node.operator)) {
      if (left.value.isKnown) return [this.hidden(left), right];
      const mayFold =
        right.value.isKnown || left.node.type.kind === 'vector' || this.mayMatch(left, right);
      return mayFold ? [left, this.hidden(right)] : operands;
    }
    if (node.operator === '/' && this.hasZero(left)) return [this.hidden(left), right];
    return this.mayCancel(node.operator, left, right) ? [left, this.hidden(right)] : operands;
  }

  private factors(left: Numbered, right: Numbered): Numbered[] {
    for (const { node, value } of [left, right]) {
      for (const lane of this.numbers.lanesOf(value, node)) lane.onProduct?.();
    }
    return left.value.isKnown && right.value.isKnown
      ? [left, right]
      : [left, right].map((factor) => this.escaping(factor));
  }

  private mayCancel(operator: string, left: Numbered, right: Numbered): boolean {
    const others = this.numbers.lanesOf(right.value, right.node);
    return this.numbers.lanesOf(left.value, left.node).some((lane, index) => {
      const { number, isNegated } = others[index]!;
      if (operator === '/') return lane.number === number || lane.factors?.includes(number);
      return lane.number === number && (!lane.isNegated === !isNegated) === (operator === '-');
    });
  }

  private mayMatch(first: Numbered, second: Numbered): boolean {
    return first.value.number === second.value.number && !first.value.isKnown;
  }

  private hasZero({ node, value }: Numbered): boolean {
    return isFloat(node) && this.numbers.lanesOf(value, node).some(mayBeZero);
  }

  /** A value that goes where it may be multiplied. */
  private escaping(operand: Numbered): Numbered {
    return this.hasZero(operand) ? this.hidden(operand) : operand;
  }

  /** Hiding one value twice gives the same again, so `salt` keeps a call's arguments apart. */
  private hidden({ node, value }: Numbered, salt = 0): Numbered {
    return { node: hide(node, salt), value: this.numbers.disguised(value), isHidden: true };
  }
}
