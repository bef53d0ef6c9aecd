/** How work-groups cover a region: overlapping tiles across it, and slabs along the march. */
import { reachesOf, resultsOf, valuesOf, type Pass, type Version } from './pass.js';
import { bytesOf, type Model } from '../ir/model.js';
import { reachOf, reachOfOffset, wraps } from '../ir/reach.js';
import {
  chained,
  narrowest,
  NO_REACH,
  roundDown,
  roundUp,
  widest,
  type Reach,
  type Region,
} from '../ir/space.js';
import type { StreamingSchedule } from './schedule.js';
import { overhangOf } from './shared-terms.js';

/** Tiles along x or y. */
export interface TileAxis {
  readonly axis: 0 | 1;
  readonly gridSize: number;
  readonly wraps: boolean;
  /** Cells beyond the faces are needed too, so that no tile owns its margins. */
  readonly overhangs: boolean;
  /** Cells for each work-item, and for each work-group. */
  readonly cells: number;
  readonly tile: number;
  /** Cells at a tile's ends that only serve their neighbours, as their own are out of sight. */
  readonly margins: readonly [low: number, high: number];
  /** From one tile to the next. Not positive where the margins leave nothing. */
  readonly stride: number;
  /** Every work-item's first cell is at this place modulo `cells`. Undefined where that varies. */
  readonly phase: number | undefined;
  /** Tiles start a multiple of this many cells from where they do in the whole grid. */
  readonly period: number;
  /** The first tile starts on the grid's face, where it needs no margin. */
  readonly startsOnFace: boolean;
}

/** How many of a group's first and last work-items fill the rings. They own no cell. */
export type Producers = readonly [first: number, last: number];

export interface Tiling {
  readonly march: 1 | 2;
  /** Cells in a load or store. */
  readonly width: number;
  readonly x: TileAxis;
  /** In three dimensions only. */
  readonly y: TileAxis | undefined;
  readonly workItems: number;
  readonly producers: Producers | undefined;
  /** Each has tiles of its own. */
  readonly members: number;
}

export function firstTile(along: TileAxis, low: number): number {
  const wanted = low - along.margins[0];
  const start = along.startsOnFace ? Math.max(wanted, 0) : wanted;
  const usual = along.startsOnFace ? 0 : -along.margins[0];
  const offset = along.axis === 0 ? usual : 0;
  return roundDown(start - offset, along.period) + offset;
}

function tileCount(along: TileAxis, low: number, high: number): number {
  const needed = high + along.margins[1];
  const end = along.overhangs ? needed : Math.min(needed, along.gridSize);
  return Math.max(0, Math.ceil((end - firstTile(along, low) - along.tile) / along.stride)) + 1;
}

/** How far a pass's results look into other work-items. */
export function exchangeReach(model: Model, pass: Pass, reload: boolean): Reach {
  const isAtHand = (version: Version): boolean => reload && !version.made;
  const chainedBy = (reachOfCell?: typeof reachOfOffset): Reach =>
    [...reachesOf(model, resultsOf(pass), isAtHand, reachOfCell).values()].reduce(widest, NO_REACH);
  // Reads that a face folds back all land beside it, so however many steps do so, it counts once.
  return narrowest(chainedBy(), chained(chainedBy(reachOfOffset), reachOf(model, valuesOf(pass))));
}

/** Memory is read and written in pieces of this size. */
export const SECTOR_BYTES = 32;

export const widthOf = (model: Model, { lanes }: Pick<StreamingSchedule, 'lanes'>): number =>
  Math.min(lanes, model.real === 'f64' ? 2 : 4);

export const WARP = 32;

/** The whole warps within a tile's margins along y, if there are any. */
export function producersOf(
  { rows, group: [x, y] }: Pick<StreamingSchedule, 'rows' | 'group'>,
  { low, high }: Reach,
): Producers | undefined {
  const itemsIn = (margin: number): number => x * Math.floor(margin / rows);
  const first = roundDown(itemsIn(low[1]), WARP);
  const last = Math.max(0, x * y - roundUp(x * y - itemsIn(high[1]), WARP));
  return first + last >= WARP ? [first, last] : undefined;
}

export function tilingOf(
  model: Model,
  pass: Pass,
  schedule: Pick<
    StreamingSchedule,
    'lanes' | 'rows' | 'group' | 'alignTiles' | 'staging' | 'producers'
  >,
  reach: Reach,
): Tiling {
  const width = widthOf(model, schedule);
  const isSpecialised = schedule.producers && schedule.staging && model.rank === 3;
  const producers = isSpecialised ? producersOf(schedule, reach) : undefined;
  const sector = SECTOR_BYTES / bytesOf(model.real);

  const tilesAlong = (axis: 0 | 1, cells: number, unit: number, isAligned: boolean): TileAxis => {
    const margins = [roundUp(reach.low[axis], unit), roundUp(reach.high[axis], unit)] as const;
    const tile = cells * schedule.group[axis];
    const useful = tile - margins[0] - margins[1];
    const step = axis === 0 && schedule.alignTiles && sector % cells === 0 ? sector : cells;
    const stride = isAligned ? roundDown(useful, step) : useful;
    const isWrapped = wraps(model, axis);
    const overhangs = isWrapped || pass.stages.some(overhangOf) || (axis === 1 && !!producers);
    const phase = stride % cells === 0 ? 0 : undefined;
    const periods = axis === 0 ? [sector, sector / 2, cells] : [cells];
    const period = periods.find((each) => stride % each === 0 && each % cells === 0) ?? 1;
    const gridSize = model.shape[axis];
    return {
      axis,
      gridSize,
      wraps: isWrapped,
      cells,
      tile,
      margins,
      stride,
      phase,
      period,
      overhangs,
      startsOnFace: !overhangs,
    };
  };

  // Along x, tiles whose useful part starts on the face store whole sectors of memory. That is worth
  // more than the margin, unless the grid is only a few tiles wide.
  const onFace = tilesAlong(0, schedule.lanes, width, true);
  const inset = { ...onFace, phase: -onFace.margins[0] % schedule.lanes, startsOnFace: false };
  const count = (along: TileAxis): number => tileCount(along, 0, along.gridSize);
  const gainsSectors = inset.stride % sector === 0 && inset.margins[0] % sector !== 0;
  const saves = onFace.startsOnFace && count(onFace) < (gainsSectors ? 0.8 : 1) * count(inset);
  const x = saves ? onFace : inset;
  const { members } = model;
  if (model.rank < 3)
    return { march: 1, width, members, x, y: undefined, producers, workItems: schedule.group[0] };

  // With aligned rows, only one row of a work-item can touch a face and needs its selects.
  const selectsAlongY = pass.inputs.some((field) =>
    model.fields[field]?.boundary[1].some(({ rule }) => rule !== 'wrap' && rule !== 'fixed'),
  );
  const [aligned, loose] = [true, false].map((isAligned) =>
    tilesAlong(1, schedule.rows, 1, isAligned),
  ) as [TileAxis, TileAxis];
  const y = selectsAlongY || count(aligned) <= 1.04 * count(loose) ? aligned : loose;
  return {
    march: 2,
    width,
    members,
    x,
    y,
    producers,
    workItems: schedule.group[0] * schedule.group[1],
  };
}

/** How many work-items share the copies to the rings. */
export const fillersOf = ({ producers, workItems }: Tiling): number =>
  producers ? producers[0] + producers[1] : workItems;

/** Whether two tiles write to one sector of memory, which must then be read first. */
export function sharesSectors(x: TileAxis, cellBytes: number): boolean {
  const sector = SECTOR_BYTES / cellBytes;
  return x.stride % sector !== 0 || (firstTile(x, 0) + x.margins[0]) % sector !== 0;
}

export interface Cover {
  readonly tiles: readonly [x: number, y: number];
  readonly slabs: number;
  readonly slabDepth: number;
  /** Turns of the marching loop, one after another, until the device has done all groups. */
  readonly turns: number;
}

const MOST_WAVES = 16;
/** The share of a wave that is lost because its groups do not all end together. */
const RAGGED_END = 0.15;

/**
 * Groups run in waves, and a slab spends `fill` turns on its pipeline. Few slabs leave the last wave
 * part empty; many repeat the fill.
 */
export function coverOf(tiling: Tiling, region: Region, fill: number, concurrent: number): Cover {
  const count = (along: TileAxis | undefined): number =>
    along ? tileCount(along, region.low[along.axis], region.high[along.axis]) : 1;
  const tiles = [count(tiling.x), count(tiling.y)] as const;
  const perSlab = tiles[0] * tiles[1] * tiling.members;
  const depth = region.high[tiling.march] - region.low[tiling.march];
  const coverIn = (waves: number): Cover => {
    const wanted = Math.max(1, Math.floor((waves * concurrent) / perSlab));
    const slabDepth = Math.max(1, Math.ceil(depth / wanted));
    const slabs = Math.ceil(depth / slabDepth);
    const turns = (Math.ceil((perSlab * slabs) / concurrent) + RAGGED_END) * (slabDepth + fill);
    return { tiles, slabs, slabDepth, turns };
  };
  let best = coverIn(1);
  for (let waves = 2; waves <= MOST_WAVES; waves++) {
    const cover = coverIn(waves);
    if (cover.turns < best.turns) best = cover;
  }
  return best;
}
