/**
 * Turns boundary rules into selects on the cell's place. A read that remains is either inside the
 * grid (a wrapped axis has no outside), or its value is dropped. So a schedule needs to know no rule,
 * and may hold anything in the cells beyond a face, at every fused step.
 */
import { BoundaryResolver, keptLayersOf, type HeldFaces } from '../ir/boundaries.js';
import {
  constant,
  operation,
  place,
  rebuild,
  select,
  sizePlus,
  specialise,
} from '../ir/graph/build.js';
import type { Node, NodeOf } from '../ir/graph/node.js';
import { foldGraph, inOrder, nodesOf } from '../ir/graph/walk.js';
import type { Model, Stage } from '../ir/model.js';
import { marchAxis } from '../ir/reach.js';
import { NO_REACH, range, type Axis, type Reach } from '../ir/space.js';
import type { Definition } from '../plan/pass.js';
import { isTerm, overhangOf } from '../plan/shared-terms.js';

/** For a term, whose own cell may lie beyond a face. */
class OverhangResolver extends BoundaryResolver {
  constructor(
    private readonly grid: Model,
    private readonly overhang: Reach,
    held: HeldFaces,
  ) {
    super(grid, NO_REACH, held);
  }

  override across(
    axis: Axis,
    distance: number,
    inside: Node,
    beyond: (from: number) => Node,
  ): Node {
    const [size, { low, high }] = [this.grid.shape[axis], this.overhang];
    const sides = [
      range(Math.max(0, low[axis] - distance)).map((depth) => -distance - 1 - depth),
      range(Math.max(0, high[axis] + distance)).map((depth) => size - distance + depth),
    ];
    return sides.reduce((within, places, side) => {
      const at = (from: number): Node =>
        side ? sizePlus(axis, from - size) : constant('i32', from);
      const values = places.map(beyond);
      if (values.length === 0) return within;
      if (values.every((value) => value === values[0])) {
        const [lower, higher] = side
          ? [at(places[0]!), place(axis)]
          : [place(axis), at(places[0]!)];
        return select(operation('lessEqual', lower, higher), values[0]!, within);
      }
      return places.reduce(
        (otherwise, from, index) =>
          select(operation('equal', place(axis), at(from)), values[index]!, otherwise),
        within,
      );
    }, inside);
  }
}

/**
 * Gives each of a stage's values with its boundaries resolved. Along the grid's last axis, a select
 * goes around the largest subexpression that reads just one other plane. That subexpression stays
 * intact, so a marching schedule can take it over from the plane before: a partial sum, or a flux.
 */
function resolveStage(model: Model, stage: Stage, held: HeldFaces): (value: Node) => Node {
  const axis = marchAxis(model);
  const overhang = overhangOf(stage);
  const hasRules = (node: Node): node is NodeOf<'read'> =>
    node.kind === 'read' && !isTerm(model.fields[node.field]!);
  if (overhang) {
    const resolver = new OverhangResolver(model, overhang, held);
    const values = stage.updates.map(({ value }) => value);
    const padded = new Map<Node, Node>(
      nodesOf('read', values)
        .filter(hasRules)
        .map((cell) => [cell, resolver.padded(cell, 2)]),
    );
    const resolved = new Map(
      values.map((value) => [value, specialise(value, (node) => padded.get(node))]),
    );
    return (value) => resolved.get(value)!;
  }
  const resolver = new BoundaryResolver(model, keptLayersOf(model, stage), held);
  const roots = stage.updates.map((update) => update.value);
  const otherPlaneOf = foldGraph<number | 'several'>(roots, (node, operands) => {
    if (hasRules(node)) return node.offset[axis];
    if (node.kind === 'deposit') return 'several';
    const [first = 0, ...others] = operands.filter((plane) => plane !== 0);
    return others.every((plane) => plane === first) ? first : 'several';
  });
  const largest = new Set([
    ...roots,
    ...inOrder(roots).flatMap((node) => (otherPlaneOf(node) === 'several' ? node.operands : [])),
  ]);
  const seenFrom = (root: Node, from?: number): Node =>
    specialise(root, (node) => {
      if (!hasRules(node)) return undefined;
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

const resolvedStages = new WeakMap<Stage, Map<string, (value: Node) => Node>>();

export function resolveBoundaries(
  model: Model,
  { stage, value }: Pick<Definition, 'stage' | 'value'>,
  held: HeldFaces = [],
): Node {
  const known = resolvedStages.get(stage) ?? new Map<string, (value: Node) => Node>();
  const key = held
    .flatMap((axes, field) => (axes.flat().includes(true) ? `${field}:${axes}` : []))
    .join(' ');
  if (!known.has(key)) known.set(key, resolveStage(model, stage, held));
  resolvedStages.set(stage, known);
  return known.get(key)!(value);
}
