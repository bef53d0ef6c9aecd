/** The kernel that follows a step's monitors, and leaves the next step's scalars with the uniforms. */
import type { Node, Table } from '../../ir/graph/node.js';
import { inOrder, nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import {
  decisionsOf,
  JUNCTURES,
  nextScalarsOf,
  steeringGraphsOf,
  type Juncture,
} from '../../plan/steering.js';
import { indent } from '../expression.js';
import { haltWordOf, wordsOf, wordsPerRow } from '../uniforms.js';
import { DOUBLES } from './doubles.js';
import { printElementary } from './extended.js';
import { printFromDouble, printNode, typeOnDevice } from './nodes.js';
import { printTallies, TALLIES, type Tallying } from './tallies.js';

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
  functions: readonly string[] = [],
): SteeringKernel {
  const name = 'steer';
  const more = tables.map((table) => `, global uint *${table.name}`).join('');
  const lines = [
    DOUBLES,
    TALLIES,
    ...functions,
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
  /** What the host puts at the start of the first of those before each launch, as doubles, for each member. */
  readonly foretold?: readonly Node[];
  /** The tables that follow there, and at which double each starts. */
  readonly starts?: ReadonlyMap<Table, number>;
}

/** A work-group serves a member. Any member halts them all, from the next `serial` on. */
export function generateSteering(model: Model): SteeringKernel {
  const [scalars, decisions] = [nextScalarsOf(model), decisionsOf(model)];
  const halts = JUNCTURES.map((juncture) => decisions[juncture].halt);
  const { nodes, foretold, calls, tables } = steeringGraphsOf(model);
  const starts = new Map<Table, number>();
  let length = model.members * foretold.length;
  for (const table of tables) {
    starts.set(table, length);
    length += table.values.length;
  }
  const given: Table = { name: 'given', type: 'u32', values: new Uint32Array(2 * length) };
  const tallying = printTallies(
    JUNCTURES.map((juncture) => decisions[juncture].group?.monitors ?? []),
    new Set(nodesOf('monitor', [...scalars, ...halts]).map(({ name }) => name)),
  );
  const printGiven = ({ type }: Node, place: string): string =>
    printFromDouble(type, `wide_at(${given.name} + 2 * (${place}))`);
  const printValue = (node: Node, operands: readonly string[]): string => {
    if (node.kind === 'monitor') return tallying.values.get(node.name)!;
    if (foretold.includes(node))
      return printGiven(node, `member * ${foretold.length} + ${foretold.indexOf(node)}`);
    if (node.kind !== 'lookup') return printNode(model, node, operands);
    return printGiven(node, `${starts.get(node.table)} + clamp(${operands[0]}, 0, ${operands[1]})`);
  };

  const compute = (roots: readonly Node[], prefix: string): [lines: string[], roots: string[]] => {
    const names = new Map<Node, string>();
    const lines = inOrder(roots)
      .filter((node) => nodes.has(node))
      .map((node) => {
        const operands = node.operands.map((each) => names.get(each)!);
        names.set(node, `${prefix}${names.size}`);
        return `${typeOnDevice(node.type)} ${names.get(node)} = ${printValue(node, operands)};`;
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
  const kernel = printSteeringKernel(
    model,
    tallying,
    deciding,
    length > 0 ? [given] : [],
    printElementary(calls),
  );
  return { ...kernel, foretold, starts };
}
