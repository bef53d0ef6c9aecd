/**
 * Collects multiples of one cotangent. The middle cell of a wide operator gets one from each weight,
 * and the sum of those follows from the place alone, so a schedule works it out once for many cells.
 */
import { constant, operation } from '../graph/build.js';
import { isOperation, operand, type Node } from '../graph/node.js';
import { groupBy } from '../space.js';

/** Enough for the weights of an operator that narrows beside walls. */
const DEEPEST = 10;

const FREE_OF_DATA: readonly Node['kind'][] = ['constant', 'uniform', 'place', 'size', 'operation'];

const isCoefficient = (node: Node, depth = DEEPEST): boolean =>
  depth > 0 &&
  FREE_OF_DATA.includes(node.kind) &&
  node.operands.every((each) => isCoefficient(each, depth - 1));

interface Multiple {
  readonly whole: Node;
  /** What is multiplied, and then its coefficients, in the order in which they were applied. */
  readonly chain: readonly Node[];
  readonly sign: number;
}

function multipleOf(whole: Node): Multiple {
  const chain: Node[] = [];
  for (let [rest, sign] = [whole, 1]; ;) {
    if (isOperation(rest, 'negate')) {
      [rest, sign] = [operand(rest, 0), -sign];
      continue;
    }
    const sides = isOperation(rest, 'multiply')
      ? rest.operands.map((each) => isCoefficient(each))
      : [];
    if (sides[0] === sides[1]) return { whole, chain: [rest, ...chain.reverse()], sign };
    chain.push(operand(rest, sides[0] ? 0 : 1));
    rest = operand(rest, sides[0] ? 1 : 0);
  }
}

/** As few terms with the same sum. */
export function collected(terms: readonly Node[], sumOf: (terms: readonly Node[]) => Node): Node[] {
  const byLink = (multiples: readonly Multiple[], depth: number): Multiple[][] => [
    ...groupBy(multiples, ({ chain }) => chain[depth]).values(),
  ];
  /** Of multiples that agree up to that link. What they share is multiplied in its own order, to stay in range. */
  const productOf = (alike: readonly Multiple[], from: number): Node => {
    const [{ chain, whole }] = alike as [Multiple];
    let depth = from;
    while (chain[depth] && alike.every((other) => other.chain[depth] === chain[depth])) depth++;
    const tail = alike.every((other) => other.chain.length === depth)
      ? constant(
          whole.type,
          alike.reduce((sum, { sign }) => sum + sign, 0),
        )
      : sumOf(byLink(alike, depth).map((own) => productOf(own, depth)));
    return [...chain.slice(from, depth), tail].reduce((a, b) => operation('multiply', a, b));
  };
  return byLink(terms.map(multipleOf), 0).flatMap((alike) =>
    alike.length > 2 ? productOf(alike, 0) : alike.map(({ whole }) => whole),
  );
}
