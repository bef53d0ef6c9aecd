/**
 * A tiles kernel as data. A tile is worked through in turns, along y and then along z. In each turn
 * every level computes one band: a few rows of a few planes, as wide as the tile.
 */
import type { DeviceInfo } from '@halocline/core';
import { volumeOf, wholeRegion } from '../../ir/region.js';
import { lanesOf } from '../cpu-functions.js';
import { clashingPitchOf, layoutOf, type Layout } from '../../plan/layout.js';
import type { Pass, Version } from '../../plan/pass.js';
import { bytesOf, cellTypeOf, valueTypeOf, type Model } from '../../ir/model.js';
import { bytesOfFields, fieldAt, marchAxis } from '../../ir/reach.js';
import { perAxis, roundUp, type Axis, type Reach, type Vector } from '../../ir/space.js';
import { hasLiteralSize } from '../../plan/literal-size.js';
import type { TilesSchedule } from '../../plan/schedule.js';
import type { Level } from './levels.js';

/**
 * The last bands of a version that later levels read. The newest takes the place of the oldest, which
 * has only just been read, and so is still in the nearest cache.
 */
export interface Ring {
  readonly bands: number;
  /** Of the level that fills it. */
  readonly lag: Vector;
}

export interface TilePlan {
  readonly model: Model;
  readonly pass: Pass;
  readonly levels: readonly Level[];
  readonly march: 1 | 2;
  /** Cells in a vector. */
  readonly lanes: number;
  /** The most cells of a tile. Along the march, that is up to the launch. */
  readonly tile: readonly [x: number, y: number];
  /** A band's vectors at one x, by axis. They are computed together. */
  readonly band: Vector;
  /** How far before a tile's first row and plane the turns begin, and beyond its last they end. */
  readonly overrun: Reach;
  /** Turns from a band to the one above it along z. */
  readonly turnsPerPlane: number;
  readonly rings: ReadonlyMap<Version, Ring>;
  /** Where a tile's first cell lies in a ring's row. */
  readonly inset: number;
  readonly ringPitch: number;
  readonly ringBytes: number;
  /** Whether results go straight to memory, which saves reading the lines that they replace. */
  readonly bypassesCache: boolean;
  /** Of a block that holds whole planes of the grid: padded, and if that differs, as it is without room. */
  readonly likelyLayouts: readonly Layout[];
}

const mostOf = (levels: readonly Level[], measure: (level: Level) => number): number =>
  Math.max(0, ...levels.map(measure));

/** How many turns ago a level made a row, which is counted from the first of its present band. */
export function ageOf(plan: Pick<TilePlan, 'band' | 'turnsPerPlane'>, row: Vector): number {
  const bandsBack = (axis: Axis): number => -Math.floor(row[axis] / plan.band[axis]);
  return bandsBack(1) + bandsBack(2) * plan.turnsPerPlane;
}

/** The last level's bands begin with the tile, so that each is stored whole. */
function overrunOf(levels: readonly Level[], band: Vector): Reach {
  const before = (axis: Axis): number => {
    const lastLag = levels.at(-1)?.lag[axis] ?? 0;
    const least = mostOf(levels, ({ surplus, lag }) => surplus.low[axis] - lag[axis]);
    return roundUp(least + lastLag, band[axis]) - lastLag;
  };
  return {
    low: perAxis(before),
    high: perAxis((axis) => mostOf(levels, ({ surplus, lag }) => surplus.high[axis] + lag[axis])),
  };
}

function ringsOf(
  plan: Pick<TilePlan, 'pass' | 'levels' | 'band' | 'turnsPerPlane'>,
): Map<Version, Ring> {
  const rings = new Map<Version, Ring>();
  for (const { versions, lag } of plan.levels) {
    for (const version of versions)
      if (plan.pass.reduced.includes(version)) rings.set(version, { bands: 1, lag });
  }
  for (const reader of plan.levels) {
    for (const { version, reach } of reader.sources) {
      const lag = plan.levels.find(({ made }) => made.order === version.made?.order)?.lag;
      if (!lag) continue;
      const oldest = perAxis((axis) => lag[axis] - reader.lag[axis] - reach.low[axis]);
      const bands = Math.max(ageOf(plan, oldest) + 1, rings.get(version)?.bands ?? 0);
      rings.set(version, { bands, lag });
    }
  }
  return rings;
}

/**
 * Such stores are fast only for one row of a field at a time. Fused levels do better to prefetch the
 * lines that they will write, which spreads the traffic over the turn.
 */
function bypassesCache(
  { model, pass, levels, band }: Pick<TilePlan, 'model' | 'pass' | 'levels' | 'band'>,
  device: DeviceInfo,
): boolean {
  const written = pass.outputs.map(({ field }) => field);
  const bytes =
    model.members * volumeOf(model.shape) * bytesOfFields(model, [...pass.inputs, ...written]);
  return (
    levels.length === 1 &&
    bytes > device.cacheSize &&
    volumeOf(band) === 1 &&
    written.every((field) => bytesOf(cellTypeOf(fieldAt(model, field))) >= 4)
  );
}

function likelyLayoutsOf(model: Model, device: DeviceInfo): Layout[] {
  if (!hasLiteralSize(model)) return [];
  const grid = wholeRegion(model.shape);
  const [padded, tight] = [layoutOf(grid, clashingPitchOf(model, device)), layoutOf(grid)];
  return padded.length === tight.length ? [tight] : [padded, tight];
}

export function planTiles(
  model: Model,
  pass: Pass,
  levels: readonly Level[],
  schedule: TilesSchedule,
  device: DeviceInfo,
): TilePlan {
  const march = marchAxis(model);
  const lanes = lanesOf(model);
  const { rows = 1, planes = 1 } = schedule;
  const band: Vector = [1, model.rank > 1 ? rows : 1, model.rank > 2 ? planes : 1];
  const tile = [roundUp(schedule.tile[0], lanes), roundUp(schedule.tile[1], band[1])] as const;
  const overrun = overrunOf(levels, band);
  const turnsPerPlane = Math.ceil((overrun.low[1] + tile[1] + overrun.high[1]) / band[1]);
  const rings = ringsOf({ pass, levels, band, turnsPerPlane });

  // A level's last vector may reach past what is needed, and reads around itself all the same.
  const margin = (side: 'low' | 'high'): number =>
    mostOf(
      levels,
      ({ surplus, reach }) => roundUp(surplus[side][0], lanes) + roundUp(reach[side][0], lanes),
    );
  const inset = margin('low');
  const ringPitch = inset + tile[0] + margin('high');
  const ringBytes = [...rings].reduce((bytes, [{ field }, { bands }]) => {
    const cells = bands * band[1] * band[2] * ringPitch;
    return bytes + cells * bytesOf(valueTypeOf(fieldAt(model, field).type));
  }, 0);
  const shape = { march, lanes, tile, band, overrun, turnsPerPlane };
  const plan = { model, pass, levels, ...shape, rings, inset, ringPitch, ringBytes };
  return {
    ...plan,
    bypassesCache: bypassesCache(plan, device),
    likelyLayouts: likelyLayoutsOf(model, device),
  };
}
