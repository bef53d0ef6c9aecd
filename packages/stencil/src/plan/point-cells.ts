/** Turns points and their cells into cells and their points, so that each cell has one writer, and no atomics. */
import { forEachCell, widthsOf, type PointSet } from '../ir/points.js';
import { AXES, type Vector } from '../ir/space.js';

export interface PointCells {
  readonly count: number;
  /** For each cell: x, y, z, and the end of its entries. Then for each entry: a set, and an index in that. */
  readonly integers: Int32Array;
  /** For each entry. Those of a cell are in the order of their points. */
  readonly weights: Float64Array;
}

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;

/** A stable radix sort of `order` by `keys`, all of which lie below `limit`. */
function sortedBy(order: Uint32Array, keys: Int32Array, limit: number): Uint32Array {
  for (let shift = 0; 2 ** shift < limit; shift += DIGIT_BITS) {
    const [starts, sorted] = [new Uint32Array(DIGITS + 1), new Uint32Array(order.length)];
    for (let entry = 0; entry < order.length; entry++)
      starts[((keys[entry]! >> shift) & (DIGITS - 1)) + 1]!++;
    for (let digit = 0; digit < DIGITS; digit++) starts[digit + 1]! += starts[digit]!;
    for (let place = 0, entry = order[0]!; place < order.length; entry = order[++place]!)
      sorted[starts[(keys[entry]! >> shift) & (DIGITS - 1)]!++] = entry;
    order = sorted;
  }
  return order;
}

function invert(sets: readonly PointSet[], shape: Vector): PointCells {
  const room = sets.reduce((sum, set) => sum + widthsOf(set).reduce((a, b) => a * b, set.count), 0);
  const column = (): Int32Array => new Int32Array(room);
  const [xs, ys, zs, owners, indices, shares] = [
    column(),
    column(),
    column(),
    column(),
    column(),
    new Float64Array(room),
  ];
  let length = 0;
  for (const [number, set] of sets.entries()) {
    forEachCell(set, shape, (point, x, y, z, weight) => {
      xs[length] = x;
      ys[length] = y;
      zs[length] = z;
      owners[length] = number;
      indices[length] = point;
      shares[length++] = weight;
    });
  }
  const order = AXES.reduce<Uint32Array>(
    (partly, axis) => sortedBy(partly, [xs, ys, zs][axis]!, shape[axis]),
    new Uint32Array(length).map((_, entry) => entry),
  );

  const ends = new Uint8Array(length);
  let count = 0;
  for (let place = 0; place < length; place++) {
    const entry = order[place]!;
    const next = order[place + 1] ?? -1;
    const isLast =
      next < 0 || xs[entry] !== xs[next] || ys[entry] !== ys[next] || zs[entry] !== zs[next];
    count += ends[place] = Number(isLast);
  }
  const [integers, weights] = [new Int32Array(4 * count + 2 * length), new Float64Array(length)];
  for (let place = 0, cell = 0; place < length; place++) {
    const entry = order[place]!;
    integers[4 * count + 2 * place] = owners[entry]!;
    integers[4 * count + 2 * place + 1] = indices[entry]!;
    weights[place] = shares[entry]!;
    if (ends[place]) integers.set([xs[entry]!, ys[entry]!, zs[entry]!, place + 1], 4 * cell++);
  }
  return { count, integers, weights };
}

const known = new WeakMap<readonly PointSet[], PointCells>();

export function pointCellsOf(sets: readonly PointSet[], shape: Vector): PointCells {
  if (!known.has(sets)) known.set(sets, invert(sets, shape));
  return known.get(sets)!;
}
