/** The order of cells in a page of the backing store, and in a staging buffer. */
import type { Axis, PerAxis, Vector } from '../../ir/space.js';

/**
 * Puts the sweep's axis last, so that a visit's share of a chunk is one run of memory. Rows stay
 * whole, so only y is ever moved. Applied twice, it gives the usual order again.
 */
export function inPageOrder<Item>([x, y, z]: PerAxis<Item>, axis: Axis): PerAxis<Item> {
  return axis === 1 ? [x, z, y] : [x, y, z];
}

/** From row to row and from plane to plane, in a box that is stored in that order with no gaps. */
export function pageStrides(size: Vector, axis: Axis): [row: number, plane: number] {
  const [width, height] = inPageOrder(size, axis);
  const [, row, plane] = inPageOrder([1, width, width * height], axis);
  return [row, plane];
}
