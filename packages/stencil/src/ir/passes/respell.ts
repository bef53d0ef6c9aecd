/**
 * Gives one spelling to a short weighted sum that a stage has in several, as WENO has `a - 2b + c` and
 * `c - 2b + a`, so that cells can share what follows from it. The order goes by the weights alone, so
 * a scheme that is symmetric stays so to the last bit.
 */
import { constant, operation, rebuild, substitute, valueOf } from '../graph/build.js';
import { formsOf, minus } from '../graph/forms.js';
import { isOperation, type Node, type NodeOf } from '../graph/node.js';
import { foldGraph, inOrder } from '../graph/walk.js';
import { groupBy } from '../space.js';
import { factored } from './factors.js';
import { weightedSumsOf, type Tap } from './taps.js';

const MOST_TAPS = 8;

interface Known {
  readonly cell: NodeOf<'read'>;
  readonly weight: number;
}

const byMagnitude = (taps: readonly Known[]): Known[][] =>
  [...groupBy(taps, ({ weight }) => Math.abs(weight))]
    .sort(([a], [b]) => a - b)
    .map(([, group]) => group);

/** In the order of their cells, if the weights settle the order of the additions. */
function knownOf(taps: readonly Tap[]): Known[] | undefined {
  if (taps.length < 2 || taps.length > MOST_TAPS) return undefined;
  if (new Set(taps.map(({ cell }) => cell)).size < taps.length) return undefined;
  const known = taps
    .map(({ cell, weight }) => ({ cell, weight: Number(valueOf(weight)) }))
    .sort(
      ({ cell: a }, { cell: b }) =>
        a.field - b.field || (minus(a.offset, b.offset).find(Boolean) ?? 0),
    );
  const isSettled =
    known.every(({ weight }) => Number.isFinite(weight)) &&
    byMagnitude(known).every(({ length }) => length <= 2);
  return isSettled ? known : undefined;
}

/** With the first weight positive. */
const upToSign = (taps: readonly Known[]): Known[] =>
  taps.map(({ cell, weight }) => ({ cell, weight: weight * Math.sign(taps[0]!.weight) }));

const keyOf = (taps: readonly Known[]): string =>
  upToSign(taps)
    .map(
      ({ cell, weight }) => `${weight} ${cell.field} ${minus(cell.offset, taps[0]!.cell.offset)}`,
    )
    .join();

function spelled(taps: readonly Known[]): Node {
  const terms = byMagnitude(taps).map((group) => {
    const [first, second] = group.toSorted((a, b) => b.weight - a.weight) as [Known, Known?];
    const cells = second
      ? operation(second.weight === first.weight ? 'add' : 'subtract', first.cell, second.cell)
      : first.cell;
    if (first.weight === -1) return operation('negate', cells);
    return operation('multiply', constant(cells.type, first.weight), cells);
  });
  return terms.reduce((sum, term) => operation('add', sum, term));
}

export function respellSums(roots: readonly Node[]): Node[] {
  const sums = [...weightedSumsOf(roots)].flatMap(([sum, taps]) => {
    const known = knownOf(taps);
    // A quotient is exact where a product by the reciprocal may not be.
    if (!known || inOrder([sum]).some((node) => isOperation(node, 'divide'))) return [];
    return [[sum, known] as const];
  });
  const formOf = formsOf(sums.map(([sum]) => sum));
  const chosen = new Map(
    [...groupBy(sums, ([, taps]) => keyOf(taps)).values()]
      .filter((alike) => alike.some(([sum]) => formOf(sum).number !== formOf(alike[0]![0]).number))
      .flat(),
  );
  if (chosen.size === 0) return [...roots];

  const respelled = foldGraph<Node>(roots, (node, operands) => {
    if (chosen.has(node)) return spelled(chosen.get(node)!);
    const rebuilt = rebuild(node, operands);
    if (!isOperation(node, 'multiply')) return rebuilt;
    const [left, right] = node.operands.map((factor) => factored(factor).rest);
    const squared = left === right && chosen.get(left!);
    if (!squared) return rebuilt;
    const positive = spelled(upToSign(squared));
    const swap = (factor: Node): Node =>
      substitute(factor, (each) => (each === left ? positive : undefined));
    return rebuild(node, node.operands.map(swap));
  });
  return roots.map(respelled);
}
