import type { Collectives, Exchange } from '../runtime/ranks/exchange.js';
import { deserialize, serialize } from './host.js';

/** The processes that share a job, or a lone one. All of them make the same calls in the same order. */
export class Communicator implements Collectives {
  readonly rank: number;
  readonly size: number;

  constructor(readonly exchange?: Exchange) {
    this.rank = exchange?.rank ?? 0;
    this.size = exchange?.size ?? 1;
  }

  /** The leader alone creates files, and speaks for the run. */
  get isLeader(): boolean {
    return this.rank === 0;
  }

  /** What each rank gave. Values are plain data, typed arrays and `bigint` included. */
  async gather<Value>(value: Value): Promise<Value[]> {
    if (!this.exchange) return [value];
    const parts = await this.exchange.allGather(serialize(value));
    return parts.map((part) => deserialize(part) as Value);
  }

  /** What the leader gave. */
  async share<Value>(value: Value): Promise<Value> {
    return (await this.gather(this.isLeader ? value : undefined))[0] as Value;
  }

  /** The same for numbers, at a small part of the cost. */
  async gatherNumbers(numbers: readonly number[]): Promise<ArrayLike<number>[]> {
    if (!this.exchange) return [numbers];
    const parts = await this.exchange.allGather(new Uint8Array(Float64Array.from(numbers).buffer));
    // A copy, since a part may start at any byte.
    return parts.map((part) => new Float64Array(new Uint8Array(part).buffer));
  }

  /** The greatest of each number. */
  async greatest(numbers: readonly number[]): Promise<number[]> {
    const all = await this.gatherNumbers(numbers);
    return numbers.map((_, index) => Math.max(...all.map((each) => each[index]!)));
  }

  /** Resolves once every rank has come this far. */
  async meet(): Promise<void> {
    await this.gatherNumbers([]);
  }
}
