/**
 * A CPU's speed changes with whatever else its machine does, and all ranks wait for the slowest.
 * So the cuts across one axis may move during a run, towards the slower side.
 */
import { countsOf, intervalAt, thicknessesOf, type Cuts } from '../../../plan/cuts.js';
import { GRAIN } from '../../../ir/region.js';
import { AXES, perAxis, withComponent, ZERO, type Axis, type Reach } from '../../../ir/space.js';
import { proportionalEdges, type Shares } from '../../../plan/in-core/decomposition.js';

/** How far each cut across an axis may stray from where it starts. */
export interface Play {
  readonly axis: Axis;
  readonly cells: number;
}

/** Of the thinnest part. Each block holds that much more on each side. */
const PLAY_SHARE = 1 / 4;

/** Times shorter than this are mostly chance. */
const LEAST_SECONDS = 0.02;

/** A move must save this share of the time, since exchanges are planned anew after it. */
const LEAST_GAIN = 0.02;

/** Along the slowest axis that is cut, where the cells that move lie together in memory. */
export function playOf(cuts: Cuts): Play | undefined {
  const axis = AXES.findLast((each) => countsOf(cuts)[each] > 1);
  if (axis === undefined) return undefined;
  const grains = Math.floor((PLAY_SHARE * Math.min(...thicknessesOf(cuts[axis]))) / GRAIN[axis]);
  return grains > 0 ? { axis, cells: grains * GRAIN[axis] } : undefined;
}

export function reachOfPlay({ axis, cells }: Play): Reach {
  const side = withComponent(ZERO, axis, cells);
  return { low: side, high: side };
}

/** Every rank has one, and gives it the same times, so all come to the same cuts. */
export class Balance {
  /** By rank, since the cuts were last looked at. */
  private busySeconds: number[] = [];

  /** @param first One part for each rank. */
  constructor(
    private readonly first: Shares,
    readonly play: Play,
  ) {}

  /** @param busySeconds By rank, the time that it worked and did not wait for others. */
  learn(busySeconds: readonly number[]): void {
    this.busySeconds = busySeconds.map((seconds, rank) => seconds + (this.busySeconds[rank] ?? 0));
  }

  /** Cuts under which the ranks would have ended sooner than under those that were timed. */
  betterThan(cuts: Cuts): Cuts | undefined {
    if (!this.busySeconds.some((seconds) => seconds >= LEAST_SECONDS)) return undefined;
    const { axis } = this.play;
    const times = this.slabSeconds();
    this.busySeconds = [];
    if (times.some((seconds) => seconds <= 0)) return undefined;

    const speeds = thicknessesOf(cuts[axis]).map((cells, slab) => cells / times[slab]!);
    const edges = this.withinPlay(proportionalEdges(cuts[axis].at(-1)!, speeds));
    const expected = Math.max(...thicknessesOf(edges).map((cells, slab) => cells / speeds[slab]!));
    if (expected > (1 - LEAST_GAIN) * Math.max(...times)) return undefined;
    return perAxis((other) => (other === axis ? edges : cuts[other]));
  }

  /** For each slab between two cuts, the time of its slowest rank. */
  private slabSeconds(): number[] {
    const { axis } = this.play;
    const edges = this.first.cuts[axis];
    const times = thicknessesOf(edges).fill(0);
    for (const { index, region } of this.first.parts) {
      const slab = intervalAt(edges, region.low[axis]);
      times[slab] = Math.max(times[slab]!, this.busySeconds[index]!);
    }
    return times;
  }

  private withinPlay(wanted: readonly number[]): number[] {
    const { axis, cells } = this.play;
    return this.first.cuts[axis].map((edge, index) => {
      const shift = Math.round((wanted[index]! - edge) / GRAIN[axis]) * GRAIN[axis];
      return edge + Math.max(-cells, Math.min(cells, shift));
    });
  }
}
