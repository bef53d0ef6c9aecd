/** Boundary rules as graphs: a read that may leave the grid becomes selects on the cell's place. */
import { constant, operation, place, read, select, sizePlus, specialise } from './graph/build.js';
import type { Node, NodeOf } from './graph/node.js';
import type { FaceRule, Faces, Model, Stage } from './model.js';
import { fieldAt, reachOf } from './reach.js';
import { NO_REACH, perAxis, range, withComponent, type Axis, type Reach } from './space.js';

type Read = NodeOf<'read'>;

/** Where the rules send a place beyond the grid, and the faces that it is sent across. */
interface Image {
  readonly index: number;
  readonly crossings: readonly { readonly face: FaceRule; readonly outside: number }[];
}

export function imageOf(faces: Faces, size: number, outside: number): Image {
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
export function leavingPlaces(size: number, distance: number, ignored: number): number[] {
  const depths = range(Math.min(Math.abs(distance), size)).slice(ignored);
  return depths.map((depth) => (distance < 0 ? depth : size - 1 - depth));
}

/** The outer layers in which a stage drops all that it computes from neighbours. */
export function keptLayersOf(model: Model, { updates }: Stage): Reach {
  const reaches = updates.map(({ value }) => reachOf(model, [value]));
  const keptAt = (axis: Axis, side: 0 | 1): number =>
    Math.min(
      ...updates.map(({ field }, index) => {
        const face = fieldAt(model, field).boundary[axis][side];
        if (reaches[index]?.[side ? 'high' : 'low'][axis] === 0) return model.shape[axis];
        return face.rule === 'fixed' ? face.layers : 0;
      }),
    );
  return { low: perAxis((axis) => keptAt(axis, 0)), high: perAxis((axis) => keptAt(axis, 1)) };
}

/** By field, axis and side: whether a read beyond that face already finds its image there, or the face's value. */
export type HeldFaces = readonly (readonly (readonly boolean[])[])[];

export class BoundaryResolver {
  /** @param kept Layers from which no read needs its rule. */
  constructor(
    private readonly model: Pick<Model, 'shape' | 'fields'>,
    private readonly kept: Reach = NO_REACH,
    private readonly held: HeldFaces = [],
  ) {}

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
    const faces = this.model.fields[cell.field]!.boundary[axis];
    if (faces[0].rule === 'wrap') return this.within(cell, axis);
    const at = (index: number): Read => ({
      ...cell,
      offset: withComponent(cell.offset, axis, index - from),
    });
    const image = imageOf(faces, this.model.shape[axis], from + cell.offset[axis]);
    const isHeld = this.held[cell.field]?.[axis]?.[Number(from + cell.offset[axis] >= 0)];
    return image.crossings.reduceRight(
      (value, { face, outside }) => {
        if (face.rule === 'value')
          return isHeld ? value : this.atOutsideCell(face.value, at(outside), axis);
        if (face.rule === 'reflect' && face.rise)
          return operation('add', value, this.atOutsideCell(face.rise, at(outside), axis));
        if (face.rule !== 'odd' && face.rule !== 'odd-mirror') return value;
        if (!face.about) return operation('negate', value);
        const about = this.atOutsideCell(face.about, at(outside), axis);
        return operation('subtract', operation('add', about, about), value);
      },
      this.within(isHeld ? cell : at(image.index), axis),
    );
  }

  /** A face's expression at the cell that is read. Later axes have had their rules applied by then. */
  private atOutsideCell(expression: Node, { field, offset }: Read, axis: Axis): Node {
    const { boundary } = this.model.fields[field]!;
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
