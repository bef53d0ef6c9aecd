import type { Random } from './random.js';
import {
  nameOf,
  randomLiteral,
  randomType,
  scalarOf,
  uint,
  unsignedOf,
  type IntegerType,
} from './types.js';

/** Something that holds a value: a variable, a member, or the elements of an array or pointer. */
export interface Place {
  readonly text: string;
  readonly type: IntegerType;
  readonly space: 'private' | 'global' | 'local' | 'constant';
  /** With a power of two, `text` is indexed below it. */
  readonly length?: number;
  readonly isReadOnly?: boolean;
}

const twoOperandBuiltins = [
  'min',
  'max',
  'rotate',
  'add_sat',
  'sub_sat',
  'mul_hi',
  'hadd',
  'rhadd',
];
const comparisons = ['<', '<=', '>', '>=', '==', '!='];

/**
 * Expressions with no side effects and no undefined behaviour: what could overflow is computed
 * unsigned, no divisor is 0 or -1, and every index is masked. OpenCL defines all shift counts.
 */
export class Expressions {
  constructor(
    private readonly random: Random,
    readonly places: readonly Place[],
  ) {}

  /** An expression of exactly this type. */
  of(type: IntegerType, depth = 2): string {
    if (depth <= 0) return this.#leaf(type);
    const forms = [this.#wrapping, this.#wrapping, this.#bitwise, this.#division, this.#builtin];
    forms.push(this.#comparison, this.#choice, this.#conversion, this.#reshaped);
    return this.random.pick(forms).call(this, type, depth - 1);
  }

  anyScalar(depth = 2): string {
    return this.of(randomType(this.random, 1), depth);
  }

  /** One element of a place. */
  access({ text, length }: Place): string {
    if (!length) return text;
    const index = this.indexBelow(length);
    return this.random.chance(0.8) ? `${text}[${index}]` : `(*(${text} + ${index}))`;
  }

  indexBelow(length: number): string {
    if (this.random.chance(0.5)) return String(this.random.below(length));
    const plain = new Expressions(
      this.random,
      this.places.filter((place) => !place.length),
    );
    return `(${plain.of(uint, 0)} & ${length - 1})`;
  }

  /** Lanes of a vector. Distinct ones can be assigned to. */
  swizzle(from: IntegerType, count: number, distinct = false): string {
    const lanes: number[] = [];
    while (lanes.length < count) {
      const lane = this.random.below(from.lanes);
      if (!distinct || !lanes.includes(lane)) lanes.push(lane);
    }
    return `.s${lanes.map((lane) => lane.toString(16)).join('')}`;
  }

  #leaf(type: IntegerType): string {
    if (this.places.length === 0 || this.random.chance(0.12)) {
      return randomLiteral(this.random, type);
    }
    const place = this.random.pick(this.places);
    const value = this.access(place);
    if (place.type.lanes === 1) return `((${nameOf(type)})((${nameOf(scalarOf(type))})${value}))`;
    const lanes = place.type.lanes === type.lanes ? '' : this.swizzle(place.type, type.lanes);
    return `convert_${nameOf(type)}(${value}${lanes})`;
  }

  #wrapping(type: IntegerType, depth: number): string {
    const operator = this.random.pick(['+', '-', '*', '<<']);
    const [left, right] = [this.of(type, depth), this.of(type, depth)];
    if (type.lanes > 1) {
      const bits = `as_${nameOf(unsignedOf(type))}`;
      return `as_${nameOf(type)}(${bits}(${left}) ${operator} ${bits}(${right}))`;
    }
    const promotionIsSafe = type.bits < 32 && (operator === '+' || operator === '-');
    const widen = promotionIsSafe ? '' : type.bits === 64 ? '(ulong)' : '(uint)';
    return `((${nameOf(type)})(${widen}${left} ${operator} ${right}))`;
  }

  #bitwise(type: IntegerType, depth: number): string {
    const operator = this.random.pick(['&', '|', '^', '^', '>>']);
    const left = this.random.pick(['', '', '~']) + this.#operand(type, depth);
    return this.#as(type, `${left} ${operator} ${this.#operand(type, depth)}`);
  }

  #division(type: IntegerType, depth: number): string {
    const constant = (value: number): string => `(${nameOf(scalarOf(type))})${value}`;
    const divisor = `((${this.of(type, depth)} | ${constant(2)}) & ${constant(-2)})`;
    return this.#as(type, `${this.of(type, depth)} ${this.random.pick(['/', '%'])} ${divisor}`);
  }

  #builtin(type: IntegerType, depth: number): string {
    const first = this.of(type, depth);
    if (this.random.chance(0.2)) return `${this.random.pick(['clz', 'popcount'])}(${first})`;
    return `${this.random.pick(twoOperandBuiltins)}(${first}, ${this.of(type, depth)})`;
  }

  #comparison(type: IntegerType, depth: number): string {
    const operator = this.random.pick([...comparisons, '&&', '||']);
    const test = `${this.#operand(type, depth)} ${operator} ${this.#operand(type, depth)}`;
    const result = this.random.chance(0.2) ? `!(${test})` : test;
    return type.lanes > 1 ? `as_${nameOf(type)}(${result})` : this.#as(type, result);
  }

  #choice(type: IntegerType, depth: number): string {
    const isLaneWise = type.lanes > 1 && this.random.chance(0.5);
    const condition = isLaneWise ? this.of({ ...type, isSigned: true }, 0) : this.anyScalar(depth);
    const arms = `${this.#operand(type, depth)} : ${this.#operand(type, depth)}`;
    return this.#as(type, `${condition} ? ${arms}`);
  }

  #conversion(type: IntegerType, depth: number): string {
    const value = this.of(randomType(this.random, type.lanes), depth);
    return `convert_${nameOf(type)}${this.random.pick(['', '_sat'])}(${value})`;
  }

  /** The same bits in lanes of another width, or a vector made of parts. */
  #reshaped(type: IntegerType, depth: number): string {
    const other = randomType(this.random);
    const lanes = (type.bits * type.lanes) / other.bits;
    if (type.lanes !== 3 && [1, 2, 4, 8, 16].includes(lanes) && this.random.chance(0.5)) {
      return `as_${nameOf(type)}(${this.of({ ...other, lanes }, depth)})`;
    }
    if (type.lanes === 1) {
      const vector = { ...type, lanes: 4 };
      return `(${this.of(vector, depth)})${this.swizzle(vector, 1)}`;
    }
    const widths = [Math.ceil(type.lanes / 2), Math.floor(type.lanes / 2)];
    const parts = widths.map((width) => this.of({ ...type, lanes: width }, depth));
    return `((${nameOf(type)})(${parts.join(', ')}))`;
  }

  /** Scalars mix freely, which exercises the usual arithmetic conversions. */
  #operand(type: IntegerType, depth: number): string {
    return type.lanes > 1 ? this.of(type, depth) : this.anyScalar(depth);
  }

  #as(type: IntegerType, expression: string): string {
    return type.lanes > 1 ? `(${expression})` : `((${nameOf(type)})(${expression}))`;
  }
}
