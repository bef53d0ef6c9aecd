/** The kernel that follows a step's monitors, and leaves the next step's scalars with the uniforms. */
import { C_TYPES } from '../../ir/graph/literals.js';
import { operand, type Node, type NodeOf, type Table } from '../../ir/graph/node.js';
import { inOrder, nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import {
  decisionsOf,
  JUNCTURES,
  nextScalarsOf,
  steeringGraphsOf,
  type Juncture,
} from '../../plan/steering.js';
import { indent, isComputation, printComputation } from '../expression.js';
import { haltWordOf, wordsOf, wordsPerRow } from '../uniforms.js';
import { DOUBLES } from './doubles.js';
import { printTallies, TALLIES, type Tallying } from './tallies.js';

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
  trunc: (a) => `double_trunc(${a})`,
  floor: (a) => `double_floor(${a})`,
  ceil: (a) => `double_floor(${a} ^ SIGN) ^ SIGN`,
  round: (a) => `double_round(${a})`,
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
  return type === 'f64' ? `wide_at(row + ${precise})` : `as_${C_TYPES[type]}(row[${typed}])`;
}

function printNode(model: Model, node: Node, operands: readonly string[]): string {
  const [a = '', b = '', c = ''] = operands;
  if (node.kind === 'uniform') return printUniform(model, node);
  if (node.kind === 'constant' && node.type === 'f64') return printDouble(Number(node.value));
  if (node.kind === 'operation' || node.kind === 'call') {
    const name = node.kind === 'call' ? node.name : node.operator;
    if (name === 'convert' && node.type === 'i32' && operand(node, 0).type === 'f64')
      return `int_of_double(${a})`;
    if (operand(node, 0).type === 'f64') return ON_DOUBLES[name]!(a, b, c);
    if (name === 'convert' && node.type === 'f64') return `double_of_long((long)${a})`;
  }
  return isComputation(node) ? printComputation(node, operands, () => '') : 'step_done';
}

/** Gives one of a row's uniforms a double's value. */
export function printSetting(model: Model, index: number, value: string): string[] {
  const { typed, precise } = wordsOf(model, index);
  return [
    `set_wide(row + ${precise}, ${value});`,
    model.uniforms[index]!.type === 'f64'
      ? `set_wide(row + ${typed}, ${value});`
      : `row[${typed}] = float_of_double(${value});`,
  ];
}

/** @param deciding Runs after the last of the `parts` in which the monitors were taken. */
export function printSteeringKernel(
  model: Model,
  { search, gather, totalWords }: Tallying,
  deciding: readonly string[],
  tables: readonly Table[] = [],
): SteeringKernel {
  const name = 'steer';
  const more = tables.map((table) => `, global uint *${table.name}`).join('');
  const lines = [
    DOUBLES,
    TALLIES,
    `kernel void ${name}(global const uint *findings, int first_word, int word_count, int part, int parts,`,
    `                  global uint *all_totals, global uint *uniforms, int step_done, int juncture, uint serial${more})`,
    '{',
    ...indent([
      'const int item = (int)get_local_id(0), items = (int)get_local_size(0), member = (int)get_group_id(0);',
      'global const uint *words = findings + first_word + member * word_count;',
      `global uint *totals = all_totals + member * ${totalWords}, *row = uniforms + member * ${wordsPerRow(model)};`,
      'const bool is_first = part == 0;',
      ...search,
      `const uint halted = uniforms[${haltWordOf(model)}];`,
      'if (item > 0 || (halted != 0u && halted != serial)) return;',
      ...(model.mask === undefined
        ? []
        : [`if (row[${wordsOf(model, model.mask).typed}] == 0u) return;`]),
      ...gather,
      'if (part + 1 < parts) return;',
      ...deciding,
    ]),
    '}',
    '',
  ];
  return { name, source: lines.join('\n'), totalWords, tables };
}

export interface SteeringKernel {
  readonly name: string;
  readonly source: string;
  /** That it keeps for a member, from one launch to the next. */
  readonly totalWords: number;
  /** Its last arguments. */
  readonly tables: readonly Table[];
  /** What the host puts in the first of those before each launch, for each member. */
  readonly foretold?: readonly Node[];
}

/** A work-group serves a member. Any member halts them all, from the next `serial` on. */
export function generateSteering(model: Model): SteeringKernel {
  const [scalars, decisions] = [nextScalarsOf(model), decisionsOf(model)];
  const halts = JUNCTURES.map((juncture) => decisions[juncture].halt);
  const { nodes, foretold } = steeringGraphsOf(model);
  const values = new Uint32Array(2 * model.members * foretold.length);
  const tables: Table[] = foretold.length > 0 ? [{ name: 'foretold', type: 'u32', values }] : [];
  const printForetold = (node: Node): string => {
    const value = `wide_at(foretold + 2 * (member * ${foretold.length} + ${foretold.indexOf(node)}))`;
    return node.type === 'f64' ? value : `(${C_TYPES[node.type]})long_of_double(${value})`;
  };
  const tallying = printTallies(
    JUNCTURES.map((juncture) => decisions[juncture].group?.monitors ?? []),
    new Set(nodesOf('monitor', [...scalars, ...halts]).map(({ name }) => name)),
  );

  const compute = (roots: readonly Node[], prefix: string): [lines: string[], roots: string[]] => {
    const names = new Map<Node, string>();
    const lines = inOrder(roots)
      .filter((node) => nodes.has(node))
      .map((node) => {
        const operands = node.operands.map((each) => names.get(each)!);
        const value =
          node.kind === 'monitor'
            ? tallying.values.get(node.name)!
            : foretold.includes(node)
              ? printForetold(node)
              : printNode(model, node, operands);
        names.set(node, `${prefix}${names.size}`);
        return `${node.type === 'f64' ? 'ulong' : C_TYPES[node.type]} ${names.get(node)} = ${value};`;
      });
    return [lines, roots.map((root) => names.get(root)!)];
  };
  const [advancing, next] = compute(scalars, 'next');
  const stores = next.flatMap((value, index) => printSetting(model, index, value));
  const [judging, [ofStep, ofLook]] = compute([decisions.step.halt, decisions.look.halt], 'after');
  const [trying, [ofAttempt]] = compute([decisions.attempt.halt], 'tried');
  const is = (juncture: Juncture): string => `juncture == ${JUNCTURES.indexOf(juncture)}`;
  const flag = `uniforms[${haltWordOf(model)}]`;

  const deciding = [
    `if (${is('attempt')}) {`,
    ...indent([...trying, `if (${ofAttempt}) ${flag} = serial;`, 'return;']),
    '}',
    ...advancing,
    ...stores,
    ...judging,
    `if (${is('look')} ? ${ofLook} : ${ofStep}) ${flag} = serial;`,
  ];
  return { ...printSteeringKernel(model, tallying, deciding, tables), foretold };
}
