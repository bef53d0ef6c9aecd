import type { Frame } from '../engine/messages.js';
import { clamp } from '../figure/numbers.js';

/** What stepping may take of a frame, and what drawing a volume may. */
const MILLISECONDS = { stepping: 24, slowStepping: 250, drawing: 32 };
const LEAST_DETAIL = 0.3;

/** Keeps frames short on any device, with fewer steps in each and a coarser volume. */
export class Pace {
  /** Steps a second, lately. */
  rate = 0;
  /** The share of a volume's pixels along each side to draw while it moves. */
  detail = 0.5;
  private most = 1;
  private shortest = Infinity;
  private fraction = 0;
  private counted = { since: 0, steps: 0 };

  /** @param wanted Steps, of which a fraction is carried over. */
  stepsDue(wanted: number): number {
    const due = Math.min(this.fraction + wanted, this.most);
    this.fraction = due % 1;
    return Math.floor(due);
  }

  learn(steps: number, { stepping, drawing }: Frame['milliseconds'], isCoarse: boolean): void {
    if (steps > 0) {
      // Waiting for the device takes time however few the steps are, and so does drawing. Where
      // those are slow, more steps in a frame cost little.
      this.shortest = Math.min(stepping, 1.02 * this.shortest);
      const allowed = Math.max(2.5 * this.shortest, 2 * drawing);
      const longest = Math.max(MILLISECONDS.slowStepping, 1.5 * this.shortest);
      const share = clamp(allowed, MILLISECONDS.stepping, longest) / stepping;
      const fitting = steps * clamp(share, 0.5, 2);
      this.most =
        share > 1 ? Math.max(this.most, Math.ceil(fitting)) : Math.max(1, Math.floor(fitting));
    }
    if (isCoarse) {
      const change = clamp(Math.sqrt(MILLISECONDS.drawing / drawing), 0.8, 1.1);
      this.detail = clamp(this.detail * change, LEAST_DETAIL, 1);
    }
    const seconds = (performance.now() - this.counted.since) / 1000;
    this.counted.steps += steps;
    if (seconds < 1) return;
    this.rate = this.counted.steps / seconds;
    this.counted = { since: performance.now(), steps: 0 };
  }
}
