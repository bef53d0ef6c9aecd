/** Reverse mode within one cell's graph. */
import { constant, convert, make, operation } from '../graph/build.js';
import { isFloat, isOperation, operand, type Node, type NodeOf } from '../graph/node.js';
import { foldGraph, inOrder } from '../graph/walk.js';
import { range } from '../space.js';
import { isFlat, partialsOf, type Partial } from './derivatives.js';
import { NoDerivativeError } from './errors.js';
import { always, masked, narrowed, sumOf, total, type Share } from './shares.js';

export interface Roles {
  /** Whether a floating node's cotangent is wanted. */
  isSource(node: Node): boolean;
  /** Whether nothing passes to a node's operands. */
  isOpaque?(node: Node): boolean;
}

export type Seed = readonly [root: Node, share: Share];

const isOpaque = (node: Node, roles: Roles): boolean =>
  ['lookup', 'gather', 'point'].includes(node.kind) || roles.isOpaque?.(node) === true;

/** Tells which nodes change smoothly with a source. An integer does only if it holds a float's bits. */
export function variedIn(roots: readonly Node[], roles: Roles): (node: Node) => boolean {
  return foldGraph<boolean>(roots, (node, operands) => {
    if (isFloat(node.type) && roles.isSource(node)) return true;
    if (!operands.some(Boolean) || isOpaque(node, roles)) return false;
    if (node.kind === 'loop' || isOperation(node, 'bitcast')) return true;
    if (node.kind === 'loopResult') return isFloat(node.type);
    const isAlike = (other: Node): boolean => isFloat(other.type) === isFloat(node.type);
    if (node.type === 'bool' || isFlat(node)) return false;
    return node.operands.some((other, index) => operands[index] && isAlike(other));
  });
}

function refuse(node: Node): never {
  if (isOperation(node, 'bitcast')) {
    throw new NoDerivativeError(
      'The stencil makes a number from the bits of another, which has no derivative',
      'Use arithmetic, ?: or select in place of bitselect and the as_ functions.',
    );
  }
  const name = 'name' in node ? node.name : 'operator' in node ? node.operator : node.kind;
  throw new NoDerivativeError(
    `The derivative of ${name} is not known`,
    'Write it in terms of other functions.',
  );
}

/** The shares of the sources that the seeds' roots depend on. */
export function pullBack(seeds: readonly Seed[], roles: Roles): Map<Node, Share[]> {
  const roots = seeds.map(([root]) => root);
  const isVaried = variedIn(roots, roles);
  const [pending, found] = [new Map<Node, Share[]>(), new Map<Node, Share[]>()];
  const give = (node: Node, share: Share): void => {
    if (!pending.get(node)?.push(share)) pending.set(node, [share]);
  };
  const loops = new Map<Node, (result: number) => Partial[]>();
  const partialsAt = (node: Node): Partial[] => {
    if (node.kind !== 'loopResult') return partialsOf(node) ?? refuse(node);
    const loop = operand(node, 0) as NodeOf<'loop'>;
    if (!loops.has(loop)) loops.set(loop, partialsOfLoop(loop, roles, isVaried));
    return loops.get(loop)!(node.index);
  };

  for (const [root, share] of seeds) if (isFloat(root.type) && isVaried(root)) give(root, share);
  for (const node of inOrder(roots).reverse()) {
    const shares = pending.get(node);
    if (!shares) continue;
    if (roles.isSource(node)) found.set(node, shares);
    if (isOpaque(node, roles) || !node.operands.some(isVaried)) continue;
    const { path, value } = total(shares);
    for (const partial of partialsAt(node).filter(({ operand }) => isVaried(operand))) {
      const share = narrowed({ path, value: partial.apply(value) }, partial.when);
      if (share) give(partial.operand, share);
    }
  }
  return found;
}

/** The derivative of one graph by each source that it depends on. */
export function derivativesOf(root: Node, roles: Roles): Map<Node, Share> {
  const shares = pullBack([[root, always(constant(root.type, 1))]], roles);
  return new Map([...shares].map(([source, own]) => [source, total(own)]));
}

/**
 * A loop on data has nowhere to keep its rounds, so it goes in forward mode: a longer loop carries
 * the derivative of each variable by each value that enters from outside.
 */
function partialsOfLoop(
  loop: NodeOf<'loop'>,
  roles: Roles,
  isVaried: (node: Node) => boolean,
): (result: number) => Partial[] {
  const { depth, count } = loop;
  const [starts, nexts] = [loop.operands.slice(0, count), loop.operands.slice(count + 1)];
  const isOutside = (node: Node): boolean => node.loops >> depth === 0;
  const isMoving = (node: Node): boolean => node.kind === 'lookup' || node.kind === 'gather';
  const inside = inOrder(nexts).filter((node) => !isOutside(node));
  if (inside.some((node) => isMoving(node) && isVaried(node))) {
    throw new NoDerivativeError(
      'A loop that is not unrolled reads a field or a table that the gradient goes through',
      'Give it constant bounds, with at most 128 rounds and 160 reads of fields. A large convolution can be a ' +
        'stage for each axis, or a loop for each part of its kernel.',
    );
  }
  const inner: Roles = {
    isSource: (node) =>
      isOutside(node) ? isVaried(node) : node.kind === 'loopVariable' && node.depth === depth,
    isOpaque: isOutside,
  };
  const floats = range(count).filter((index) => isFloat(starts[index]!.type));
  const slopes = floats.map((index) => derivativesOf(nexts[index]!, inner));
  const entering = [
    ...floats.map((index) => starts[index]!),
    ...slopes.flatMap((own) => [...own.keys()]),
  ];
  const inputs = [...new Set(entering)].filter((node) => isOutside(node) && isVaried(node));

  const slotOf = (input: number, variable: number): number =>
    count + input * floats.length + floats.indexOf(variable);
  const tangents = inputs.flatMap((input, which) =>
    floats.map((variable, place) => {
      const { type } = starts[variable]!;
      const terms = [...slopes[place]!].flatMap(([source, { path, value }]) => {
        const slope = convert(type, value);
        if (isOutside(source)) return source === input ? masked({ path, value: slope }) : [];
        const index = slotOf(which, (source as NodeOf<'loopVariable'>).index);
        const tangent = convert(type, make({ kind: 'loopVariable', depth, index }, source.type));
        return masked({ path, value: operation('multiply', slope, tangent) });
      });
      const start = constant(type, Number(starts[variable] === input));
      return { start, next: terms.length > 0 ? sumOf(terms) : constant(type, 0) };
    }),
  );
  const longer = make({ kind: 'loop', depth, count: count + tangents.length }, 'bool', [
    ...starts,
    ...tangents.map(({ start }) => start),
    operand(loop, count),
    ...nexts,
    ...tangents.map(({ next }) => next),
  ]);
  return (result) =>
    inputs.map((input, which) => {
      const { type } = starts[result]!;
      const slope = make({ kind: 'loopResult', index: slotOf(which, result) }, type, [longer]);
      return {
        operand: input,
        apply: (value) => convert(input.type, operation('multiply', slope, value)),
      };
    });
}
