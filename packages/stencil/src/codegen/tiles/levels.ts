/** A pass as a tile sees it: levels, each of which trails those that it reads. */
import { nodesOf } from '../../ir/graph/walk.js';
import { versionOf, type Definition, type Pass, type Version } from '../../plan/pass.js';
import { overhangOf } from '../../plan/shared-terms.js';
import { resolveBoundaries } from '../boundaries.js';
import type { Model } from '../../ir/model.js';
import { reachOfRead } from '../../ir/reach.js';
import {
  chained,
  NO_REACH,
  perAxis,
  widest,
  ZERO,
  type Reach,
  type Vector,
} from '../../ir/space.js';

export type MadeVersion = Version & { readonly made: Definition };

/** What one read of a level looks at. */
export interface Source {
  readonly version: Version;
  readonly reach: Reach;
}

/** One stage in one round. */
export interface Level {
  readonly versions: readonly MadeVersion[];
  readonly made: Definition;
  readonly sources: readonly Source[];
  /** How far its cells read. */
  readonly reach: Reach;
  /** How far beyond the tile later levels need its cells. */
  readonly surplus: Reach;
  /** How many rows and planes it is behind a level that reads only memory. */
  readonly lag: Vector;
}

export function levelsOf(model: Model, pass: Pass): Level[] {
  const all = pass.versions.filter((version): version is MadeVersion => version.made !== undefined);
  const orders = [...new Set(all.map(({ made }) => made.order))].sort((a, b) => a - b);

  const lags = new Map<Version, Vector>();
  const trailing = orders.map((order) => {
    const versions = all.filter(({ made }) => made.order === order);
    const [{ made }] = versions as [MadeVersion];
    // Beyond a face, a term finds its cells further in than any cell of the grid would.
    const values = versions.map(({ made }) =>
      overhangOf(made.stage) ? resolveBoundaries(model, made) : made.value,
    );
    const sources = nodesOf('read', values).map((read) => ({
      version: versionOf(made.before, read.field),
      reach: reachOfRead(model, read),
    }));
    const lag = sources.reduce((most, { version, reach }) => {
      const ahead = lags.get(version);
      if (!ahead) return most;
      return perAxis((axis) => (axis ? Math.max(most[axis], ahead[axis] + reach.high[axis]) : 0));
    }, ZERO);
    for (const version of versions) lags.set(version, lag);
    const reach = sources.map((source) => source.reach).reduce(widest, NO_REACH);
    return { versions, made, sources, reach, lag };
  });

  const needs = new Map<Version, Reach>();
  const needOf = (version: Version): Reach => needs.get(version) ?? NO_REACH;
  const lastFirst = trailing.toReversed().map((level) => {
    const surplus = level.versions.map(needOf).reduce(widest);
    for (const { version, reach } of level.sources) {
      needs.set(version, widest(needOf(version), chained(surplus, reach)));
    }
    return { ...level, surplus };
  });
  return lastFirst.reverse();
}
