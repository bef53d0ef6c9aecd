/**
 * Turns boundary rules into selects on the cell's place. A read that remains is either inside the
 * grid (a wrapped axis has no outside), or its value is dropped. So a schedule needs to know no rule,
 * and may hold anything in the cells beyond a face, at every fused step.
 */
import { constant, operation, place, read, rebuild, select, substitute } from '../graph/build.js';
import type { Node, NodeOf } from '../graph/node.js';
import { foldGraph, inOrder } from '../graph/walk.js';
import type { Making } from '../kernel/pass.js';
import type { FaceRule, Faces, Model, Stage } from '../model/model.js';
import { fieldAt, reachOf } from '../model/reach.js';
import {
  perAxis,
  range,
  withComponent,
  type Axis,
  type Reach,
  type Vector,
} from '../model/space.js';
import { marchAxis } from './places.js';

/** Where the rules send a place beyond the grid, and the faces that it is sent across. */
interface Image {
  readonly index: number;
  readonly crossings: readonly { readonly face: FaceRule; readonly from: number }[];
}

function imageOf(faces: Faces, size: number, outside: number): Image {
  const crossings: { face: FaceRule; from: number }[] = [];
  let index = outside;
  while (index < 0 || index >= size) {
    const isLow = index < 0;
    const face = faces[isLow ? 0 : 1];
    const edge = isLow ? 0 : size - 1;
    crossings.push({ face, from: index });
    if (face.rule === 'reflect' || face.rule === 'odd') index = 2 * edge - index + (isLow ? -1 : 1);
    else if (size > 1 && face.rule.endsWith('mirror')) index = 2 * edge - index;
    else index = edge;
  }
  return { index, crossings };
}

const int = (value: number): Node => constant('i32', value);

/** The places from which a read at this distance leaves the grid, but for those that ignore it. */
function leavingPlaces(size: number, distance: number, ignored: number): number[] {
  const depths = range(Math.min(Math.abs(distance), size)).slice(ignored);
  return depths.map((depth) => (distance < 0 ? depth : size - 1 - depth));
}

class Resolver {
  private readonly model: Model;
  /** The outer layers in which the stage drops all that it computes from neighbours. */
  private readonly kept: Reach;

  constructor(model: Model, stage: Stage) {
    this.model = model;
    const reaches = stage.updates.map(({ value }) => reachOf(model, [value]));
    const keptAt = (axis: Axis, side: 0 | 1): number =>
      Math.min(
        ...stage.updates.map(({ field }, index) => {
          const face = fieldAt(model, field).boundary[axis][side];
          if (reaches[index]?.[side ? 'high' : 'low'][axis] === 0) return model.shape[axis];
          return face.rule === 'fixed' ? face.layers : 0;
        }),
      );
    this.kept = {
      low: perAxis((axis) => keptAt(axis, 0)),
      high: perAxis((axis) => keptAt(axis, 1)),
    };
  }

  /** `inside` for a read at `distance`, replaced near the face by `beyond` of its image. */
  across(
    axis: Axis,
    faces: Faces,
    distance: number,
    inside: Node,
    beyond: (image: Image, from: number) => Node,
  ): Node {
    if (faces[0].rule === 'wrap') return inside;
    const size = this.model.shape[axis];
    const ignored = this.kept[distance < 0 ? 'low' : 'high'][axis];
    const cases = leavingPlaces(size, distance, ignored).map((from) => ({
      from,
      value: beyond(imageOf(faces, size, from + distance), from),
    }));
    const deepest = cases.at(-1);
    if (deepest && cases.length > 1 && cases.every(({ value }) => value === deepest.value)) {
      const [lower, higher] =
        distance < 0 ? [place(axis), int(deepest.from)] : [int(deepest.from), place(axis)];
      return select(operation('lessEqual', lower, higher), deepest.value, inside);
    }
    return cases.reduce(
      (otherwise, { from, value }) =>
        select(operation('equal', place(axis), int(from)), value, otherwise),
      inside,
    );
  }

  /** A read with the rules of the axes up to `axis` applied: as if padded along x, then y, then z. */
  padded(cell: NodeOf<'read'>, offset: Vector, axis: Axis): Node {
    const { boundary } = fieldAt(this.model, cell.field);
    const moved = (distance: number): Vector => withComponent(offset, axis, distance);
    const inner = (distance: number): Node =>
      axis === 0
        ? read(cell.type, cell.field, moved(distance))
        : this.padded(cell, moved(distance), (axis - 1) as Axis);
    const outsideValue = (expression: Node, distance: number): Node =>
      substitute(expression, (node) => {
        if (node.kind !== 'place') return undefined;
        const shift = moved(distance)[node.axis];
        const shifted = operation('add', node, int(shift));
        const isWrapped = node.axis > axis && boundary[node.axis][0].rule === 'wrap' && shift !== 0;
        return isWrapped ? wrapped(shifted, this.model.shape[node.axis]) : shifted;
      });
    return this.across(axis, boundary[axis], offset[axis], inner(offset[axis]), (image, from) =>
      image.crossings.reduceRight(
        (value, crossing) => {
          const { face } = crossing;
          if (face.rule === 'value') return outsideValue(face.value, crossing.from - from);
          if (face.rule !== 'odd' && face.rule !== 'odd-mirror') return value;
          if (!face.about) return operation('negate', value);
          const about = outsideValue(face.about, crossing.from - from);
          return operation('subtract', operation('add', about, about), value);
        },
        inner(image.index - from),
      ),
    );
  }
}

function wrapped(index: Node, size: number): Node {
  const remainder = (value: Node): Node => operation('remainder', value, int(size));
  return remainder(operation('add', remainder(index), int(size)));
}

/** A subexpression that reads one plane only, of fields whose rules there just pick another plane. */
interface InPlane {
  readonly distance: number;
  readonly faces: Faces;
}

function planesOf(
  model: Model,
  roots: readonly Node[],
  axis: Axis,
): (node: Node) => InPlane | 'none' | 'mixed' {
  const picksPlane = ({ rule }: FaceRule): boolean => rule !== 'value' && !rule.startsWith('odd');
  const key = ({ distance, faces }: InPlane): string =>
    `${distance} ${faces.map((face) => face.rule)}`;
  return foldGraph<InPlane | 'none' | 'mixed'>(roots, (node, operands) => {
    if (node.kind === 'place' && node.axis === axis) return 'mixed';
    if (node.kind === 'read') {
      const faces = fieldAt(model, node.field).boundary[axis];
      return faces.every(picksPlane) ? { distance: node.offset[axis], faces } : 'mixed';
    }
    if (operands.includes('mixed')) return 'mixed';
    const [first, ...others] = operands.filter((plane) => typeof plane === 'object');
    if (!first) return 'none';
    return others.every((other) => key(other) === key(first)) ? first : 'mixed';
  });
}

/**
 * Gives each of a stage's values with its boundaries resolved. Along the grid's last axis,
 * a select goes around the largest subexpression that it can: then a marching schedule computes a
 * plane's partial sum once, and carries it.
 */
function resolveStage(model: Model, stage: Stage): (value: Node) => Node {
  const slowest = marchAxis(model);
  const resolver = new Resolver(model, stage);
  const roots = stage.updates.map((update) => update.value);
  const planeOf = planesOf(model, roots, slowest);
  const outermost = new Set([
    ...roots,
    ...inOrder(roots).flatMap((node) => (planeOf(node) === 'mixed' ? node.operands : [])),
  ]);
  const inPlane = (root: Node, distance: number): Node =>
    substitute(root, (node) =>
      node.kind === 'read'
        ? resolver.padded(
            node,
            withComponent(node.offset, slowest, distance),
            (slowest - 1) as Axis,
          )
        : undefined,
    );
  return foldGraph<Node>(roots, (node, operands) => {
    const plane = planeOf(node);
    if (typeof plane === 'object' && outermost.has(node)) {
      const { faces, distance } = plane;
      return resolver.across(slowest, faces, distance, inPlane(node, distance), (image, from) =>
        inPlane(node, image.index - from),
      );
    }
    return node.kind === 'read'
      ? resolver.padded(node, node.offset, slowest)
      : rebuild(node, operands);
  });
}

const resolvedStages = new WeakMap<Stage, (value: Node) => Node>();

export function resolveBoundaries(model: Model, { stage, value }: Making): Node {
  const resolved = resolvedStages.get(stage) ?? resolveStage(model, stage);
  resolvedStages.set(stage, resolved);
  return resolved(value);
}
