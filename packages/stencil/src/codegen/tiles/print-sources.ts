/** A band is computed as if it had no sources. The few vectors that have one are then computed again. */
import { operand, type NodeOf } from '../../ir/graph/node.js';
import { nodesOf } from '../../ir/graph/walk.js';
import { valuesOf } from '../../plan/pass.js';
import { indent } from '../expression.js';
import { tableName } from '../signature.js';
import { movedTo, rowsOf } from './band.js';
import type { Level } from './levels.js';
import type { TilePlan } from './plan.js';
import { printForRow } from './print-vectors.js';

export interface Redoing {
  /** For before a band, and for after one that has been computed whole. */
  readonly before: readonly string[];
  readonly afterBand: readonly string[];
  /** For the start of a row, and of each vector in its inner stretch and at its ends. */
  readonly atRow: readonly string[];
  readonly atVector: readonly string[];
  readonly atEdge: readonly string[];
}

/** All of a pass's deposits have one tree. */
const depositIn = (
  work: Pick<Level, 'versions'> | TilePlan['pass'],
): NodeOf<'deposit'> | undefined => nodesOf('deposit', valuesOf(work))[0];

export function printRedoing(plan: TilePlan, level: Level): Redoing {
  const node = depositIn(level);
  if (!node) return { before: [], afterBand: ['return;'], atRow: [], atVector: [], atEdge: [] };
  const tree = tableName(plan.pass, node.deposit.tree.table);
  const masks = rowsOf(plan.band).map((row) => printForRow(plan, movedTo(row, operand(node, 0))));
  return {
    before: ['bool has_band = false;'],
    afterBand: [`if ((${masks.join('\n    | ')}) == 0) return;`, 'has_band = true;'],
    atRow: [
      `const int source_row = ${printForRow(plan, node.deposit.row, '')};`,
      `if (has_band && ${tree}[source_row] == 0) continue;`,
    ],
    atVector: [
      `if (has_band) x = min(next_source(${tree}, source_row, x) & -${plan.lanes}, inner_high);`,
      'if (x == inner_high) break;',
    ],
    atEdge: [
      `if (has_band && x >= 0 && x + ${plan.lanes} <= NX && next_source(${tree}, source_row, x) >= x + ${plan.lanes}) continue;`,
    ],
  };
}

export function printNextSource({ pass }: TilePlan): string[] {
  const shifts = depositIn(pass)?.deposit.tree.shifts;
  if (!shifts) return [];
  const levels = shifts.flatMap((shift, level) => [
    `mask = tree[node], rest = mask >> ((x >> ${shift}) & 31);`,
    level === 0
      ? `if (rest == 0u || x >> ${shift} > 31) return INT_MAX;`
      : `if (rest == 0u) { x = (x | ${2 ** shifts[level - 1]! - 1}) + 1; continue; }`,
    `x = max(x, ((x >> ${shift}) + (int)popcount(~rest & (rest - 1u))) << ${shift});`,
    shift > 0 ? 'node = tree[node + 1] + 2 * (int)(popcount(mask) - popcount(rest));' : 'return x;',
  ]);
  return [
    '// The first cell of a row, from x on, that has a source.',
    'int next_source(global const int *restrict tree, int row, int x) {',
    '  for (;;) {',
    ...indent(indent(['int node = row;', 'uint mask, rest;', ...levels])),
    '  }',
    '}',
    '',
  ];
}
