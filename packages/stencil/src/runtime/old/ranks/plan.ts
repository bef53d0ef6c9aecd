import { withHalo, type Domain } from '../../../plan/halo.js';
import { chained, NO_REACH, type Region } from '../../../ir/space.js';
import { reachOfPlay, type Play } from './balance.js';
import type { Grouping } from '../../../plan/in-core/halo-groups.js';
import type { Shares } from '../../../plan/in-core/decomposition.js';

/** All that the ranks have agreed on, and how this one lays out its blocks. */
export interface RankPlan {
  /** At the start. */
  readonly shares: Shares;
  readonly domain: Domain;
  readonly grouping: Grouping;
  readonly stride: number;
  /** All ranks are on one machine, where a message is a copy that its processor makes. */
  readonly isLocal: boolean;
  /** Absent where the cuts stay in place. */
  readonly play?: Play | undefined;
  readonly avoidedPitch?: number | undefined;
}

/** For each of a rank's parts, the cells that its block holds. */
export function heldBy(rank: number, { shares, domain, grouping, play }: RankPlan): Region[] {
  const around = chained(grouping.halo, play ? reachOfPlay(play) : NO_REACH);
  return shares.partsOf(rank).map(({ region }) => withHalo(domain, region, around));
}
