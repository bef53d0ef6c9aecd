/** Points that may lie between cells, each with weights for the cells in a window around it. */
import { AXES, perAxis, type Reach, type Vector } from './space.js';

export interface PointSet {
  readonly count: number;
  /** x, y and z of each, in cells from the first after the padding. */
  readonly places: Float64Array;
  /** Likewise the cell at or below each, in the padded grid. */
  readonly anchors: Int32Array;
  /** Around an anchor. On a wrapped axis it may overhang the grid; elsewhere its weights there are 0. */
  readonly window: Reach;
  /** For each point, those along x, then y, then z. A cell's weight is the product of its three. */
  readonly weights: Float64Array;
}

export function widthsOf({ window }: Pick<PointSet, 'window'>): Vector {
  return perAxis((axis) => window.low[axis] + 1 + window.high[axis]);
}

/** Visits each point's cells that have a weight, wrapped into a grid of `shape`. */
export function forEachCell(
  set: PointSet,
  shape: Vector,
  visit: (point: number, x: number, y: number, z: number, weight: number) => void,
): void {
  const { count, anchors, window, weights } = set;
  const [width, height, depth] = widthsOf(set);
  const at = (point: number, axis: 0 | 1 | 2, step: number): number =>
    (anchors[3 * point + axis]! - window.low[axis] + step + 4 * shape[axis]) % shape[axis];
  for (let point = 0; point < count; point++) {
    const first = point * (width + height + depth);
    for (let k = 0; k < depth; k++) {
      for (let j = 0; j < height; j++) {
        const across = weights[first + width + height + k]! * weights[first + width + j]!;
        for (let i = 0; across !== 0 && i < width; i++) {
          const weight = across * weights[first + i]!;
          if (weight !== 0) visit(point, at(point, 0, i), at(point, 1, j), at(point, 2, k), weight);
        }
      }
    }
  }
}

/** The box around all anchors, which has both its corners. */
export function boundsOf({ anchors }: PointSet): { first: Vector; last: Vector } {
  const [first, last] = [
    [Infinity, Infinity, Infinity],
    [0, 0, 0],
  ] as [number[], number[]];
  for (let index = 0; index < anchors.length; index += 3) {
    for (const axis of AXES) {
      first[axis] = Math.min(first[axis]!, anchors[index + axis]!);
      last[axis] = Math.max(last[axis]!, anchors[index + axis]!);
    }
  }
  return { first: perAxis((axis) => first[axis]!), last: perAxis((axis) => last[axis]!) };
}
