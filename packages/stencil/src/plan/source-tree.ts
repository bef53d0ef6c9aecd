/**
 * Lets a cell find its sources in a few loads, from a table that grows with the cells that they touch.
 *
 * The table starts with a word for each plane along the march: where its rows' nodes lie. A node is a
 * pair: a mask of its 32 pieces that hold a source, and where the nodes of those lie. A single cell's pair
 * is where its entries start and end. An entry is a set, an index in that, and the bits of a weight.
 *
 * After the planes comes a word for each span of 32 planes, by which a march passes over the rest: 0, or
 * where its blocks lie. A block has a bit for each plane in which it holds a source.
 */
import type { SourceTree } from '../ir/graph/node.js';
import type { Model } from '../ir/model.js';
import type { PointSet } from '../ir/points.js';
import { marchAxis, wraps } from '../ir/reach.js';
import { hasLiteralSize } from './literal-size.js';
import { pointCellsOf } from './point-cells.js';

const LEVEL_BITS = 5;

/** The cells of a block, along x and y. */
export const BLOCK = [32, 8] as const;

export const wordsPerEntry = ({ real }: Model): number => (real === 'f64' ? 4 : 3);

/** A kernel that serves any size has the tree of so wide a grid. */
const COMMON_WIDTH = 2 ** 15;

function shiftsFor(model: Model): number[] {
  const width = Math.max(model.shape[0], hasLiteralSize(model) ? 1 : COMMON_WIDTH);
  const shifts = [Math.max(0, Math.ceil(Math.log2(width)) - LEVEL_BITS)];
  while (shifts.at(-1)! > 0) shifts.push(Math.max(0, shifts.at(-1)! - LEVEL_BITS));
  return shifts;
}

/** A tile that wraps around may step over a short last block, so the first stands for that too. */
function blocksOf(model: Model, axis: 0 | 1, place: number): number[] {
  const block = Math.floor(place / BLOCK[axis]);
  const isShort = (block + 1) * BLOCK[axis] > model.shape[axis];
  return isShort && wraps(model, axis) ? [block, 0] : [block];
}

function tableOf(model: Model, sets: readonly PointSet[], shifts: readonly number[]): Int32Array {
  const { count, integers, weights } = pointCellsOf(sets, model.shape);
  const march = marchAxis(model);
  const [planes, rows] = [model.shape[march], march === 2 ? model.shape[1] : 1];
  const at = (cell: number, column: number): number => integers[4 * cell + column]!;
  const startsPlane = (cell: number): boolean =>
    cell === 0 || at(cell, march) !== at(cell - 1, march);
  const startsPiece = (cell: number, shift: number): boolean =>
    startsPlane(cell) ||
    at(cell, 1) !== at(cell - 1, 1) ||
    at(cell, 0) >> shift !== at(cell - 1, 0) >> shift;
  const startsSpan = (cell: number): boolean =>
    cell === 0 || at(cell, march) >> 5 !== at(cell - 1, march) >> 5;
  const countOf = (starts: (cell: number) => boolean): number => {
    let found = 0;
    for (let cell = 0; cell < count; cell++) found += Number(starts(cell));
    return found;
  };

  const [across, down] = [Math.ceil(model.shape[0] / BLOCK[0]), Math.ceil(rows / BLOCK[1])];
  const firstSpan = planes + Math.ceil(planes / 32);
  // Planes with no source share the first rows, which stay empty.
  const emptyRows = firstSpan + across * down * countOf(startsSpan);
  let length = emptyRows + 2 * rows * (1 + countOf(startsPlane));
  const nodes = shifts.map((shift) => {
    const first = length;
    length += 2 * countOf((cell) => startsPiece(cell, shift));
    return first - 2;
  });
  const [firstEntry, stride] = [length, wordsPerEntry(model)];
  const table = new Int32Array(firstEntry + stride * weights.length).fill(emptyRows, 0, planes);

  for (let cell = 0, firstRow = emptyRows; cell < count; cell++) {
    if (startsPlane(cell)) table[at(cell, march)] = firstRow += 2 * rows;
    let node = firstRow + (march === 2 ? 2 * at(cell, 1) : 0);
    for (const [level, shift] of shifts.entries()) {
      if (startsPiece(cell, shift)) nodes[level]! += 2;
      if (table[node] === 0) table[node + 1] = nodes[level]!;
      table[node]! |= 1 << (at(cell, 0) >> shift);
      node = nodes[level]!;
    }
    table[node] = firstEntry + stride * (cell > 0 ? at(cell - 1, 3) : 0);
    table[node + 1] = firstEntry + stride * at(cell, 3);
  }
  for (let cell = 0, span = firstSpan - across * down; cell < count; cell++) {
    const plane = at(cell, march);
    if (startsSpan(cell)) table[planes + (plane >> 5)] = span += across * down;
    for (const row of march === 2 ? blocksOf(model, 1, at(cell, 1)) : [0]) {
      for (const column of blocksOf(model, 0, at(cell, 0)))
        table[span + row * across + column]! |= 1 << plane;
    }
  }
  const bits = new Int32Array((model.real === 'f64' ? weights : new Float32Array(weights)).buffer);
  for (let entry = 0, word = 0; entry < weights.length; entry++) {
    const first = firstEntry + stride * entry;
    table[first] = integers[4 * count + 2 * entry]!;
    table[first + 1] = integers[4 * count + 2 * entry + 1]!;
    for (let part = 2; part < stride; part++) table[first + part] = bits[word++]!;
  }
  return table;
}

export function sourceTreeOf(model: Model, sets: readonly PointSet[]): SourceTree {
  const shifts = shiftsFor(model);
  let values: Int32Array | undefined;
  return {
    shifts,
    table: {
      name: 'sources',
      type: 'i32',
      isData: true,
      // A plan is also made where nothing runs.
      get values() {
        return (values ??= tableOf(model, sets, shifts));
      },
    },
  };
}
