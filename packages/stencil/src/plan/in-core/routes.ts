/** Which cells a rank sends to which, and which it gets. */
import type { Part } from '../cuts.js';
import { sourcesOf, withHalo, type Domain } from '../halo.js';
import { intersect, shell } from '../../ir/region.js';
import { widest, type Reach, type Region } from '../../ir/space.js';
import type { Shares } from './decomposition.js';

export interface Piece {
  /** Which of this rank's parts has it. */
  readonly member: number;
  readonly region: Region;
}

/** By peer. Both ends of a route list its pieces in the same order. */
export type Routes = ReadonlyMap<number, readonly Piece[]>;

export interface Traffic {
  readonly outgoing: Routes;
  readonly incoming: Routes;
}

/**
 * What gives every part the cells that it wants and does not own.
 *
 * @param within No part wants a cell further from its own. By default it wants all of those.
 */
export function trafficOf(
  { shares, domain, rank }: { shares: Shares; domain: Domain; rank: number },
  within: Reach,
  wantedBy = (part: Part): Region => withHalo(domain, part.region, within),
): Traffic {
  const mine = shares.partsOf(rank);
  const members = new Map(mine.map(({ index }, member) => [index, member]));
  const eitherWay = widest(within, { low: within.high, high: within.low });
  const near = mine
    .flatMap(({ region }) => [...sourcesOf(shares.cuts, withHalo(domain, region, eitherWay))])
    .map(({ owner }) => owner.index);

  const traffic = { outgoing: new Map(), incoming: new Map() };
  const add = (routes: Map<number, Piece[]>, here: Part, there: Part, region: Region): void => {
    const [member, peer] = [members.get(here.index), shares.ownerOf(there)];
    if (member === undefined) return;
    if (!routes.has(peer)) routes.set(peer, []);
    routes.get(peer)!.push({ member, region });
  };
  for (const index of [...new Set(near)].sort((a, b) => a - b)) {
    const part = shares.parts[index]!;
    const wanted = wantedBy(part);
    for (const side of shell(wanted, intersect(wanted, part.region))) {
      for (const { owner, inGrid, inRegion } of sourcesOf(shares.cuts, side)) {
        add(traffic.outgoing, owner, part, inGrid);
        add(traffic.incoming, part, owner, inRegion);
      }
    }
  }
  return traffic;
}
