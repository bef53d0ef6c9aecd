/**
 * Adds sources to a work-item's cells, in a turn that is near some. One branch and one call serve all
 * its cells of a step: a branch for each would wait for each row's mask in turn, and be slow to build.
 */
import { C_TYPES } from '../../ir/graph/literals.js';
import { range } from '../../ir/space.js';
import { indent, printDepositing, printPieceBit } from '../expression.js';
import { tableName } from '../signature.js';
import { nameOf } from './names.js';
import type { Pipeline } from './pipeline.js';
import { operandsOf, type Term, type Use } from './terms.js';

type DepositTerm = Term & { kind: 'deposit' };

/** Gives an input's name. */
type Speller = (input: Use) => string;

export const depositedName = (pipeline: Pipeline, term: Term, cell: number): string =>
  `${nameOf(pipeline, term)}_cell${cell}`;

/** Sets a bit for each of the work-item's rows that may have a source in its cells. */
export function printRowsHit(pipeline: Pipeline, term: DepositTerm, spell: Speller): string {
  const { lanes } = pipeline.schedule;
  const masks = operandsOf(term, 0).filter((_, cell) => cell % lanes === 0);
  const columns = operandsOf(term, 2).slice(0, lanes);
  const pieces = columns.map((x) => printPieceBit(term.deposit, spell(x))).join(' | ');
  const bits = masks.map(
    (mask, row) => `((${spell(mask)} & (${pieces})) != 0 ? ${2 ** (row % 32)}u : 0u)`,
  );
  return `const uint ${nameOf(pipeline, term)}_rows = ${bits.join(' | ')};`;
}

/** The one of some cells' values that a loop has come to. An array would lie in memory. */
function printPick(values: readonly string[], lanes: number): string {
  const among = (some: readonly string[], index: string): string =>
    some.reduceRight((later, value, place) => `${index} == ${place} ? ${value} : ${later}`);
  const repeats = (like: (cell: number) => number): boolean =>
    values.every((value, cell) => value === values[like(cell)]);
  if (repeats(() => 0)) return values[0]!;
  if (repeats((cell) => cell % lanes)) return among(values.slice(0, lanes), `cell % ${lanes}`);
  if (!repeats((cell) => cell - (cell % lanes))) return among(values, 'cell');
  return among(
    values.filter((_, cell) => cell % lanes === 0),
    `cell / ${lanes}`,
  );
}

export function printDeposit(pipeline: Pipeline, term: DepositTerm, spell: Speller): string[] {
  const { schedule, pass } = pipeline;
  const leaves = term.deposit.leaves.map((_, leaf) => operandsOf(term, 1 + leaf).map(spell));
  const [before, ...others] = leaves as [string[], ...string[][]];
  const cells = range(before.length).map((cell) => depositedName(pipeline, term, cell));
  const picks = [cells, ...others].map((values) => printPick(values, schedule.lanes));
  const [type, rows] = [C_TYPES[term.type], `${nameOf(pipeline, term)}_rows`];
  return [
    `${type} ${cells.map((name, cell) => `${name} = ${before[cell]}`).join(', ')};`,
    `if (${rows} != 0u) {`,
    '  #pragma unroll 1',
    `  for (uint cell = 0; cell < ${cells.length}; cell++) {`,
    ...indent(
      indent([
        `if ((${rows} >> (cell / ${schedule.lanes} & 31u) & 1u) == 0u) continue;`,
        `${type} sum = ${printDepositing(term.deposit, picks, (table) => tableName(pass, table))};`,
        cells.map((name, cell) => `${name} = cell == ${cell} ? sum : ${name};`).join(' '),
      ]),
    ),
    '  }',
    '}',
  ];
}
