/**
 * The part of a streaming kernel that adds a work-item's cells to reductions. Turns only set their
 * cells aside, since a branch within them keeps a compiler from overlapping their work.
 */
import { C_TYPES } from '../../ir/graph/literals.js';
import { BATCH } from '../monitors/reducer.js';
import { valueTypeOf } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { range } from '../../ir/space.js';
import { plus } from '../places.js';
import type { Pipeline } from './pipeline.js';
import { ownsRow } from './print-memory.js';
import { byConsumers } from './print-roles.js';

const cellsPerTurn = ({ schedule, tiling }: Pipeline): number =>
  schedule.lanes * (tiling.y?.cells ?? 1);

/**
 * The cell whose ownership stands for this one's. The region is the whole grid, so only the grid's
 * last vector can be owned in part, and all other cells go with the first of their vector.
 */
function decidingCell({ tiling: { width, x } }: Pipeline, cell: number): number {
  const lane = cell % width;
  return lane < (x.gridSize % width || width) ? cell - lane : cell;
}

export function printSettingAside(
  pipeline: Pipeline,
  { index, row }: { readonly index: number; readonly row: number },
  lag: number,
  cells: readonly string[],
): string[] {
  return cells.flatMap((value, lane) => {
    const [slot, place] = [plus('first_aside', row * cells.length + lane), plus('x', lane)];
    const owns = `${ownsRow(pipeline, row, lag)} & (${place} >= own_low_x) & (${place} < own_high_x)`;
    return [
      `aside${index}[${slot}] = ${value};`,
      ...(decidingCell(pipeline, lane) === lane ? [`owns_aside${index}[${slot}] = ${owns};`] : []),
    ];
  });
}

/**
 * Some turns in a row, with the reductions after them.
 * @param repeat Prints a loop over `copy` around a turn.
 */
export function printReducing(
  pipeline: Pipeline,
  turn: readonly string[],
  copies = 1,
  repeat = (lines: readonly string[]): readonly string[] => lines,
): readonly string[] {
  const { model, pass, reductions } = pipeline;
  if (!reductions) return repeat(turn);
  const perTurn = cellsPerTurn(pipeline);
  if (copies > 1 && copies * perTurn > BATCH) return repeat(printReducing(pipeline, turn));
  const slots = range(copies * perTurn);
  return [
    ...pass.reduced.flatMap(({ field }, index) => [
      `${C_TYPES[valueTypeOf(fieldAt(model, field).type)]} aside${index}[${slots.length}];`,
      `bool owns_aside${index}[${slots.length}];`,
    ]),
    ...repeat([`const int first_aside = ${copies > 1 ? `copy * ${perTurn}` : 0};`, ...turn]),
    ...byConsumers(
      pipeline.tiling,
      pass.reduced.flatMap((_, index) =>
        reductions.add(
          index,
          slots.map((slot) => ({
            value: `aside${index}[${slot}]`,
            counts: `owns_aside${index}[${decidingCell(pipeline, slot)}]`,
          })),
        ),
      ),
    ),
  ];
}
