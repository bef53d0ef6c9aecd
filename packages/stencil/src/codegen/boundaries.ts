/**
 * Turns boundary rules into selects on the cell's place. A read that remains is either inside the
 * grid (a wrapped axis has no outside), or its value is dropped. So a schedule needs to know no rule,
 * and may hold anything in the cells beyond a face, at every fused step.
 */
import {
  constant,
  operation,
  place,
  read,
  rebuild,
  select,
  sizePlus,
  specialise,
} from '../ir/graph/build.js';
import type { Node, NodeOf } from '../ir/graph/node.js';
import { foldGraph, inOrder } from '../ir/graph/walk.js';
import type { Definition } from '../plan/pass.js';
import type { FaceRule, Faces, Model, Stage } from '../ir/model.js';
import { fieldAt, reachOf } from '../ir/reach.js';
import { perAxis, range, withComponent, type Axis, type Reach } from '../ir/space.js';
import { marchAxis } from './places.js';

type Read = NodeOf<'read'>;

/** Where the rules send a place beyond the grid, and the faces that it is sent across. */
interface Image {
  readonly index: number;
  readonly crossings: readonly { readonly face: FaceRule; readonly outside: number }[];
}

function imageOf(faces: Faces, size: number, outside: number): Image {
  const crossings: { face: FaceRule; outside: number }[] = [];
  let index = outside;
  while (index < 0 || index >= size) {
    const isLow = index < 0;
    const face = faces[isLow ? 0 : 1];
    const edge = isLow ? 0 : size - 1;
    crossings.push({ face, outside: index });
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

  /** `inside`, which reads at `distance`, replaced by `beyond` at the places where that leaves the grid. */
  across(axis: Axis, distance: number, inside: Node, beyond: (from: number) => Node): Node {
    const ignored = this.kept[distance < 0 ? 'low' : 'high'][axis];
    const places = leavingPlaces(this.model.shape[axis], distance, ignored);
    const cases = places.map((from) => ({ from, value: beyond(from) }));
    const at = (from: number): Node =>
      distance < 0 ? int(from) : sizePlus(axis, from - this.model.shape[axis]);
    const deepest = cases.at(-1);
    if (deepest && cases.length > 1 && cases.every(({ value }) => value === deepest.value)) {
      const [lower, higher] =
        distance < 0 ? [place(axis), at(deepest.from)] : [at(deepest.from), place(axis)];
      return select(operation('lessEqual', lower, higher), deepest.value, inside);
    }
    return cases.reduce(
      (otherwise, { from, value }) =>
        select(operation('equal', place(axis), at(from)), value, otherwise),
      inside,
    );
  }

  /** A read with the rules of the axes up to `axis` applied: as if padded along x, then y, then z. */
  padded(cell: Read, axis: Axis): Node {
    return this.across(axis, cell.offset[axis], this.within(cell, axis), (from) =>
      this.beyond(cell, axis, from),
    );
  }

  /** A read that stays inside the grid along `axis`. */
  within(cell: Read, axis: Axis): Node {
    return axis === 0
      ? read(cell.type, cell.field, cell.offset)
      : this.padded(cell, (axis - 1) as Axis);
  }

  /** A read that leaves the grid along `axis`, from the place `from`. */
  beyond(cell: Read, axis: Axis, from: number): Node {
    const faces = fieldAt(this.model, cell.field).boundary[axis];
    if (faces[0].rule === 'wrap') return this.within(cell, axis);
    const at = (index: number): Read => ({
      ...cell,
      offset: withComponent(cell.offset, axis, index - from),
    });
    const image = imageOf(faces, this.model.shape[axis], from + cell.offset[axis]);
    return image.crossings.reduceRight(
      (value, { face, outside }) => {
        if (face.rule === 'value') return this.atOutsideCell(face.value, at(outside), axis);
        if (face.rule === 'reflect' && face.rise)
          return operation('add', value, this.atOutsideCell(face.rise, at(outside), axis));
        if (face.rule !== 'odd' && face.rule !== 'odd-mirror') return value;
        if (!face.about) return operation('negate', value);
        const about = this.atOutsideCell(face.about, at(outside), axis);
        return operation('subtract', operation('add', about, about), value);
      },
      this.within(at(image.index), axis),
    );
  }

  /** A face's expression at the cell that is read. Later axes have had their rules applied by then. */
  private atOutsideCell(expression: Node, { field, offset }: Read, axis: Axis): Node {
    const { boundary } = fieldAt(this.model, field);
    return specialise(expression, (node) => {
      if (node.kind !== 'place' || offset[node.axis] === 0) return undefined;
      const shifted = operation('add', node, int(offset[node.axis]));
      const isWrapped = node.axis > axis && boundary[node.axis][0].rule === 'wrap';
      return isWrapped ? wrapped(shifted, sizePlus(node.axis)) : shifted;
    });
  }
}

function wrapped(index: Node, size: Node): Node {
  const remainder = (value: Node): Node => operation('remainder', value, size);
  return remainder(operation('add', remainder(index), size));
}

/**
 * Gives each of a stage's values with its boundaries resolved. Along the grid's last axis, a select
 * goes around the largest subexpression that reads just one other plane. That subexpression stays
 * intact, so a marching schedule can take it over from the plane before: a partial sum, or a flux.
 */
function resolveStage(model: Model, stage: Stage): (value: Node) => Node {
  const axis = marchAxis(model);
  const resolver = new Resolver(model, stage);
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
