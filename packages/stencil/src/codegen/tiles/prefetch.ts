/**
 * Only the first and last levels touch memory, and a core would compute nothing while they waited.
 * So every level takes a share of the rows that the next turn will need, and fetches them as it goes.
 */
import { inputName, outputName } from '../signature.js';
import { AXIS_NAMES, perAxis, range, type Axis, type Vector } from '../../ir/space.js';
import { plus, printHeld } from '../places.js';
import { rowsOf } from './band.js';
import type { TilePlan } from './plan.js';
import { cellType, type Parameter } from './rows.js';

/** The rows of a field that a turn is the first to read, counted from the turn's own. */
function freshRowsOf({ levels, band }: TilePlan, field: number): Vector[] {
  const leads = levels.flatMap(({ sources, lag }) =>
    sources
      .filter(({ version }) => !version.made && version.field === field)
      .map(({ reach }) => perAxis((axis) => reach.high[axis] - lag[axis])),
  );
  const furthest = (among: readonly Vector[], axis: Axis): number =>
    among.reduce((most, lead) => Math.max(most, lead[axis]), -Infinity);
  const firstPlane = furthest(leads, 2);
  return rowsOf(band).map(([, row, plane]) => {
    const reaching = leads.filter((lead) => lead[2] + band[2] > firstPlane + plane);
    return [0, furthest(reaching, 1) + row, firstPlane + plane];
  });
}

/** A row's place along an axis as an index into the block. */
type Indexer = (axis: Axis, place: string) => string;

/** Another core's rows are left alone. */
const printOwned: Indexer = (axis, place) => {
  const name = AXIS_NAMES[axis];
  return `(clamp(${place}, own_low_${name}, own_high_${name} - 1) - origin_${name})`;
};

function printNext(plan: TilePlan, buffer: string, row: Vector, indexOf: Indexer): string {
  const along = (axis: Axis): string => indexOf(axis, plus(`next_${AXIS_NAMES[axis]}`, row[axis]));
  const planes = plan.march === 2 ? ` + ${along(2)} * plane_pitch` : '';
  return `${buffer} + (${along(1)} * row_pitch${planes})`;
}

/** For each level. The arguments speak of `next_y` and `next_z`. */
export function prefetchesOf(plan: TilePlan): Parameter[][] {
  const { model, pass, levels, band } = plan;
  const printAnywhere: Indexer = (axis, place) => printHeld(model, axis, place);
  const isWhole = (field: number): boolean => !model.fields[field]!.packing;
  const read = pass.inputs.filter(isWhole).flatMap((field) =>
    freshRowsOf(plan, field).map((row) => ({
      field,
      start: printNext(plan, inputName(model, field), row, printAnywhere),
    })),
  );
  const cachedOutputs = plan.bypassesCache
    ? []
    : pass.outputs.filter(({ field }) => isWhole(field));
  const written = cachedOutputs.flatMap(({ field, version }) => {
    const { lag } = levels.find(({ made }) => made.order === version.made?.order)!;
    return rowsOf(band).map((row) => {
      const lagging = perAxis((axis) => row[axis] - lag[axis]);
      return { field, start: printNext(plan, outputName(model, field), lagging, printOwned) };
    });
  });

  // Some rows are fetched twice if that gives all levels as many, so that they can share a function.
  const rows = [...written, ...read];
  const share = Math.ceil(rows.length / levels.length);
  const stride = rows.length / (share * levels.length);
  return levels.map((_, level) =>
    range(share).map((index) => {
      const { field, start } = rows[Math.floor((level * share + index) * stride)]!;
      const declaration = `global const ${cellType(plan, field)} *ahead${index}`;
      return { declaration, argument: start };
    }),
  );
}
