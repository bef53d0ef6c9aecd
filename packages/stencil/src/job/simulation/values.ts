/** A program's arrays as the grids that a run reads and writes. */
import {
  arrayGrid,
  cellCount,
  formatShape,
  type ArrayGrid,
  type Box,
  type CellArray,
  type ReadableGrid,
  type Shape,
} from '@halocline/grid';
import type { Model } from '../../ir/model.js';
import { AXIS_NAMES, perAxis, type Region } from '../../ir/space.js';
import { outlineOf } from '../../language/analysis/bindings.js';
import { checkKeys } from '../../language/file/options.js';
import { StencilError } from '../../language/file/site.js';
import type { Stencil } from '../../language/file/stencil.js';
import { InputSet, type Input } from '../inputs.js';
import { selectFields, type Selection } from '../selection.js';
import { isTableOf } from '../tables.js';
import { unpaddedShape } from '../views.js';
import type { FieldValues } from './simulation.js';

export function gridOf(selection: Selection, cells: CellArray, shape: Shape): ArrayGrid {
  const whole = selection.hasComponents ? [...shape, selection.fields.length] : shape;
  if (cells.length === cellCount(whole)) return arrayGrid(cells, whole);
  throw new StencilError(
    `${selection.name} is ${formatShape(whole)}, which is ${cellCount(whole)} cells, ` +
      `but its array has ${cells.length}.`,
  );
}

export function inputSetOf(
  stencil: Stencil,
  values: FieldValues,
  stated: Shape | undefined,
  takesBatch = false,
): InputSet {
  const outline = outlineOf(stencil);
  const tables = new Map<string, ReadableGrid>();
  const inputs = Object.entries(values).flatMap(([name, value]): Input | [] => {
    const isArray = ArrayBuffer.isView(value);
    if (!isArray && typeof value?.read !== 'function') {
      throw new StencilError(`The input for ${name} must be a typed array or a grid.`);
    }
    if (isTableOf(stencil, name)) {
      tables.set(name, isArray ? arrayGrid(value, [value.length]) : value);
      return [];
    }
    const selection = selectFields(outline.fields, name);
    if (!isArray) return { selection, grid: value };
    const shape = stated ?? outline.shape;
    if (shape) return { selection, grid: gridOf(selection, value, shape) };
    throw new StencilError(`The array for ${name} does not tell the grid's shape. Give a shape.`);
  });
  const set = new InputSet(inputs, stated, tables);
  if (takesBatch || cellCount(set.batch) === 1) return set;
  throw new StencilError('A simulation holds one grid, but an input has further axes. Use runJob.');
}

/** @throws {@link StencilError} unless the box lies in the grid. */
export function checkBox(box: Box, shape: Shape, owner: string): void {
  checkKeys(box, `${owner}'s box`, ['origin', 'size']);
  const { origin, size } = box;
  const isList = (list: unknown): boolean =>
    Array.isArray(list) &&
    list.length === shape.length &&
    list.every((each) => Number.isInteger(each) && each >= 0);
  if (!isList(origin) || !isList(size)) {
    throw new StencilError(
      `${owner}'s box needs an origin and a size, each of ${shape.length} whole numbers from 0, x first.`,
    );
  }
  if (shape.every((length, axis) => origin[axis]! + size[axis]! <= length)) return;
  throw new StencilError(
    `A box of ${formatShape(size)} at (${origin.join(', ')}) does not lie in the grid, which is ${formatShape(shape)}. Sizes are x first.`,
  );
}

/** A box of the user's grid in the places of the model's, which may lack axes of one cell. */
export function regionOf(model: Model, shape: Shape, { origin, size }: Box): Region {
  const inner = unpaddedShape(model);
  const long = [...shape.keys()].filter((axis) => shape[axis]! > 1);
  const own = perAxis((axis) => (inner[axis] > 1 ? long.shift()! : -1));
  const extent = perAxis((axis) => size[own[axis]] ?? 1);
  const low = perAxis((axis) => {
    const start = origin[own[axis]] ?? 0;
    const isReversed = model.reversed.includes(AXIS_NAMES[axis]);
    return model.padding.low[axis] + (isReversed ? inner[axis] - start - extent[axis] : start);
  });
  return { low, high: perAxis((axis) => low[axis] + extent[axis]) };
}

/** A grid of `shape`, of which only the box that `part` holds may be read or written. */
export function placedAt(part: ArrayGrid, { origin }: Box, shape: Shape): ArrayGrid {
  const within = (box: Box): Box => ({
    origin: box.origin.map((start, axis) => start - (origin[axis] ?? 0)),
    size: box.size,
  });
  return {
    ...part,
    shape: [...shape, ...part.shape.slice(shape.length)],
    read: (box, ...rest) => part.read(within(box), ...rest),
    write: (box, ...rest) => part.write(within(box), ...rest),
  };
}
