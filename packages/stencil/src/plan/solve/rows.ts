/** How a matrix's rows vary over the grid. */
import { constant, operation, place, select, substitute, valueOf } from '../../ir/graph/build.js';
import { isOperation, operand, type Node } from '../../ir/graph/node.js';
import { cellsIn, foldGraph, inOrder } from '../../ir/graph/walk.js';
import type { Model } from '../../ir/model.js';
import type { Solve } from '../../ir/solve/system.js';
import { absolute, isAbsent, product } from '../../ir/solve/terms.js';
import { AXES, type Axis } from '../../ir/space.js';

/** How far from its face a test of the place looks, if it compares with a face at all. */
function depthOfTest(test: Node, cell: Node): number {
  const other = test.operands.find((each) => each !== cell);
  if (test.type !== 'bool' || !other) return Infinity;
  if (other.kind === 'size') return 1;
  const isFromEnd = isOperation(other, 'add') && operand(other, 0).kind === 'size';
  const cells = valueOf(isFromEnd ? operand(other, 1) : other);
  return cells === undefined ? Infinity : Math.abs(Number(cells)) + 1;
}

/** How far from the faces along an axis the graphs become the same for all cells. Infinite if they never do. */
export function marginOf(roots: readonly Node[], axis: Axis): number {
  if (cellsIn(roots).length > 0) return Infinity;
  const cell = place(axis);
  return inOrder(roots)
    .filter(({ operands }) => operands.includes(cell))
    .reduce((most, test) => Math.max(most, depthOfTest(test, cell)), 0);
}

/** By factor, its power. Undefined for 0, which has them all. */
type Factors = ReadonlyMap<Node, number> | undefined;

function shared(a: Factors, b: Factors): Factors {
  return a && b ? new Map([...a].filter(([node, power]) => b.get(node) === power)) : (a ?? b);
}

function joined(a: Factors, b: Factors, sign = 1): Factors {
  if (!a || !b) return undefined;
  return new Map([
    ...a,
    ...[...b].map(([node, power]) => [node, (a.get(node) ?? 0) + sign * power] as const),
  ]);
}

function commonFactorsOf(roots: readonly Node[]): Factors {
  const factorsOf = foldGraph<Factors>(roots, (node, [a, b, c]) => {
    if (isAbsent(node)) return undefined;
    const orItself = (factors: Factors): Factors =>
      factors?.size === 0 ? new Map([[node, 1]]) : factors;
    switch (node.kind === 'operation' && node.operator) {
      case 'negate':
        return a;
      case 'multiply':
        return joined(a, b);
      case 'divide':
        return joined(a, b, -1);
      case 'add':
      case 'subtract':
        return orItself(shared(a, b));
      case 'fma':
        return orItself(shared(joined(a, b), c));
      case 'select':
        return orItself(shared(b, c));
      default:
        return new Map([[node, 1]]);
    }
  });
  return roots.map(factorsOf).reduce(shared, undefined);
}

const followsPlace = (roots: readonly Node[]): boolean =>
  AXES.some((axis) => marginOf(roots, axis) === Infinity);

/** Undoes what multiplies a whole operator, as `k` does in `k * laplace(p)`, but not in `div_grad(k, p)`. */
export function outerScaleOf({ real }: Model, { couplings }: Solve): Node {
  const roots = couplings.map(({ coefficient }) => coefficient);
  const one = constant(real, 1);
  const isOuter = (factor: Node): boolean => {
    if (!followsPlace([factor])) return false;
    const rest = roots.map((root) =>
      substitute(root, (node) => (node === factor ? one : undefined)),
    );
    const fields = cellsIn([factor]).map(({ field }) => field);
    return fields.length > 0
      ? !cellsIn(rest).some(({ field }) => fields.includes(field))
      : !followsPlace(rest);
  };
  return [...(commonFactorsOf(roots) ?? [])]
    .filter(([factor, power]) => Math.abs(power) === 1 && isOuter(factor))
    .map(([factor, power]) => {
      const size = absolute(factor);
      const scale = power > 0 ? operation('divide', one, size) : size;
      return select(operation('less', constant(real, 0), size), scale, one);
    })
    .reduce(product, one);
}
