/**
 * Reorders a weighted sum over a box of cells so that neighbouring cells have partial sums in
 * common: row by row, then plane by plane, with equal weights factored out. A schedule that holds
 * several cells then adds 7 terms for a 27-point mean, not 26. Other sums keep the user's order.
 */
import { convert, operation, rebuild, valueOf } from '../graph/build.js';
import type { Node } from '../graph/node.js';
import { foldGraph } from '../graph/walk.js';
import { weightedSumsOf, type Tap } from './taps.js';

/** Distinct cells of one field, enough of them off the axes for rows to be worth sharing. */
function isBox(taps: readonly Tap[]): boolean {
  const cells = taps.map((tap) => tap.cell);
  const offAxis = cells.filter((cell) => cell.offset.filter(Boolean).length > 1);
  return (
    cells.length >= 8 &&
    offAxis.length >= 4 &&
    new Set(cells).size === cells.length &&
    cells.every((cell) => cell.field === cells[0]?.field)
  );
}

function groupedBy(taps: readonly Tap[], key: (tap: Tap) => number): Tap[][] {
  const groups = new Map<number, Tap[]>();
  for (const tap of taps) groups.set(key(tap), [...(groups.get(key(tap)) ?? []), tap]);
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}

const total = (terms: Node[]): Node => terms.reduce((sum, term) => operation('add', sum, term));

function unweightedSum(taps: readonly Tap[]): Node {
  const rowSum = (row: Tap[]): Node =>
    total(row.map((tap) => tap.cell).sort((a, b) => a.offset[0] - b.offset[0]));
  const planeSum = (plane: Tap[]): Node =>
    total(groupedBy(plane, (tap) => tap.cell.offset[1]).map(rowSum));
  return total(groupedBy(taps, (tap) => tap.cell.offset[2]).map(planeSum));
}

function weightedSum(sum: Node, taps: readonly Tap[]): Node {
  // Weights that are params go by their first use, so that the order does not hang on their values.
  const weights = [...new Set(taps.map((tap) => tap.weight))];
  const areKnown = weights.every(({ kind }) => kind === 'constant');
  const rankOf = ({ weight }: Tap): number =>
    areKnown ? Number(valueOf(weight)) : weights.indexOf(weight);
  const byWeight = (part: readonly Tap[]): Node =>
    total(
      groupedBy(part, rankOf).map((group) =>
        operation('multiply', convert(sum.type, group[0]!.weight), unweightedSum(group)),
      ),
    );
  if (weights.length === 1) return byWeight(taps);
  const slowest = taps.some((tap) => tap.cell.offset[2] !== 0) ? 2 : 1;
  return total(groupedBy(taps, (tap) => tap.cell.offset[slowest]).map(byWeight));
}

export function regroupSums(roots: readonly Node[]): Node[] {
  const sums = weightedSumsOf(roots);
  const regrouped = foldGraph<Node>(roots, (node, operands) => {
    const taps = sums.get(node);
    return taps && isBox(taps) ? weightedSum(node, taps) : rebuild(node, operands);
  });
  return roots.map(regrouped);
}
