import { deserialize, serialize } from 'node:v8';
import type { Exchange } from '../run/exchange.js';

/** The processes that share a job, or a lone one. All of them make the same calls in the same order. */
export class Team {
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

  /** The greatest of each number. */
  async greatest(numbers: readonly number[]): Promise<number[]> {
    const all = await this.gather(numbers);
    return numbers.map((_, index) => Math.max(...all.map((each) => each[index]!)));
  }

  /** Resolves once every rank has come this far. */
  async meet(): Promise<void> {
    await this.gather(undefined);
  }
}
