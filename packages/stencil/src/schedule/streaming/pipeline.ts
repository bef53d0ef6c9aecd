/** A streaming kernel as data: what is printed, and what the cost model counts. */
import { nodesOf } from '../../graph/walk.js';
import type { Pass, Sweep } from '../../kernel/pass.js';
import type { Model } from '../../model/model.js';
import type { StreamingSchedule } from '../schedule.js';
import { expand, type Expansion } from './expand.js';
import { registersOf, timeTerms, type Timing } from './timing.js';
import { tilingOf, type Tiling } from './tiling.js';

export interface Pipeline extends Expansion {
  readonly model: Model;
  readonly pass: Pass;
  readonly schedule: StreamingSchedule;
  readonly tiling: Tiling;
  readonly timing: Timing;
  /** Local memory that one work-item publishes to in a turn. */
  readonly publishedBytes: number;
}

/** A loop on data might never end on the leftovers that tiles hold in their margins. */
export function canStream({ stages }: Pick<Sweep, 'stages'>): boolean {
  const values = stages.flatMap((stage) => stage.updates.map((update) => update.value));
  return nodesOf('loop', values).length === 0;
}

export function pipelineOf(model: Model, pass: Pass, schedule: StreamingSchedule): Pipeline {
  const tiling = tilingOf(model, pass, schedule);
  const expansion = expand(model, pass, schedule, tiling);
  const publishedBytes = expansion.terms
    .filter((term) => term.kind === 'publish')
    .reduce((bytes, term) => bytes + 4 * registersOf(term) * term.inputs.length, 0);
  const timing = timeTerms(expansion.terms, schedule.prefetch);
  return { ...expansion, model, pass, schedule, tiling, timing, publishedBytes };
}
