/** The functions that add sources to a cell, for the stages in which those ride. */
import { C_TYPES } from '../../ir/graph/literals.js';
import type { Deposit, Node, Table } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import { AXIS_NAMES } from '../../ir/space.js';
import { tablesOf } from '../../plan/pass.js';
import { wordsPerEntry } from '../../plan/source-tree.js';
import { depositName, indent, uniformName } from '../expression.js';
import { Statements } from '../plain/statements.js';

/** As the graph's own text has it. */
function leafName(leaf: Node): string {
  switch (leaf.kind) {
    case 'read':
      return `cell${leaf.field}`;
    case 'place':
      return AXIS_NAMES[leaf.axis];
    case 'size':
      return `grid_size_${AXIS_NAMES[leaf.axis]}`;
    case 'uniform':
      return uniformName(leaf);
    default:
      return 'time_step';
  }
}

function printDeposit(model: Model, deposit: Deposit): string[] {
  const { value, row, leaves, tree } = deposit;
  const tables = tablesOf(deposit);
  const nameOf = (table: Table): string =>
    table === tree.table ? 'tree' : `table${tables.indexOf(table)}`;
  const parameters = [
    ...leaves.map((leaf) => `${C_TYPES[leaf.type]} ${leafName(leaf)}`),
    ...tables.map((table) => `global const ${C_TYPES[table.type]} *restrict ${nameOf(table)}`),
  ];
  const ofPoint = {
    total: 'total',
    set: 'tree[entry]',
    index: 'tree[entry + 1]',
    weight:
      model.real === 'f64' ? 'as_double(vload2(1, tree + entry))' : 'as_float(tree[entry + 2])',
  };
  const statements = new Statements(nameOf);
  const print = (root: Node): string =>
    statements.print([root], (leaf) =>
      leaf.kind === 'point' ? ofPoint[leaf.part] : leafName(leaf),
    )[0]!;
  const [node, finding] = [print(row), statements.lines.length];
  const sum = print(value);
  const type = C_TYPES[value.type];
  return [
    // Few of its calls are ever made.
    '__attribute__((noinline))',
    `${type} ${depositName(deposit)}(${parameters.join(', ')})`,
    '{',
    ...indent([
      `${type} total = ${leafName(leaves[0]!)};`,
      ...statements.lines.slice(0, finding),
      `int node = ${node};`,
      'uint mask, bit;',
      ...tree.shifts.flatMap((shift) => [
        'mask = (uint)tree[node];',
        `bit = 1u << ((x >> ${shift}) & 31);`,
        'if ((mask & bit) == 0u) return total;',
        'node = tree[node + 1] + 2 * (int)popcount(mask & (bit - 1u));',
      ]),
      '#pragma unroll 1',
      `for (int entry = tree[node]; entry < tree[node + 1]; entry += ${wordsPerEntry(model)}) {`,
      ...indent([...statements.lines.slice(finding), `total = ${sum};`]),
      '}',
      'return total;',
    ]),
    '}',
    '',
  ];
}

export function printDeposits(model: Model, roots: readonly Node[]): string[] {
  const deposits = new Set(nodesOf('deposit', roots).map(({ deposit }) => deposit));
  return [...deposits].flatMap((deposit) => printDeposit(model, deposit));
}
