/**
 * A CPU driver's vector form of a built-in may differ from its scalar form in the last bit. So there,
 * every kernel of a stencil takes the vector form: a scalar is computed as one lane of a vector.
 */
import { nodesOf } from '../ir/graph/walk.js';
import { bytesOf, outsideValuesOf, stageUpdatesIn, type Model } from '../ir/model.js';
import { range } from '../ir/space.js';
import { indent } from './expression.js';

/** A condition for the preprocessor. */
export const IS_CPU = ['x86_64', 'i386', 'aarch64', 'arm', 'powerpc64']
  .map((processor) => `defined(__${processor}__)`)
  .join(' || ');

const VECTOR_BYTES = 32;

/** Cells in a CPU's vector. */
export const lanesOf = (model: Model): number => VECTOR_BYTES / bytesOf(model.real);

/** A driver's method for one lane of these can depend on how large the others are, so we avoid it. */
export const WAVES: readonly string[] = ['sin', 'cos'];

export const VECTOR_BUILT_INS: readonly string[] = [
  ...'native_exp2 exp exp2 exp10 expm1 log log2 log10 log1p pow powr'.split(' '),
  ...'rsqrt cbrt hypot sinh cosh tanh atan atan2 erf'.split(' '),
  ...WAVES,
];

/** Within 2.2 units in the last place, and exact at whole numbers. PoCL's is a call of `exp2`. */
function printPowerOfTwo(lanes: number): string[] {
  const vector = `float${lanes}`;
  const coefficients = [0.008990997, 0.055818673, 0.24015927, 0.6931517, '1.0'];
  return [
    'a0 = a0 < -127.0f ? -127.0f : a0;',
    'a0 = a0 > 128.0f ? 128.0f : a0;',
    "// Adding 1.5 * 2^23 + 127 rounds to a whole number, and leaves that power's exponent in the lowest bits.",
    `${vector} exponent = (a0 - 0.5f) + 12583039.0f;`,
    `${vector} fraction = a0 - (exponent - 12583039.0f), power = 0.0018793176f;`,
    ...coefficients.map((term) => `power = fma(power, fraction, (${vector})(${term}f));`),
    `return power * as_${vector}(as_uint${lanes}(exponent) << 23);`,
  ];
}

/** Up to here, three floats hold π well enough. */
const LARGEST_ANGLE = '32768.0f';

/** Within 2.1 units in the last place. Larger angles are left to the driver, one by one. */
function printWave(name: string, lanes: number): string[] {
  const vector = `float${lanes}`;
  const phase = name === 'cos' ? '0.5f' : '0.0f';
  const partsOfPi = [-3.1415927, 8.742278e-8, 3.430249e-15];
  const coefficients = [-0.00019806842, 0.00833303, -0.16666658];
  const sign = name === 'sin' ? ` ^ (as_uint${lanes}(a0) & 0x80000000u)` : '';
  return [
    `${vector} angle = fabs(a0);`,
    '// Adding 1.5 * 2^23 rounds to a whole number, whose lowest bit gives the sign.',
    `${vector} rounded = fma(angle, (${vector})(M_1_PI_F), (${vector})(${phase})) + 12582912.0f;`,
    `${vector} half_turns = (rounded - 12582912.0f) - ${phase}, rest = angle;`,
    ...partsOfPi.map((part) => `rest = fma(half_turns, (${vector})(${part}f), rest);`),
    `${vector} square = rest * rest, wave = 2.5994661e-6f;`,
    ...coefficients.map((term) => `wave = fma(wave, square, (${vector})(${term}f));`),
    'wave = fma(wave * square, rest, rest);',
    'wave = wave > 1.0f ? 1.0f : wave;',
    'wave = wave < -1.0f ? -1.0f : wave;',
    `wave = as_${vector}(as_uint${lanes}(wave) ^ (as_uint${lanes}(rounded) << 31)${sign});`,
    `if (__builtin_expect(all(angle < ${LARGEST_ANGLE}), 1)) return wave;`,
    `return angle < ${LARGEST_ANGLE} ? wave : ${printByLane(name, vector, lanes)};`,
  ];
}

function printByLane(name: string, vector: string, lanes: number): string {
  const calls = range(lanes).map((lane) => `${name}(a0.s${lane})`);
  return `(${vector})(${calls.join(', ')})`;
}

function printForms(name: string, arity: number, scalar: string, lanes: number): string[] {
  const vector = `${scalar}${lanes}`;
  const listed = (prefix: string): string =>
    range(arity)
      .map((index) => `${prefix}a${index}`)
      .join(', ');
  const define = (type: string, body: readonly string[]): string[] => [
    `__attribute__((overloadable)) ${type} vector_${name}(${listed(`${type} `)}) {`,
    ...indent(body),
    '}',
  ];
  const both = (ofVectors: readonly string[], ofScalars: string): string[] => [
    ...define(vector, ofVectors),
    ...define(scalar, [`return ${ofScalars};`]),
  ];
  const direct = `${name}(${listed('')})`;
  const oneLane = `vector_${name}(${listed(`(${vector})`)}).s0`;
  if (name === 'native_exp2') return both(printPowerOfTwo(lanes), oneLane);
  if (!WAVES.includes(name)) return both([`return ${direct};`], oneLane);
  if (scalar === 'double') return both([`return ${printByLane(name, vector, lanes)};`], direct);
  return both(printWave(name, lanes), `fabs(a0) < ${LARGEST_ANGLE} ? ${oneLane} : ${direct}`);
}

/** The number of arguments of each of `VECTOR_BUILT_INS` that a step calls. */
function calledBy(model: Model): Map<string, number> {
  const outside = model.fields.flatMap(outsideValuesOf);
  const values = stageUpdatesIn(model.run).map(({ value }) => value);
  const calls = nodesOf('call', [...values, ...outside]);
  return new Map(
    calls
      .filter(({ name }) => VECTOR_BUILT_INS.includes(name))
      .map(({ name, operands }) => [name, operands.length]),
  );
}

/** Clang warns of passing vectors wider than the processor has, which is harmless within a program. */
export const ALLOW_WIDE_VECTORS = '#pragma clang diagnostic ignored "-Wpsabi"';

export function printCpuFunctions(model: Model, usesDoubles: boolean): string[] {
  const definitions = [...calledBy(model)].flatMap(([name, arity]) => {
    const scalars = usesDoubles && name !== 'native_exp2' ? ['float', 'double'] : ['float'];
    return [
      ...scalars.flatMap((scalar) => printForms(name, arity, scalar, lanesOf(model))),
      `#undef ${name}`,
      `#define ${name} vector_${name}`,
    ];
  });
  if (definitions.length === 0) return [];
  return [
    `#if ${IS_CPU}`,
    '// On a CPU, scalars and vectors take one form of these functions, so as to have the same bits.',
    ALLOW_WIDE_VECTORS,
    ...definitions,
    '#endif',
  ];
}
