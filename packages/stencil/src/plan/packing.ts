/** Stores only the layers that a field lives in, where one block holds the whole grid. */
import type { Model, Packing } from '../ir/model.js';
import { wraps } from '../ir/reach.js';
import { isEmpty, cellsOf, slice } from '../ir/region.js';
import {
  AXES,
  roundDown,
  roundUp,
  ZERO,
  type Reach,
  type Region,
  type Vector,
} from '../ir/space.js';

/** Boxes begin and end at multiples of this along x, so that no aligned vector lies in two. */
const ALIGNMENT = 8;

/** Whole planes first, then whole rows of the planes between, then the ends of the rows that are left. */
export function shellOf(
  shape: Vector,
  { low, high }: Reach,
  alignment = 1,
): { boxes: Region[]; core: Region } {
  const boxes: Region[] = [];
  let core: Region = { low: ZERO, high: [roundUp(shape[0], alignment), shape[1], shape[2]] };
  for (const axis of AXES.toReversed()) {
    const unit = axis === 0 ? alignment : 1;
    const first = roundUp(low[axis], unit);
    const end =
      high[axis] > 0 ? Math.max(first, roundDown(shape[axis] - high[axis], unit)) : Infinity;
    boxes.push(slice(core, axis, 0, first), slice(core, axis, end, Infinity));
    core = slice(core, axis, first, end);
  }
  return { boxes: boxes.filter((box) => !isEmpty(box)), core };
}

function packingOf(shape: Vector, within: Reach): Packing {
  let length = 0;
  const { boxes, core } = shellOf(shape, within, ALIGNMENT);
  const parts = boxes.map((region) => {
    const offset = length;
    length += cellsOf(region);
    return { region, offset };
  });
  return { parts, core, length: Math.max(ALIGNMENT, length) };
}

/** The same model, unless it has fields to pack. */
export function packed(model: Model): Model {
  const isRagged = wraps(model, 0) && model.shape[0] % ALIGNMENT !== 0;
  if (model.members > 1 || isRagged || !model.fields.some(({ within }) => within)) return model;
  const packings = new Map<string, Packing>();
  const fields = model.fields.map((field) => {
    if (!field.within) return field;
    const key = JSON.stringify(field.within);
    if (!packings.has(key)) packings.set(key, packingOf(model.shape, field.within));
    return { ...field, packing: packings.get(key) };
  });
  return { ...model, fields };
}
