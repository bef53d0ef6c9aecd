/**
 * Binomial checkpoints (Griewank and Walther, ACM TOMS 26, 2000), with one change: the last stretch
 * is taped, since the way back often needs less of a step than a checkpoint holds. All sizes count
 * buffers, and a stretch's length is the size of its tape.
 */

export interface Sizes {
  /** Of a checkpoint. */
  readonly state: number;
  /** The longest tape of anything that cannot be split, and a divisor of those that recur. */
  readonly longest: number;
  readonly grain: number;
}

export class Binomial {
  /** By room, and then by the number of runs. */
  private readonly reaches = new Map<number, number[]>();

  constructor(readonly sizes: Sizes) {}

  /** The least room in which a run of any length can be reversed. */
  get leastRoom(): number {
    return this.sizes.state + this.sizes.longest;
  }

  /**
   * How far to run on from a checkpoint before the next, so that the least is computed again.
   *
   * @param room With that checkpoint's. It is less than the length.
   */
  split(length: number, room: number): number {
    let runs = 2;
    while (this.reach(room, runs) < length) runs++;
    const rest = this.reach(room - this.sizes.state, runs - 1);
    return Math.min(length - rest, this.reach(room, runs - 1));
  }

  /** How often a stretch is run forwards, on average. */
  runs(length: number, room: number): number {
    const known = new Map<string, number>();
    const costOf = (whole: number, own: number): number => {
      const key = `${whole} ${own}`;
      if (known.has(key)) return known.get(key)!;
      let [cost, left] = [0, whole];
      while (left > own && own >= this.leastRoom) {
        const first = this.split(left, own);
        cost += first + costOf(left - first, own - this.sizes.state);
        left = first;
      }
      return known.set(key, cost + left).get(key)!;
    };
    return length > 0 ? costOf(length, room) / length : 1;
  }

  /** The longest stretch that can be reversed with no part of it run more often than this. */
  private reach(room: number, runs: number): number {
    const { state, grain } = this.sizes;
    if ((this.reaches.get(room)?.length ?? 0) > runs) return this.reaches.get(room)![runs]!;
    const levels = room < this.leastRoom ? 0 : 1 + Math.floor((room - this.leastRoom) / state);
    for (let own = room - levels * state; own <= room; own += state) {
      const row = this.reaches.get(own) ?? [0, own - (own % grain)];
      const below = own < this.leastRoom ? undefined : this.reaches.get(own - state)!;
      while (row.length <= runs) row.push(row.at(-1)! + (below?.[row.length] ?? 0));
      this.reaches.set(own, row);
    }
    return this.reaches.get(room)![runs]!;
  }
}
