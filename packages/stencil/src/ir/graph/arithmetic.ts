/** The graph's operators and built-ins on the host, for constant folding, `until` and scalars. */
import { isFloat, type Operator, type Value, type ValueType } from './node.js';

const INTEGERS = {
  bool: { bits: 1, signed: false },
  i32: { bits: 32, signed: true },
  u32: { bits: 32, signed: false },
  i64: { bits: 64, signed: true },
  u64: { bits: 64, signed: false },
} as const;

/** Rounds or wraps a value to its type. */
export function fit(type: ValueType, value: Value): Value {
  if (isFloat(type)) return type === 'f32' ? Math.fround(Number(value)) : Number(value);
  if (type === 'i32' && typeof value === 'number') return value | 0;
  const { bits, signed } = INTEGERS[type];
  const wrapped = (signed ? BigInt.asIntN : BigInt.asUintN)(bits, BigInt(value));
  return bits === 64 ? wrapped : Number(wrapped);
}

function convert(from: ValueType, to: ValueType, value: Value): Value {
  if (to === 'bool') return Number(Number(value) !== 0);
  if (isFloat(to) || !isFloat(from)) return fit(to, value);
  if (Number.isNaN(value)) return fit(to, 0);
  const { bits, signed } = INTEGERS[to];
  const highest = (1n << BigInt(signed ? bits - 1 : bits)) - 1n;
  const lowest = signed ? -highest - 1n : 0n;
  return fit(to, value >= highest ? highest : value <= lowest ? lowest : Math.trunc(Number(value)));
}

const VIEWS = {
  bool: Uint8Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

function bitcast(from: ValueType, to: ValueType, value: Value): Value {
  const bytes = new ArrayBuffer(8);
  // Which NaN a sum gives depends on the processor.
  new VIEWS[from](bytes)[0] = Number.isNaN(value) ? NaN : value;
  return new VIEWS[to](bytes)[0] ?? 0;
}

type Arithmetic<T> = Partial<Record<Operator, (a: T, b: T, c: T) => T>>;

const FLOAT: Arithmetic<number> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  negate: (a) => -a,
  fma: (a, b, c) => a * b + c,
};

const INTEGER: Arithmetic<bigint> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => (b === 0n ? a : a / b),
  remainder: (a, b) => (b === 0n ? 0n : a % b),
  negate: (a) => -a,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => ~a,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
};

/** `from` is the type of the first operand. */
export function applyOperator(
  operator: Operator,
  from: ValueType,
  type: ValueType,
  [a = 0, b = 0, c = 0]: readonly Value[],
): Value {
  switch (operator) {
    case 'less':
      return Number(a < b);
    case 'lessEqual':
      return Number(a <= b);
    case 'equal':
      return Number(a === b);
    case 'notEqual':
      return Number(a !== b);
    case 'select':
      return a ? b : c;
    case 'convert':
      return convert(from, type, a);
    case 'bitcast':
      return bitcast(from, type, a);
  }
  const isShift = operator === 'shiftLeft' || operator === 'shiftRight';
  const result = isFloat(type)
    ? FLOAT[operator]?.(Number(a), Number(b), Number(c))
    : INTEGER[operator]?.(
        BigInt(a),
        isShift ? BigInt(b) & BigInt(INTEGERS[type].bits - 1) : BigInt(b),
        0n,
      );
  if (result === undefined) throw new TypeError(`There is no ${operator} on ${type}.`);
  return fit(type, result);
}

const fmin = (a: number, b: number): number => (b < a || Number.isNaN(a) ? b : a);
const fmax = (a: number, b: number): number => (b > a || Number.isNaN(a) ? b : a);
const isNegative = (a: number): boolean => a < 0 || Object.is(a, -0);
const copysign = (a: number, b: number): number => (isNegative(a) === isNegative(b) ? a : -a);
const round = (a: number): number => copysign(Math.round(Math.abs(a)), a);
const power = (a: number, b: number): number => (a === 1 ? 1 : a ** b);

export const BUILT_INS = new Map<string, (a: number, b: number, c: number) => number>([
  ...(
    'abs acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh exp expm1 floor log log10 ' +
    'log1p log2 sin sinh sqrt tan tanh trunc'
  )
    .split(' ')
    .map((name) => [name, Math[name as 'atan2']] as const),
  ['clamp', (a, low, high) => fmin(fmax(a, low), high)],
  ['copysign', copysign],
  ['cospi', (a) => Math.cos(Math.PI * a)],
  ['degrees', (a) => (a * 180) / Math.PI],
  ['exp10', (a) => 10 ** a],
  ['exp2', (a) => 2 ** a],
  ['fabs', Math.abs],
  ['fdim', (a, b) => Math.max(a - b, 0)],
  ['fmax', fmax],
  ['fmin', fmin],
  ['fmod', (a, b) => a % b],
  ['hypot', (a, b) => Math.hypot(a, b)],
  ['ldexp', (a, b) => a * 2 ** b],
  ['max', fmax],
  ['min', fmin],
  ['native_exp2', (a) => 2 ** a],
  ['pow', power],
  ['pown', power],
  ['powr', power],
  ['radians', (a) => (a * Math.PI) / 180],
  ['rint', (a) => (Math.abs(a % 1) === 0.5 ? 2 * round(a / 2) : round(a))],
  ['round', round],
  ['rsqrt', (a) => 1 / Math.sqrt(a)],
  ['sign', (a) => (Number.isNaN(a) ? 0 : Math.sign(a))],
  ['sinpi', (a) => Math.sin(Math.PI * a)],
]);

export function isOnHost(name: string, operandTypes: readonly ValueType[]): boolean {
  const isWide = operandTypes.some((type) => type === 'i64' || type === 'u64');
  return name === 'mul_hi' || (BUILT_INS.has(name) && !isWide);
}

/** Undefined where only a device has the built-in. */
export function applyBuiltIn(
  name: string,
  type: ValueType,
  values: readonly Value[],
): Value | undefined {
  if (name === 'mul_hi') {
    return fit(type, (BigInt(values[0] ?? 0) * BigInt(values[1] ?? 0)) >> BigInt(type.slice(1)));
  }
  const builtIn = BUILT_INS.get(name);
  if (!builtIn || values.some((value) => typeof value === 'bigint')) return undefined;
  const [a = 0, b = 0, c = 0] = values.map(Number);
  return fit(type, builtIn(a, b, c));
}
