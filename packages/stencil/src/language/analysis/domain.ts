/** The grid that a stencil is analysed for: its size, its rank and its padding. */
import type { Span } from '@halocline/compiler';
import type { ByFace, Expression, StencilDefinition } from '../file/definition.js';
import { FACE_KEYS, MAX_INT, MAX_REACH } from '../file/schema.js';
import { StencilError, type Site } from '../file/site.js';
import { counted } from '../file/wording.js';
import { refuse } from '../lower/refusal.js';
import type { Model } from '../../ir/model.js';
import { AXES, AXIS_NAMES, perAxis, ZERO, type Axis, type Vector } from '../../ir/space.js';
import type { Constants } from './constants.js';

export type Rank = Model['rank'];

/** The low or the high face of an axis. */
export type Side = 0 | 1;

export class Domain {
  /** Without padding. */
  readonly size: Vector;
  /** The number of offsets in the stencil's reads, once one has been seen. */
  readRank: Rank | undefined;
  /** The rank that a read or a point had, where it did not fit. */
  refusedRank: number | undefined;

  constructor(
    private readonly shape: readonly number[],
    private readonly source: string | undefined,
    /** Whether offsets along the axes that the grid lacks are dropped, rather than refused. */
    readonly takesAnyRank: boolean,
    /** Whether the shape is made up, only so that the code can be checked. */
    readonly isAssumed = false,
  ) {
    const areSizes = shape.every((size) => Number.isInteger(size) && size > 0 && size <= MAX_INT);
    if (!areSizes || shape.length === 0 || shape.slice(3).some((size) => size > 1)) {
      throw new StencilError(
        `${this.name.replace(/^t/, 'T')} has the shape ${shape.join('x')}, but a stencil needs ` +
          `one to three axes of 1 to ${MAX_INT} cells.`,
      );
    }
    this.size = perAxis((axis) => shape[axis] ?? 1);
  }

  private get name(): string {
    return this.source ? `the grid in ${this.source}` : 'the grid';
  }

  get rank(): Rank {
    return this.readRank ?? (Math.min(this.shape.length, 3) as Rank);
  }

  /** Whether so many offsets fit, which then settles the rank. Last axes of one cell need none. */
  takes(offsets: number): boolean {
    const dropsOffsets = this.takesAnyRank && offsets <= AXES.length;
    const count = dropsOffsets ? Math.min(offsets, this.shape.length) : offsets;
    const fitsShape =
      count >= 1 &&
      count <= Math.min(this.shape.length, 3) &&
      this.shape.slice(count).every((size) => size === 1);
    if (fitsShape && (this.readRank ??= count as Rank) === count) return true;
    this.refusedRank = count;
    return false;
  }

  /** Where the shape is made up, notes a rank to try if this one fails. */
  doubtRank(rank: number): void {
    if (this.isAssumed && !this.readRank) this.refusedRank = rank;
  }

  noteRead(field: string, offsets: readonly string[], span: Span): void {
    if (this.takes(offsets.length)) return;
    const { rank } = this;
    const example = AXES.slice(0, rank).map((axis) => offsets[axis] ?? '0');
    const conflict = this.readRank
      ? `other reads have ${counted(rank, 'offset')}`
      : `${this.name} has ${counted(rank, 'axis', 'axes')}`;
    const isPlaneOfVolume = !this.readRank && offsets.length === 2 && rank === 3;
    const otherwise = isPlaneOfVolume
      ? ' To run on each plane or colour of an input, give --axes tyx or --axes yxc.'
      : '';
    refuse(
      span,
      `${field} is read at (${offsets.join(', ')}), but ${conflict}`,
      `Give ${counted(rank, 'offset')}, such as ${field}(${example.join(', ')}).${otherwise}`,
    );
  }
}

export function faceName(axis: Axis, side: Side): string {
  return `${AXIS_NAMES[axis]}${side === 0 ? '-' : '+'}`;
}

export function isByFace<Setting>(value: Setting | ByFace<Setting>): value is ByFace<Setting> {
  if (typeof value !== 'object' || value === null) return false;
  return Object.keys(value).every((key) => FACE_KEYS.includes(key));
}

/** What is stated for one face, most specific first, and where. */
export function settingAt<Setting>(
  stated: Setting | ByFace<Setting> | undefined,
  site: Site,
  axis: Axis,
  side: Side,
): { setting: Setting; site: Site } | undefined {
  if (stated === undefined) return undefined;
  if (!isByFace<Setting>(stated)) return { setting: stated, site };
  for (const key of [faceName(axis, side), AXIS_NAMES[axis], 'default']) {
    const setting = stated[key as keyof ByFace<Setting>];
    if (setting !== undefined) return { setting, site: site.at(key) };
  }
  return undefined;
}

/** All fields share one grid, so those that state padding must agree. An axis of one cell has none. */
export function paddingOf(
  fields: StencilDefinition['fields'],
  site: Site,
  { size }: Domain,
  constants: Constants,
): Model['padding'] {
  let first: { name: string; padding: Model['padding'] } | undefined;
  for (const [name, { pad }] of Object.entries(fields)) {
    if (pad === undefined) continue;
    const padSite = site.at(name, 'pad');
    const widths = (side: Side): Vector =>
      perAxis((axis) => {
        const stated = size[axis] > 1 && settingAt<Expression>(pad, padSite, axis, side);
        const most = Math.min(MAX_REACH, Math.floor((MAX_INT - size[axis]) / 2));
        return stated ? constants.wholeNumber(stated.setting, stated.site, 0, most) : 0;
      });
    const padding = { low: widths(0), high: widths(1) };
    first ??= { name, padding };
    if (JSON.stringify(padding) !== JSON.stringify(first.padding)) {
      throw padSite.error(
        `${name} is padded differently from ${first.name}`,
        'All fields share one grid, so state the padding once.',
      );
    }
  }
  return first?.padding ?? { low: ZERO, high: ZERO };
}
