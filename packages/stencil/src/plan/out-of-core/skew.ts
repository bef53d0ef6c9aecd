/**
 * Skewing in time. A sweep takes a list of launches through the grid, one chunk for each visit.
 *
 * Along one axis each launch trails the one before it, just far enough that its inputs are
 * there, so nothing is computed twice:
 *
 *     launch 3      ...........[ chunk ]
 *     launch 2      .............[ chunk ]
 *     launch 1      ...............[ chunk ]
 *     upload        .................[ chunk ]   -->
 *                             |--- window ---|
 *
 * Cuts across the other axes make bands. Each band is swept alone, with a halo that it recomputes.
 */
import { intervalAt } from '../cuts.js';
import { shrinkingHalos, withHalo, type Domain } from '../halo.js';
import { slice } from '../../ir/region.js';
import { chained, NO_REACH, type Axis, type Reach, type Region } from '../../ir/space.js';
import type { Effect } from '../effect.js';

/** How much room a list of launches needs around a chunk. */
export interface Depth {
  /** How far the last launch trails the upload. */
  readonly lag: number;
  /** How far behind a chunk's upload cells are still in use. */
  readonly trail: number;
  /** The reach of all the launches together. */
  readonly halo: Reach;
}

export const NO_DEPTH: Depth = { lag: 0, trail: 0, halo: NO_REACH };

/** What skewing needs to know of a launch. */
export type SkewedLaunch = Pick<Effect, 'reach' | 'writes'>;

/**
 * The depth with one more launch. It stays behind the cells that it reads. If it writes, it also
 * stays behind those that earlier ones will read at the next visit, as it may reuse their buffers.
 */
export function deepen(depth: Depth, { reach, writes }: SkewedLaunch, axis: Axis): Depth {
  const lag = Math.max(depth.lag + reach.high[axis], writes.length > 0 ? depth.trail : 0);
  const trail = Math.max(depth.trail, lag + reach.low[axis]);
  return { lag, trail, halo: chained(depth.halo, reach) };
}

/** The depth before the first launch, and then after each. */
export function depthsOf(launches: readonly SkewedLaunch[], axis: Axis): Depth[] {
  const depths = [NO_DEPTH];
  for (const launch of launches) depths.push(deepen(depths.at(-1)!, launch, axis));
  return depths;
}

/** The work for one chunk. Any of its regions may be empty. */
export interface Visit {
  readonly upload: Region;
  /** Where each launch runs. */
  readonly regions: readonly Region[];
  readonly download: Region;
  /** The places along the axis that are in use, from `low` up to `high`. */
  readonly live: { readonly low: number; readonly high: number };
}

export interface BandSweep {
  readonly band: Region;
  /** The band with its halo: all that passes through the window. */
  readonly held: Region;
  visits(): Generator<Visit>;
}

/** How a grid is swept. */
export interface Route {
  readonly domain: Domain;
  readonly axis: Axis;
  /** The chunks' edges along the axis. */
  readonly edges: readonly number[];
  /** The largest distance between two edges. */
  readonly thickness: number;
}

/** The next edge after a place. Beyond the grid, edges go on at full thickness. */
function edgeAfter({ edges, thickness }: Route, place: number): number {
  if (place < 0) return Math.min(0, place + thickness);
  return place < edges.at(-1)! ? edges[intervalAt(edges, place) + 1]! : place + thickness;
}

export function sweepBand(
  route: Route,
  band: Region,
  launches: readonly SkewedLaunch[],
): BandSweep {
  const { domain, axis } = route;
  const depths = depthsOf(launches, axis);
  const reaches = launches.map((launch) => launch.reach);
  const levels = shrinkingHalos(reaches).map((halo) => withHalo(domain, band, halo));
  const held = levels[0]!;
  const { lag, trail } = depths.at(-1)!;
  // Uploads run this far ahead of the edges, so the first launch sees exactly the chunks.
  const lead = depths[1]?.lag ?? 0;

  function* visits(): Generator<Visit> {
    for (let from = held.low[axis]; from - lag < band.high[axis];) {
      const to = edgeAfter(route, from - lead) + lead;
      const [upload, ...regions] = depths.map((depth, level) =>
        slice(levels[level]!, axis, from - depth.lag, to - depth.lag),
      );
      const live = {
        low: Math.max(held.low[axis], from - trail),
        high: Math.min(held.high[axis], to),
      };
      yield { upload: upload!, regions, download: regions.at(-1) ?? upload!, live };
      from = to;
    }
  }
  return { band, held, visits };
}
