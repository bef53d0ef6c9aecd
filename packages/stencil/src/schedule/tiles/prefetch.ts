/**
 * Only the first and last levels touch memory, and a core would compute nothing while they waited.
 * So every level takes a share of the rows that the next turn will need, and fetches them as it goes.
 */
import { inputName, outputName } from '../../kernel/signature.js';
import { AXIS_NAMES, perAxis, range, type Axis, type Vector } from '../../model/space.js';
import { plus, printHeld } from '../places.js';
import { rowsOf } from './band.js';
import type { TilePlan } from './plan.js';
import { cellType, type Parameter } from './rows.js';

/** The row at which a field is first read, counted from the turn's. */
function leadOf({ levels }: TilePlan, field: number): Vector {
  const rows = levels.flatMap(({ sources, lag }) =>
    sources
      .filter(({ version }) => !version.made && version.field === field)
      .map(({ reach }) => perAxis((axis) => reach.high[axis] - lag[axis])),
  );
  return rows.reduce((lead, row) => ((row[2] - lead[2] || row[1] - lead[1]) > 0 ? row : lead));
}

/** A row's place along an axis as an index into the block. */
type Indexer = (axis: Axis, place: string) => string;

/** Another core's rows are left alone. */
const printOwned: Indexer = (axis, place) => {
  const name = AXIS_NAMES[axis];
  return `(clamp(${place}, own_low_${name}, own_high_${name} - 1) - origin_${name})`;
};

function nextBand(plan: TilePlan, buffer: string, lead: Vector, indexOf: Indexer): string[] {
  return rowsOf(plan.band).map((row) => {
    const along = (axis: Axis): string =>
      indexOf(axis, plus(`next_${AXIS_NAMES[axis]}`, lead[axis] + row[axis]));
    const planes = plan.march === 2 ? ` + ${along(2)} * plane_pitch` : '';
    return `${buffer} + (${along(1)} * row_pitch${planes})`;
  });
}

/** For each level. The arguments speak of `next_y` and `next_z`. */
export function prefetchesOf(plan: TilePlan): Parameter[][] {
  const { model, pass, levels } = plan;
  const read = pass.inputs.flatMap((field) => {
    const held: Indexer = (axis, place) => printHeld(model, axis, place);
    const starts = nextBand(plan, inputName(model, field), leadOf(plan, field), held);
    return starts.map((start) => ({ field, start }));
  });
  const written = pass.outputs.flatMap(({ field, version }) => {
    const { lag } = levels.find(({ made }) => made.order === version.made?.order)!;
    const starts = nextBand(plan, outputName(model, field), [0, -lag[1], -lag[2]], printOwned);
    return starts.map((start) => ({ field, start }));
  });

  // Some rows are fetched twice if that gives all levels as many, so that they can share a function.
  const rows = [...read, ...written];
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
