import type { Executor } from '../executor.js';
import type { Findings } from '../findings.js';
import type { Outcome } from '../solve/failure.js';
import type { PlannedSolve } from '../../plan/fusion.js';
import type { Moment, Order, SteerOrder } from '../../plan/orders.js';

/** Bounds the host memory that one list of orders and its findings take. */
const MOST_WEIGHT = 8192;

function weightOf(order: Order): number {
  if (order.kind === 'sample') return 1 + (order.uniforms.length * order.probe.points.count) / 2048;
  return 'rounds' in order ? 1 + order.rounds / 16 : 1 + order.uniforms.length / 32;
}

/** Gathers orders until the host needs what they find, so that the device waits as little as can be. */
export class OrderQueue {
  private orders: Order[] = [];
  private readers: ((findings: Findings) => void)[] = [];
  private weight = 0;
  private hasHalted = false;

  constructor(private readonly executor: Executor) {}

  get canSteer(): boolean {
    return this.executor.isSteered;
  }

  get isFull(): boolean {
    return this.weight >= MOST_WEIGHT;
  }

  issue(order: Order): void {
    this.orders.push(order);
    this.weight += weightOf(order);
  }

  /** Readers are called in order, at the next `flush`. */
  whenDone(reader: ((findings: Findings) => void) | undefined): void {
    if (reader) this.readers.push(reader);
  }

  /** For a reader that finds that the device has halted there. The later readers have nothing to read. */
  haltAt(order: SteerOrder): void {
    this.executor.haltAt(order);
    this.hasHalted = true;
  }

  /** After all the orders so far. */
  async solve(planned: PlannedSolve, moment: Moment): Promise<Outcome> {
    await this.flush();
    return this.executor.solve(planned, moment);
  }

  async flush(): Promise<void> {
    const { orders, readers } = this;
    if (orders.length + readers.length === 0) return;
    [this.orders, this.readers, this.weight] = [[], [], 0];

    const findings = await this.executor.perform(orders);
    this.hasHalted = false;
    for (const reader of readers) if (!this.hasHalted) reader(findings);
  }
}
