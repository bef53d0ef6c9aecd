/**
 * Lets a launch take monitors although a stage of sources comes after it. It leaves out the pieces of
 * rows that the sources bear on, and a small launch takes those once the sources are in.
 */
import {
  constant,
  convert,
  lookup,
  operation,
  place,
  select,
  sizePlus,
} from '../ir/graph/build.js';
import { isFloat, type Node, type Table } from '../ir/graph/node.js';
import type { Model, Monitor } from '../ir/model.js';
import type { PointSet } from '../ir/points.js';
import { wraps } from '../ir/reach.js';
import { modulo, perAxis, type Axis, type Reach } from '../ir/space.js';
import type { MonitorGroup } from './fusion.js';
import { pointCellsOf } from './point-cells.js';

/** At most, so that a word has a bit for each. */
export const PIECES_PER_ROW = 32;

/** Shorter pieces would be fetched with their neighbours anyway. */
const LEAST_PIECE_BITS = 3;

/** Of all cells. With more, little is saved. */
const MOST_SHARE = 1 / 4;

export interface Pieces {
  /** In each. */
  readonly cells: number;
  /** For each: its row times {@link PIECES_PER_ROW}, plus its place in that. */
  readonly list: Table;
}

export interface SplitMonitors {
  readonly far: MonitorGroup;
  readonly near: MonitorGroup;
}

/** For each row, a bit for each piece that has a cell within whose reach a source lies. */
function marksOf(model: Model, sets: readonly PointSet[], reach: Reach, bits: number): Uint32Array {
  const { shape } = model;
  const { count, integers } = pointCellsOf(sets, shape);
  const isRing = perAxis((axis) => wraps(model, axis));
  const around = (axis: Axis, centre: number, visit: (place: number) => void): void => {
    for (let place = centre - reach.high[axis]; place <= centre + reach.low[axis]; place++) {
      if (isRing[axis] || (place >= 0 && place < shape[axis])) visit(modulo(place, shape[axis]));
    }
  };
  const marks = new Uint32Array(shape[1] * shape[2]);
  for (let cell = 0; cell < count; cell++) {
    let mark = 0;
    around(0, integers[4 * cell]!, (x) => (mark |= 1 << (x >> bits)));
    around(2, integers[4 * cell + 2]!, (z) =>
      around(1, integers[4 * cell + 1]!, (y) => (marks[y + shape[1] * z]! |= mark)),
    );
  }
  return marks;
}

function listOf(marks: Uint32Array): Uint32Array {
  const list: number[] = [];
  marks.forEach((mark, row) => {
    for (let piece = 0; mark !== 0; piece++, mark >>>= 1)
      if (mark & 1) list.push(row * PIECES_PER_ROW + piece);
  });
  return Uint32Array.from(list);
}

/** What a cell may add without changing the result. */
function neutralOf({ reduction, value: { type } }: Monitor): Node {
  if (reduction === 'sum') return constant(type, 0);
  const [least, greatest] = isFloat(type)
    ? [-Infinity, Infinity]
    : type === 'u32'
      ? [0, 2 ** 32 - 1]
      : [-(2 ** 31), 2 ** 31 - 1];
  return constant(type, reduction === 'max' ? least : greatest);
}

/** Undefined where rows are too short, or the sources bear on too much of the grid. */
export function splitNearSources(
  model: Model,
  group: MonitorGroup,
  sets: readonly PointSet[],
): SplitMonitors | undefined {
  const [width, height, depth] = model.shape;
  if (width < PIECES_PER_ROW) return undefined;
  const bits = Math.max(LEAST_PIECE_BITS, Math.ceil(Math.log2(width / PIECES_PER_ROW)));
  const marks = marksOf(model, sets, group.access.reach, bits);
  const list = listOf(marks);
  const cells = 2 ** bits;
  if (list.length === 0 || list.length * cells > MOST_SHARE * width * height * depth)
    return undefined;

  const int = (value: number): Node => constant('i32', value);
  const tableOf = (name: string, values: Uint32Array): Table => ({
    name,
    type: 'u32',
    values,
    isData: true,
  });
  const row = operation('add', place(1), operation('multiply', place(2), sizePlus(1)));
  const lastRow = operation('subtract', operation('multiply', sizePlus(1), sizePlus(2)), int(1));
  const mark = lookup(tableOf('near_sources', marks), row, lastRow);
  const piece = convert('u32', operation('shiftRight', place(0), int(bits)));
  const bit = operation('shiftLeft', constant('u32', 1), piece);
  const isNear = convert('bool', operation('and', mark, bit));
  const monitors = group.monitors.map((monitor) => ({
    ...monitor,
    value: select(isNear, neutralOf(monitor), monitor.value),
  }));
  return {
    far: { ...group, monitors },
    near: { ...group, pieces: { cells, list: tableOf('pieces', list) } },
  };
}
