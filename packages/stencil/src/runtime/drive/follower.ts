/** The host's side of a device that steers itself: it follows later, and finds where that has halted. */
import type { Model } from '../../ir/model.js';
import type { Moment, SteerOrder } from '../../plan/orders.js';
import { decisionsOf, type Decision, type Juncture } from '../../plan/steering.js';
import type { Member } from './member.js';
import type { OrderQueue } from './order-queue.js';

/** Among the most steps a wait is lost, and not many launches are wasted after a halt. */
const STEPS_AHEAD = { least: 2, most: 64 };

export class Follower {
  /** How many steps to order at once. Where halts are frequent, it is about the steps between two. */
  horizon = STEPS_AHEAD.most;
  private readonly decisions: Record<Juncture, Decision>;

  constructor(
    model: Model,
    private readonly queue: OrderQueue,
  ) {
    this.decisions = decisionsOf(model);
  }

  /** @param onHalt Gets the members that have halted the device there, if any have. */
  steer(
    juncture: Juncture,
    moment: Moment,
    running: readonly Member[],
    onHalt?: (members: readonly Member[]) => void,
  ): void {
    const { queue } = this;
    const order: SteerOrder = { kind: 'steer', juncture, ...moment };
    queue.issue(order);
    queue.whenDone(() => {
      const until = this.decisions[juncture].halt;
      const halting = running.filter((member) => member.meets({ until }, moment.step));
      if (halting.length === 0) return;
      queue.haltAt(order);
      onHalt?.(halting);
    });
  }

  noteProgress(done: number, ordered: number): void {
    const wanted = done < ordered ? (this.horizon + 3 * done) / 4 : 2 * this.horizon;
    this.horizon = Math.max(STEPS_AHEAD.least, Math.min(STEPS_AHEAD.most, Math.floor(wanted)));
  }
}
