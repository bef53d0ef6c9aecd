/**
 * Turns boundary rules into selects on the cell's place. A read that remains is either inside the
 * grid (a wrapped axis has no outside), or its value is dropped. So a schedule needs to know no rule,
 * and may hold anything in the cells beyond a face, at every fused step.
 */
import { BoundaryResolver, keptLayersOf } from '../ir/boundaries.js';
import { rebuild, specialise } from '../ir/graph/build.js';
import type { Node } from '../ir/graph/node.js';
import { foldGraph, inOrder } from '../ir/graph/walk.js';
import type { Model, Stage } from '../ir/model.js';
import type { Definition } from '../plan/pass.js';
import { marchAxis } from './places.js';

/**
 * Gives each of a stage's values with its boundaries resolved. Along the grid's last axis, a select
 * goes around the largest subexpression that reads just one other plane. That subexpression stays
 * intact, so a marching schedule can take it over from the plane before: a partial sum, or a flux.
 */
function resolveStage(model: Model, stage: Stage): (value: Node) => Node {
  const axis = marchAxis(model);
  const resolver = new BoundaryResolver(model, keptLayersOf(model, stage));
  const roots = stage.updates.map((update) => update.value);
  const otherPlaneOf = foldGraph<number | 'several'>(roots, (node, operands) => {
    if (node.kind === 'read') return node.offset[axis];
    const [first = 0, ...others] = operands.filter((plane) => plane !== 0);
    return others.every((plane) => plane === first) ? first : 'several';
  });
  const largest = new Set([
    ...roots,
    ...inOrder(roots).flatMap((node) => (otherPlaneOf(node) === 'several' ? node.operands : [])),
  ]);
  const seenFrom = (root: Node, from?: number): Node =>
    specialise(root, (node) => {
      if (node.kind !== 'read') return undefined;
      const isInside = from === undefined || node.offset[axis] === 0;
      return isInside ? resolver.within(node, axis) : resolver.beyond(node, axis, from);
    });
  return foldGraph<Node>(roots, (node, operands) => {
    const plane = otherPlaneOf(node);
    if (plane === 'several') return rebuild(node, operands);
    if (!largest.has(node)) return node;
    return resolver.across(axis, plane, seenFrom(node), (from) => seenFrom(node, from));
  });
}

const resolvedStages = new WeakMap<Stage, (value: Node) => Node>();

export function resolveBoundaries(
  model: Model,
  { stage, value }: Pick<Definition, 'stage' | 'value'>,
): Node {
  const resolved = resolvedStages.get(stage) ?? resolveStage(model, stage);
  resolvedStages.set(stage, resolved);
  return resolved(value);
}
