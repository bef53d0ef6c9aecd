/** One passage forwards, which decides as it goes where checkpoints lie and where its tape begins. */
import type { Binomial } from './binomial.js';

/** What to do before an event. */
export interface Decision {
  /** So many buffers of a tape that has outgrown its room. */
  readonly discarded: number;
  readonly saves: boolean;
  readonly tapes: boolean;
}

export class Passage {
  /** The first event on the tape, which reaches to the last. */
  tapeStart: number | undefined = undefined;
  private taped = 0;
  private untilNext = 0;
  private isFirst = true;

  /**
   * @param room Buffers that are free.
   * @param left The length to come.
   * @param isSure If not, that is a guess, and the passage can do without its tape.
   */
  constructor(
    private readonly binomial: Binomial,
    private room: number,
    private left: number,
    private readonly isSure: boolean,
  ) {}

  /** Hears of the first event, and then of each that has a tape. */
  before(event: number, length: number): Decision {
    const { binomial, isFirst } = this;
    let [discarded, saves] = [0, false];
    this.isFirst = false;
    const isLast = this.isSure && length >= this.left;
    if (this.tapeStart === undefined && (this.untilNext <= 0 || isLast)) {
      const isTooLong = this.left > this.room && this.room >= binomial.leastRoom;
      saves = isTooLong || (isFirst && !this.isSure);
      if (isTooLong) this.untilNext = binomial.split(this.left, this.room);
      else this.tapeStart = event;
      if (saves) this.room -= binomial.sizes.state;
    }
    if (this.tapeStart !== undefined && this.taped + length > this.room) {
      [discarded, this.taped, this.tapeStart, this.untilNext] = [
        this.taped,
        0,
        undefined,
        Infinity,
      ];
    }
    const tapes = this.tapeStart !== undefined;
    if (tapes) this.taped += length;
    this.left -= length;
    this.untilNext -= length;
    return { discarded, saves, tapes };
  }

  /** The result goes back to the passage as it is now. */
  mark(): () => void {
    const now = { ...this };
    return () => Object.assign(this, now);
  }
}
