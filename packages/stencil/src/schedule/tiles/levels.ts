/** A pass as a tile sees it: levels that trail each other along the march, joined by rings of planes. */
import { nodesOf } from '../../graph/walk.js';
import { versionOf, type Making, type Pass, type Version } from '../../kernel/pass.js';
import { fieldName } from '../../kernel/signature.js';
import { bytesOf, valueTypeOf, type Model } from '../../model/model.js';
import { fieldAt, reachOf, reachOfRead } from '../../model/reach.js';
import { chained, NO_REACH, roundUp, widest, type Axis, type Reach } from '../../model/space.js';
import { marchAxis } from '../places.js';
import type { TilesSchedule } from '../schedule.js';

export type MadeVersion = Version & { readonly made: Making };

/** One stage in one round. */
export interface Level {
  readonly versions: readonly MadeVersion[];
  readonly made: Making;
  /** How far its cells read. */
  readonly reach: Reach;
  /** How far beyond the tile later levels need its cells. */
  readonly surplus: Reach;
  /** In turn `n` it computes plane `n - lag`. */
  readonly lag: number;
  /** Likewise for rows, in three dimensions: a row is used while it is still in the nearest cache. */
  readonly rowLag: number;
}

/** The last few planes of a version that a later level reads. */
export interface Ring {
  readonly name: string;
  readonly planes: number;
}

export interface TilePlan {
  readonly model: Model;
  readonly pass: Pass;
  readonly march: 1 | 2;
  /** Cells in a vector. */
  readonly lanes: number;
  readonly tile: readonly [x: number, y: number];
  readonly levels: readonly Level[];
  readonly rings: ReadonlyMap<Version, Ring>;
  /** Where a tile's first cell lies in a ring's plane, and that plane's size. */
  readonly inset: readonly [x: number, y: number];
  readonly ringPitch: number;
  readonly ringRows: number;
  readonly ringBytes: number;
}

const VECTOR_BYTES = 32;

export const lanesOf = (model: Model): number => VECTOR_BYTES / bytesOf(model.real);

function levelsOf(model: Model, pass: Pass, march: 1 | 2): Pick<TilePlan, 'levels' | 'rings'> {
  const made = pass.versions.filter(
    (version): version is MadeVersion => version.made !== undefined,
  );
  const orderOf = (version: MadeVersion): number => version.made.order;
  const groups = [...new Set(made.map(orderOf))]
    .sort((a, b) => a - b)
    .map((order) => made.filter((version) => orderOf(version) === order));
  const sourcesOf = (group: readonly MadeVersion[]): { source: Version; reach: Reach }[] =>
    group.flatMap(({ made: { value, before } }) =>
      nodesOf('read', [value])
        .map((read) => ({ source: versionOf(before, read.field), reach: reachOfRead(model, read) }))
        .filter(({ source }) => source.made),
    );

  const lags = new Map<Version, number>();
  const rowLags = new Map<Version, number>();
  const rings = new Map<Version, Ring>();
  for (const group of groups) {
    const sources = sourcesOf(group);
    const trail = (known: Map<Version, number>, axis: Axis): number => {
      const behind = sources.map(
        ({ source, reach }) => (known.get(source) ?? 0) + reach.high[axis],
      );
      const lag = behind.reduce((most, each) => Math.max(most, each), 0);
      for (const version of group) known.set(version, lag);
      return lag;
    };
    const lag = trail(lags, march);
    trail(rowLags, 1);
    for (const { source, reach } of sources) {
      const planes = lag - (lags.get(source) ?? 0) + reach.low[march] + 1;
      const name = `${fieldName(model, source.field)}_ring${source.made?.order}`;
      if (planes > (rings.get(source)?.planes ?? 0)) rings.set(source, { name, planes });
    }
  }

  const needs = new Map<Version, Reach>();
  const levels = groups.toReversed().map((versions): Level => {
    const [first] = versions as [MadeVersion];
    const surplus = versions.map((version) => needs.get(version) ?? NO_REACH).reduce(widest);
    for (const { source, reach } of sourcesOf(versions)) {
      needs.set(source, widest(needs.get(source) ?? NO_REACH, chained(surplus, reach)));
    }
    const reach = reachOf(
      model,
      versions.map((version) => version.made.value),
    );
    return {
      versions,
      made: first.made,
      reach,
      surplus,
      lag: lags.get(first) ?? 0,
      rowLag: rowLags.get(first) ?? 0,
    };
  });
  return { levels: levels.reverse(), rings };
}

export function planTiles(model: Model, pass: Pass, schedule: TilesSchedule): TilePlan {
  const march = marchAxis(model);
  const lanes = lanesOf(model);
  const { levels, rings } = levelsOf(model, pass, march);
  const tile = [roundUp(schedule.tile[0], lanes), march === 2 ? schedule.tile[1] : 1] as const;

  // A level's last vector may reach past what is needed, and reads around itself all the same.
  const margin = (side: 'low' | 'high'): number =>
    Math.max(
      0,
      ...levels.map(
        ({ surplus, reach }) => roundUp(surplus[side][0], lanes) + roundUp(reach[side][0], lanes),
      ),
    );
  const rowsBeyond = (side: 'low' | 'high'): number =>
    march === 2 ? Math.max(0, ...levels.map(({ surplus }) => surplus[side][1])) : 0;
  const ringPitch = margin('low') + tile[0] + margin('high');
  const ringRows = rowsBeyond('low') + tile[1] + rowsBeyond('high');
  const bytesPerCell = [...rings].reduce(
    (bytes, [{ field }, { planes }]) =>
      bytes + planes * bytesOf(valueTypeOf(fieldAt(model, field).type)),
    0,
  );
  return {
    model,
    pass,
    march,
    lanes,
    tile,
    levels,
    rings,
    inset: [margin('low'), rowsBeyond('low')],
    ringPitch,
    ringRows,
    ringBytes: bytesPerCell * ringPitch * ringRows,
  };
}
