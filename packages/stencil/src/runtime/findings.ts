import type { MeasureOrder, Order, SampleOrder } from '../plan/orders.js';
import { EMPTY_TALLY, mergeTallies, valueOfTally, type Tally } from '../codegen/monitors/tally.js';

/** What was found for each order that finds anything, as data that can be sent to another rank. */
export interface FindingsData {
  readonly tallies: readonly (readonly Tally[])[];
  readonly samples: readonly Float64Array[];
}

/** What a list of orders found on some of the grid's cells. Parts merge in any order. */
export class Findings {
  private readonly tallies = new Map<MeasureOrder, Tally[]>();
  private readonly samples = new Map<SampleOrder, Float64Array>();

  constructor(orders: readonly Order[]) {
    for (const order of orders.map((each) => (each.kind === 'sweep' && each.measures) || each)) {
      if (order.kind === 'measure') {
        this.tallies.set(
          order,
          order.gauge.monitors.map(() => EMPTY_TALLY),
        );
      } else if (order.kind === 'sample') {
        const cells = order.probe.points.reduce((count, { cells }) => count + cells.length, 0);
        // Adding to -0 changes no value, and each cell is added to once.
        this.samples.set(order, new Float64Array(cells).fill(-0));
      }
    }
  }

  addTallies(order: MeasureOrder, more: readonly Tally[]): void {
    const tallies = this.tallies.get(order)!;
    order.gauge.monitors.forEach((monitor, index) => {
      tallies[index] = mergeTallies(monitor, tallies[index]!, more[index]!);
    });
  }

  /** One value for each cell of each point, and -0 for the cells that lie elsewhere. */
  addSamples(order: SampleOrder, more: Float32Array | Float64Array): void {
    const samples = this.samples.get(order)!;
    for (let cell = 0; cell < samples.length; cell++) samples[cell]! += more[cell]!;
  }

  /** Adds what some of the same orders found on other cells. */
  merge(other: Findings): void {
    other.tallies.forEach((tallies, order) => this.addTallies(order, tallies));
    other.samples.forEach((samples, order) => this.addSamples(order, samples));
  }

  toData(): FindingsData {
    return { tallies: [...this.tallies.values()], samples: [...this.samples.values()] };
  }

  /** Adds what the same list of orders found in another process. */
  mergeData({ tallies, samples }: FindingsData): void {
    [...this.tallies.keys()].forEach((order, index) => this.addTallies(order, tallies[index]!));
    [...this.samples.keys()].forEach((order, index) => this.addSamples(order, samples[index]!));
  }

  /** The value of each of the gauge's monitors. */
  monitorsOf(order: MeasureOrder): number[] {
    const tallies = this.tallies.get(order)!;
    return order.gauge.monitors.map((monitor, index) => valueOfTally(monitor, tallies[index]!));
  }

  /** The probe's value at each of its points. */
  pointsOf(order: SampleOrder): number[] {
    const samples = this.samples.get(order)!;
    let next = 0;
    return order.probe.points.map(({ cells }) =>
      cells.reduce((sum, { weight }) => sum + weight * samples[next++]!, 0),
    );
  }
}
