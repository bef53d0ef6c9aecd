/** The kernel that follows a step's monitors, and leaves the next step's scalars with the uniforms. */
import { C_TYPES } from '../../ir/graph/literals.js';
import { operand, type Node, type NodeOf } from '../../ir/graph/node.js';
import { inOrder, nodesOf } from '../../ir/graph/walk.js';
import type { Model, Monitor } from '../../ir/model.js';
import { haltOf, nextScalarsOf } from '../../plan/steering.js';
import { indent, isComputation, printComputation } from '../expression.js';
import { wordsOf } from '../uniforms.js';
import { DOUBLES } from './doubles.js';
import { printTallies, TALLIES } from './tallies.js';

/** By operator or built-in, where an operand is a double. */
const ON_DOUBLES: Readonly<Record<string, (a: string, b: string, c: string) => string>> = {
  add: (a, b) => `double_add(${a}, ${b})`,
  subtract: (a, b) => `double_add(${a}, ${b} ^ SIGN)`,
  multiply: (a, b) => `double_multiply(${a}, ${b})`,
  divide: (a, b) => `double_divide(${a}, ${b})`,
  fma: (a, b, c) => `double_add(double_multiply(${a}, ${b}), ${c})`,
  negate: (a) => `${a} ^ SIGN`,
  less: (a, b) => `double_less(${a}, ${b})`,
  lessEqual: (a, b) => `double_less(${a}, ${b}) || double_equal(${a}, ${b})`,
  equal: (a, b) => `double_equal(${a}, ${b})`,
  notEqual: (a, b) => `!double_equal(${a}, ${b})`,
  convert: (a) => `!is_zero(${a})`,
  sqrt: (a) => `double_sqrt(${a})`,
  fabs: (a) => `${a} & ~SIGN`,
  copysign: (a, b) => `(${a} & ~SIGN) | (is_nan(${b}) ? 0UL : ${b} & SIGN)`,
  fmin: (a, b) => `double_min(${a}, ${b})`,
  fmax: (a, b) => `double_max(${a}, ${b})`,
  min: (a, b) => `double_min(${a}, ${b})`,
  max: (a, b) => `double_max(${a}, ${b})`,
  clamp: (a, b, c) => `double_min(double_max(${a}, ${b}), ${c})`,
};

function printDouble(value: number): string {
  return `0x${new BigUint64Array(Float64Array.of(value).buffer)[0]!.toString(16)}UL`;
}

function printUniform(model: Model, { index, type }: NodeOf<'uniform'>): string {
  const { typed, precise } = wordsOf(model, index);
  return type === 'f64'
    ? `wide_at(uniforms + ${precise})`
    : `as_${C_TYPES[type]}(uniforms[${typed}])`;
}

function printNode(model: Model, node: Node, operands: readonly string[]): string {
  const [a = '', b = '', c = ''] = operands;
  if (node.kind === 'uniform') return printUniform(model, node);
  if (node.kind === 'constant' && node.type === 'f64') return printDouble(Number(node.value));
  if (node.kind === 'operation' || node.kind === 'call') {
    const name = node.kind === 'call' ? node.name : node.operator;
    if (operand(node, 0).type === 'f64') return ON_DOUBLES[name]!(a, b, c);
    if (name === 'convert' && node.type === 'f64') return `double_of_long((long)${a})`;
  }
  return isComputation(node) ? printComputation(node, operands, () => '') : 'step_done';
}

export function generateSteering(
  model: Model,
  monitors: readonly Monitor[],
  isLook: boolean,
): { name: string; source: string } {
  const [scalars, halt] = [nextScalarsOf(model), haltOf(model, isLook)];
  const wanted = new Set(nodesOf('monitor', [...scalars, halt]).map(({ name }) => name));
  const { search, gather, values } = printTallies(monitors, wanted);

  const body = [...gather];
  const compute = (roots: readonly Node[], prefix: string): string[] => {
    const names = new Map<Node, string>();
    for (const node of inOrder(roots)) {
      const operands = node.operands.map((each) => names.get(each)!);
      const value =
        node.kind === 'monitor' ? values.get(node.name)! : printNode(model, node, operands);
      names.set(node, `${prefix}${names.size}`);
      const type = node.type === 'f64' ? 'ulong' : C_TYPES[node.type];
      body.push(`${type} ${names.get(node)} = ${value};`);
    }
    return roots.map((root) => names.get(root)!);
  };
  const store = (word: number, value: string): number =>
    body.push(
      `uniforms[${word}] = (uint)${value};`,
      `uniforms[${word + 1}] = (uint)(${value} >> 32);`,
    );
  for (const [index, value] of compute(scalars, 'next').entries()) {
    const { typed, precise } = wordsOf(model, index);
    store(precise, value);
    if (model.uniforms[index]!.type === 'f64') store(typed, value);
    else body.push(`uniforms[${typed}] = float_of_double(${value});`);
  }
  const [halts] = compute([halt], 'after');
  const flag = `uniforms[${wordsOf(model, 0).halt}]`;

  const name = 'steer';
  const lines = [
    DOUBLES,
    TALLIES,
    `kernel void ${name}(global const uint *findings, int first_word, int word_count,`,
    '                  global uint *uniforms, int step_done)',
    '{',
    ...indent([
      'global const uint *words = findings + first_word;',
      'const int item = (int)get_local_id(0), items = (int)get_local_size(0);',
      ...search,
      `if (item > 0 || ${flag} != 0u) return;`,
      ...body,
      `${flag} = (uint)${halts};`,
    ]),
    '}',
    '',
  ];
  return { name, source: lines.join('\n') };
}
