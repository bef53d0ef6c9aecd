/** The part of a streaming kernel that adds a work-item's cells to reductions. */
import { indent } from '../../kernel/expression.js';
import { CELLS_PER_FLUSH } from '../../kernel/reductions.js';
import { plus } from '../places.js';
import type { Pipeline } from './pipeline.js';
import { ownsRow } from './print-memory.js';

/** A power of two. Below 1 where a single turn has too many cells. */
function turnsPerFlush({ schedule, tiling }: Pipeline): number {
  const cells = schedule.lanes * (tiling.y?.cells ?? 1);
  return 2 ** Math.floor(Math.log2(CELLS_PER_FLUSH / cells));
}

export function obstacleToReducing(pipeline: Pipeline): string | undefined {
  const overflows = pipeline.reductions && turnsPerFlush(pipeline) < 1;
  return overflows ? 'a work-item has too many cells to sum' : undefined;
}

export function printReduce(
  pipeline: Pipeline,
  { index, row }: { readonly index: number; readonly row: number },
  lag: number,
  cells: readonly string[],
): string[] {
  const reduced = cells.map((value, lane) => {
    const place = plus('x', lane);
    return { value, counts: `(${place} >= own_low_x) & (${place} < own_high_x)` };
  });
  const additions = pipeline.reductions?.add(index, reduced) ?? [];
  return [`if (${ownsRow(pipeline, row, lag)}) {`, ...indent(additions), '}'];
}

export function printFlush(pipeline: Pipeline): string[] {
  const flush = pipeline.reductions?.flush ?? [];
  if (flush.length === 0) return [];
  return [`if ((turn & ${turnsPerFlush(pipeline) - 1}) == 0) {`, ...indent(flush), '}'];
}
