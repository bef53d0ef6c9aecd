/**
 * Reorders a weighted sum over a box of cells so that neighbouring cells have partial sums in
 * common: row by row, then plane by plane, with equal weights factored out. A schedule that holds
 * several cells then adds 7 terms for a 27-point mean, not 26. Other sums keep the user's order.
 */
import { convert, operation, rebuild, valueOf } from '../graph/build.js';
import { isFloat, isOperation, operand, type Node, type NodeOf } from '../graph/node.js';
import { foldGraph, inOrder, useCounts } from '../graph/walk.js';
import { factored, ONE } from './factors.js';

interface Tap {
  readonly cell: NodeOf<'read'>;
  readonly weight: Node;
}

const isSum = (node: Node): boolean =>
  isFloat(node.type) &&
  !node.isFixed &&
  (isOperation(node, 'add') || isOperation(node, 'subtract'));

/** The taps of a sum that consists of nothing else, but for the 0 that a loop started from. */
function tapsOf(sum: Node, isInner: (node: Node) => boolean): Tap[] | undefined {
  const taps: Tap[] = [];
  const pending = [{ node: sum, sign: ONE }];
  for (let term = pending.pop(); term; term = pending.pop()) {
    const { node, sign } = term;
    if (node === sum || isInner(node)) {
      pending.push(
        { node: operand(node, 0), sign },
        {
          node: operand(node, 1),
          sign: isOperation(node, 'subtract') ? operation('negate', sign) : sign,
        },
      );
    } else if (valueOf(node) !== 0) {
      const { factor: weight, rest: cell } = factored(node, sign);
      if (cell.kind !== 'read') return undefined;
      taps.push({ cell, weight });
    }
  }
  return taps;
}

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
  const uses = useCounts(roots);
  const inner = new Set(
    inOrder(roots)
      .filter(isSum)
      .flatMap((sum) => sum.operands.filter((term) => isSum(term) && uses.get(term) === 1)),
  );
  const regrouped = foldGraph<Node>(roots, (node, operands) => {
    const taps = isSum(node) && !inner.has(node) && tapsOf(node, (term) => inner.has(term));
    return taps && isBox(taps) ? weightedSum(node, taps) : rebuild(node, operands);
  });
  return roots.map(regrouped);
}
