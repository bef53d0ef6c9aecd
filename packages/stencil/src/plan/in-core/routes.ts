/** Which cells a device's partitions get from which others, and which they give. */
import { shell } from '../../ir/region.js';
import { widest, type Reach, type Region } from '../../ir/space.js';
import type { Part } from '../cuts.js';
import { sourcesOf, withHalo, type Domain } from '../halo.js';
import type { Decomposition } from './decomposition.js';

export interface Piece {
  /** Which of the device's partitions has it. */
  readonly block: number;
  readonly region: Region;
}

/** By peer, which may be the device itself. Both ends of a route list its pieces in the same order. */
export type Routes = Map<number, Piece[]>;

/** What gives every partition the cells within reach that it does not own. */
export function routesOf(
  decomposition: Decomposition,
  domain: Domain,
  rank: number,
  reach: Reach,
): { outgoing: Routes; incoming: Routes } {
  const { cuts, parts } = decomposition;
  const mine = decomposition.partsOf(rank);
  const blocks = new Map(mine.map(({ index }, block) => [index, block]));
  const eitherWay = widest(reach, { low: reach.high, high: reach.low });
  const near = mine
    .flatMap(({ region }) => [...sourcesOf(cuts, withHalo(domain, region, eitherWay))])
    .map(({ owner }) => owner.index);

  const [outgoing, incoming]: [Routes, Routes] = [new Map(), new Map()];
  const add = (routes: Routes, here: Part, there: Part, region: Region): void => {
    const [block, peer] = [blocks.get(here.index), decomposition.ownerOf(there)];
    if (block === undefined) return;
    if (!routes.has(peer)) routes.set(peer, []);
    routes.get(peer)!.push({ block, region });
  };
  for (const index of [...new Set(near)].sort((a, b) => a - b)) {
    const part = parts[index]!;
    for (const side of shell(withHalo(domain, part.region, reach), part.region)) {
      for (const { owner, inGrid, inRegion } of sourcesOf(cuts, side)) {
        add(outgoing, owner, part, inGrid);
        add(incoming, part, owner, inRegion);
      }
    }
  }
  return { outgoing, incoming };
}
