/**
 * Inputs that are staged: a work-group copies its tile of each plane, with the halo, into a ring in
 * local memory, some turns ahead. Such a copy takes no register, and work-items find their neighbours
 * at fixed distances, with no arithmetic on addresses.
 */
import { nodesOf } from '../../ir/graph/walk.js';
import { bytesOf, cellTypeOf, type Field, type Model } from '../../ir/model.js';
import { fieldAt, wraps } from '../../ir/reach.js';
import { groupBy, modulo, roundUp, type Reach } from '../../ir/space.js';
import { versionOf, type Pass } from '../../plan/pass.js';
import type { StreamingSchedule } from '../../plan/schedule.js';
import { firstTile, widthOf, type TileAxis, type Tiling } from '../../plan/tiling.js';
import { granuleOf, MOST_COPIED_BYTES, type Fills } from './fills.js';
import type { Slot, Term } from './terms.js';
import type { Timing } from './timing.js';

export interface Ring {
  readonly field: number;
  /** The rows and the vectors that a work-item reads, by their distances from its first. */
  readonly rows: readonly [first: number, last: number];
  readonly vectors: readonly [first: number, last: number];
  /** How far beyond a work-group's own cells they bear on a result. */
  readonly need: Reach;
  readonly fills: Fills;
  /** Cells in one copy, and bytes. */
  readonly granule: number;
  readonly granuleBytes: number;
  /** The least and the greatest lag at which it is read. */
  readonly lags: readonly [least: number, most: number];
}

/** One plane of a ring. */
export interface Frame {
  /** The first work-item along x and along y that it serves, and how many. The others read any cells. */
  readonly items: readonly [x: Served, y: Served];
  /** Its first cell, from the tile's. It begins with the granule that holds that. */
  readonly corner: readonly [x: number, y: number];
  /** In granules, and in rows. */
  readonly width: number;
  readonly height: number;
  /** Granules that are left out before it, so that it is aligned as in memory. Undefined where that varies. */
  readonly skew: number | undefined;
  readonly granules: number;
}

type Served = readonly [first: number, count: number];

/**
 * A copy is fastest if its source and its target lie alike within a cache line, and loads a sector
 * twice unless they lie alike within that. In granules.
 */
export const ALIGNMENTS = { line: 8, sector: 2 } as const;

type Staging = Pick<StreamingSchedule, 'staging' | 'stageAll' | 'lanes'>;

export function stagedFields(model: Model, pass: Pass, schedule: Staging): Set<number> {
  if (!schedule.staging) return new Set();
  const withNeighbours = new Set(
    pass.versions.flatMap(({ made }) =>
      nodesOf('read', made ? [made.value] : [])
        .filter(({ offset }) => offset.some(Boolean))
        .map(({ field }) => versionOf(made!.before, field))
        .flatMap((source) => (source.made ? [] : source.field)),
    ),
  );
  const canStage = (field: Field): boolean =>
    !field.packing &&
    granuleOf(field) >= widthOf(model, schedule) &&
    !(wraps(model, 0) && model.shape[0] % granuleOf(field) !== 0);
  return new Set(
    pass.inputs.filter(
      (field) =>
        (schedule.stageAll || withNeighbours.has(field)) && canStage(fieldAt(model, field)),
    ),
  );
}

const span = (values: readonly number[]): [number, number] => [
  Math.min(...values),
  Math.max(...values),
];

export const stagedTerms = (terms: readonly Term[]): Map<number, (Term & Slot)[]> =>
  groupBy(
    terms.filter((term) => term.kind === 'staged'),
    ({ field }) => field,
  );

export function ringsOf(
  model: Model,
  { terms, fills }: { terms: readonly Term[]; fills: ReadonlyMap<number, Fills> },
  timing: Timing,
  needs: ReadonlyMap<number, Reach>,
): Ring[] {
  return [...stagedTerms(terms)].map(([field, reads]) => {
    const [granule, need] = [granuleOf(fieldAt(model, field)), needs.get(field)!];
    return {
      field,
      rows: span(reads.map(({ row }) => row)),
      vectors: span(reads.map(({ vector }) => vector)),
      need,
      fills: fills
        .get(field)!
        .map((faces, axis) => (need.low[axis]! + need.high[axis]! > 0 ? faces : undefined)),
      granule,
      granuleBytes: granule * bytesOf(cellTypeOf(fieldAt(model, field))),
      lags: span(reads.map(timing.lagOf)),
    };
  });
}

function servedAlong({ need }: Ring, along: TileAxis | undefined): Served {
  if (!along) return [0, 1];
  const { axis, cells, tile, margins, overhangs } = along;
  // Without an overhang, a tile on a face owns its margin too.
  const isOnlyOwn = overhangs && need.low[axis] === 0 && need.high[axis] === 0;
  const [low, high] = isOnlyOwn ? margins : [0, 0];
  const first = Math.floor(low / cells);
  return [first, Math.ceil((tile - high) / cells) - first];
}

export function frameOf(ring: Ring, { x, y, width }: Tiling, alignment: number): Frame {
  const { rows, vectors, granule } = ring;
  const items = [servedAlong(ring, x), servedAlong(ring, y)] as const;
  const rowsEach = y?.cells ?? 1;
  const corner = [
    items[0][0] * x.cells + vectors[0] * width,
    items[1][0] * rowsEach + rows[0],
  ] as const;
  const cells = (items[0][1] - 1) * x.cells + (vectors[1] - vectors[0] + 1) * width;
  const start = firstTile(x, 0) + corner[0];
  const inset = x.period % granule === 0 ? modulo(start, granule) : granule - width;
  const across = roundUp(Math.ceil((inset + cells) / granule), y ? alignment : 1);
  const height = (items[1][1] - 1) * rowsEach + rows[1] - rows[0] + 1;
  const usual = modulo(Math.floor(start / granule), alignment);
  const skew = x.stride % (alignment * granule) === 0 ? usual : undefined;
  const granules = roundUp(across * height + (skew ?? alignment - 1), ALIGNMENTS.line);
  return { items, corner, width: across, height, skew, granules };
}

export const depthOf = ({ lags }: Ring, staging: number): number => lags[1] - lags[0] + 1 + staging;

export const RING_ALIGNMENT_BYTES = ALIGNMENTS.line * MOST_COPIED_BYTES;

/** With what it may take to align them. */
export function ringBytesOf(
  rings: readonly Ring[],
  tiling: Tiling,
  staging: number,
  alignment: number,
): number {
  return rings.reduce(
    (bytes, ring) => {
      const granules = depthOf(ring, staging) * frameOf(ring, tiling, alignment).granules;
      return bytes + granules * ring.granuleBytes;
    },
    rings.length > 0 ? RING_ALIGNMENT_BYTES : 0,
  );
}
