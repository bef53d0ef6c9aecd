import {
  EMPTY_TALLY,
  mergeTallies,
  readTallies,
  valueOfTally,
  type Tally,
} from '../codegen/monitors/tally.js';
import type { Model } from '../ir/model.js';
import type { MeasureOrder, Order, SampleOrder } from '../plan/orders.js';

export type Samples = Float32Array | Float64Array;

/** What was found for each order that finds anything, as data that can be sent to another rank. */
export interface FindingsData {
  readonly tallies: readonly (readonly Tally[])[];
  readonly samples: readonly (Samples | undefined)[];
}

/**
 * What a list of orders found on some of the grid's cells. Parts merge in any order. An order's
 * findings lie member after member.
 */
export class Findings {
  private readonly tallies = new Map<MeasureOrder, Tally[]>();
  /** One for all of an order's launches, by which the steering knows them. */
  private readonly tallyReaders = new Map<MeasureOrder, (words: Uint32Array) => void>();
  private readonly samples = new Map<SampleOrder, Samples | undefined>();

  constructor(
    private readonly model: Model,
    orders: readonly Order[],
  ) {
    for (const order of orders) {
      const members = order.uniforms.length;
      if (order.kind === 'measure') {
        this.tallies.set(order, new Array(members * order.group.monitors.length).fill(EMPTY_TALLY));
        this.tallyReaders.set(order, (words) =>
          this.addTallies(order, readTallies(order.group.monitors, words, members)),
        );
      } else if (order.kind === 'sample') {
        this.samples.set(order, undefined);
      }
    }
  }

  get isEmpty(): boolean {
    return this.tallies.size + this.samples.size === 0;
  }

  /** What takes the words that a launch of the order writes, if it writes any. */
  readerOf(order: Order): ((words: Uint32Array) => void) | undefined {
    if (order.kind === 'sweep') return order.measures && this.readerOf(order.measures);
    // Its sums stay on the device, but it too must see each cell once.
    if (order.kind === 'scatter') return () => {};
    if (order.kind === 'measure') return this.tallyReaders.get(order);
    if (order.kind !== 'sample') return undefined;
    const Reals = this.model.real === 'f64' ? Float64Array : Float32Array;
    return (words) =>
      this.addSamples(
        order,
        new Reals(
          words.buffer as ArrayBuffer,
          words.byteOffset,
          words.byteLength / Reals.BYTES_PER_ELEMENT,
        ),
      );
  }

  toData(): FindingsData {
    return { tallies: [...this.tallies.values()], samples: [...this.samples.values()] };
  }

  /** Adds what the same list of orders found in another process. */
  merge({ tallies, samples }: FindingsData): void {
    [...this.tallies.keys()].forEach((order, index) => this.addTallies(order, tallies[index]!));
    [...this.samples.keys()].forEach((order, index) => this.addSamples(order, samples[index]));
  }

  /** The value of each of the group's monitors. */
  monitorsOf(order: MeasureOrder, member: number): number[] {
    const { monitors } = order.group;
    const tallies = this.tallies.get(order)!;
    const first = member * monitors.length;
    return monitors.map((monitor, index) => valueOfTally(monitor, tallies[first + index]!));
  }

  /** The probe's value at each of its points. */
  pointsOf(order: SampleOrder, member: number): Samples {
    const { count } = order.probe.points;
    return this.samples.get(order)!.subarray(member * count, (member + 1) * count);
  }

  private addTallies(order: MeasureOrder, more: readonly Tally[]): void {
    const { monitors } = order.group;
    const tallies = this.tallies.get(order)!;
    more.forEach((tally, index) => {
      tallies[index] = mergeTallies(monitors[index % monitors.length]!, tallies[index]!, tally);
    });
  }

  /** The points that lie elsewhere have -0, and adding that changes no value. */
  private addSamples(order: SampleOrder, more: Samples | undefined): void {
    const samples = this.samples.get(order);
    if (!samples || !more) return void this.samples.set(order, samples ?? more);
    for (let point = 0; point < samples.length; point++) samples[point]! += more[point]!;
  }
}
