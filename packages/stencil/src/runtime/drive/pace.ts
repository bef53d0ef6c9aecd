import { roundDown } from '../../ir/space.js';

/** The first count of rounds after `done` that is a multiple of `every`. */
export function nextMultiple(done: number, every: number | undefined): number {
  return every === undefined ? Infinity : roundDown(done, every) + every;
}

export function isMultiple(done: number, every: number | undefined): boolean {
  return every !== undefined && done % every === 0;
}

/** Long enough that the device's rest between batches is lost in it, short enough to feel live. */
const BATCH_SECONDS = 0.2;

const MOST_GROWTH = 8;
const MOST_STEPS = 2 ** 15;

/** How many steps to order before waiting. This is what bounds the device's queue. */
export class Pace {
  steps: number;

  constructor(private readonly stride: number) {
    this.steps = stride;
  }

  learn(steps: number, seconds: number): void {
    const fitting = (steps * BATCH_SECONDS) / Math.max(seconds, 1e-6);
    const wanted = Math.min(fitting, MOST_GROWTH * this.steps, MOST_STEPS);
    this.steps = Math.max(this.stride, roundDown(Math.floor(wanted), this.stride));
  }
}
