/** Cotangents that hold only on a branch. They are masked as late as can be, so that no NaN leaks. */
import { constant, operation, select, valueOf } from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import { groupBy } from '../space.js';
import { collected } from './like-terms.js';

export interface Share {
  /** Conditions, outermost first. Unless all hold, the share is 0 whatever its value. */
  readonly path: readonly Node[];
  readonly value: Node;
}

export const always = (value: Node): Share => ({ path: [], value });

/** Undefined if the condition never holds. */
export function narrowed({ path, value }: Share, when: Node | undefined): Share | undefined {
  if (!when || valueOf(when) === 1 || path.includes(when)) return { path, value };
  const never = valueOf(when) === 0 || path.includes(operation('not', when));
  return never ? undefined : { path: [...path, when], value };
}

export const allOf = (conditions: readonly Node[]): Node =>
  conditions.reduce((a, b) => operation('and', a, b), constant('bool', 1));

export const masked = ({ path, value }: Share): Node =>
  select(allOf(path), value, constant(value.type, 0));

/** It fixes its own fused multiply-adds, since the pass that would has already run. */
export function sumOf(terms: readonly Node[]): Node {
  const isProduct = (node: Node): boolean => isOperation(node, 'multiply');
  return terms.reduce((sum, term) => {
    if (isOperation(term, 'negate')) return operation('subtract', sum, operand(term, 0));
    const [product, other] = isProduct(term) ? [term, sum] : [sum, term];
    if (!isProduct(product) || product.isFixed) return operation('add', sum, term);
    return operation('fma', operand(product, 0), operand(product, 1), other);
  });
}

/** Of shares whose paths agree on their first `depth` conditions. */
function sumFrom(shares: readonly Share[], depth: number): Share {
  const [first] = shares as [Share];
  if (shares.length === 1) return first;
  while (first.path[depth] && shares.every(({ path }) => path[depth] === first.path[depth]))
    depth++;
  const common = first.path.slice(0, depth);
  const branches = new Map<Node, Share>();
  const sure: Node[] = [];
  for (const [condition, group] of groupBy(shares, ({ path }) => path[depth])) {
    if (!condition) {
      sure.push(...group.map(({ value }) => value));
      continue;
    }
    const { path, value } = sumFrom(group, depth + 1);
    const own = { path: path.slice(depth), value };
    const opposite = operation('not', condition);
    const other = branches.get(opposite);
    if (own.path.length === 1 && other?.path.length === 1) {
      sure.push(select(condition, value, other.value));
      branches.delete(opposite);
    } else {
      branches.set(condition, own);
    }
  }
  const unsure = [...branches.values()];
  const value = sumOf([...collected(sure, sumOf), ...unsure.map(masked)]);
  if (sure.length > 0) return { path: common, value };
  const any = unsure.map(({ path }) => allOf(path)).reduce((a, b) => operation('or', a, b));
  return { path: [...common, any], value };
}

export const total = (shares: readonly Share[]): Share => sumFrom(shares, 0);
