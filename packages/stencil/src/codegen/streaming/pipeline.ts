/** A streaming kernel as data: what is printed, and what the cost model counts. */
import { needsOf, type Pass } from '../../plan/pass.js';
import type { Reductions } from '../monitors/reducer.js';
import { isStoredTerm } from '../signature.js';
import type { Model } from '../../ir/model.js';
import { chained, times, widest, type Reach } from '../../ir/space.js';
import type { StreamingSchedule } from '../../plan/schedule.js';
import { asScheduled, overhangOfResults } from '../../plan/shared-terms.js';
import { expand, type Expansion } from './expand.js';
import { interiorOf, type Interior } from './interior.js';
import { ringsOf, type Ring } from './rings.js';
import { neededBy, type Term } from './terms.js';
import { registersOf, timeTerms, type Timing } from './timing.js';
import { exchangeReach, tilingOf, type Tiling } from '../../plan/tiling.js';

export interface Pipeline extends Expansion {
  readonly model: Model;
  readonly pass: Pass;
  readonly schedule: StreamingSchedule;
  /** Where the pass reduces anything. */
  readonly reductions: Reductions | undefined;
  readonly tiling: Tiling;
  readonly timing: Timing;
  readonly interior: Interior;
  /** The terms that bear on other rows of work-items. Producers compute only these. */
  readonly forOthers: ReadonlySet<Term>;
  readonly rings: readonly Ring[];
  /** For each input, how far beyond a work-group's own cells it is needed. */
  readonly needs: ReadonlyMap<number, Reach>;
  /** Local memory that one work-item publishes to in a turn. */
  readonly publishedBytes: number;
  /**
   * Whether a barrier follows a turn's loads. In a long turn, a compiler would otherwise sink them to
   * their first use, and then wait for them.
   */
  readonly pinsLoads: boolean;
}

/** A cell beyond a face reads images, which lie up to twice as far back as it is out. */
function needsWithOverhang(model: Model, pass: Pass): Map<number, Reach> {
  const { low, high } = overhangOfResults(pass);
  const back = times(widest({ low, high }, { low: high, high: low }), 2);
  const needs = [...needsOf(model, pass)];
  return new Map(
    needs.map(([field, need]) => [field, isStoredTerm(model, field) ? need : chained(need, back)]),
  );
}

export function pipelineOf(
  statedModel: Model,
  statedPass: Pass,
  schedule: StreamingSchedule,
  reductions?: Reductions,
): Pipeline {
  const { model, pass } = asScheduled(statedModel, statedPass, schedule);
  const tiling = tilingOf(model, pass, schedule, exchangeReach(model, pass, schedule.reload));
  const expansion = expand(model, pass, schedule, tiling);
  const published = expansion.terms.filter((term) => term.kind === 'publish');
  const publishedBytes = published.reduce(
    (bytes, term) => bytes + 4 * registersOf(term) * term.inputs.length,
    0,
  );
  const pinsLoads =
    publishedBytes > 0 ||
    expansion.terms.some(({ kind }) => kind === 'shuffle' || kind === 'staged');
  const timing = timeTerms(expansion.terms, schedule);
  const interior = interiorOf(expansion, timing, tiling.march, model.shape[tiling.march]);
  const needs = needsWithOverhang(statedModel, statedPass);
  return {
    ...expansion,
    interior,
    forOthers: new Set(neededBy(published)),
    rings: ringsOf(model, expansion, timing, needs),
    needs,
    model,
    pass,
    schedule,
    reductions,
    tiling,
    timing,
    publishedBytes,
    pinsLoads,
  };
}
