/** Settles a claim for all cells and steps, by interval analysis on ever smaller boxes of them. */
import {
  contains,
  exactly,
  intersection,
  Intervals,
  isEmpty,
  TYPE_RANGES,
  unwrapped,
  type Interval,
} from '../../ir/graph/intervals.js';
import type { Node } from '../../ir/graph/node.js';
import { inOrder } from '../../ir/graph/walk.js';
import type { Claim } from '../lower/claims.js';

/** Bounds on x, y, z and t. */
export type Box = readonly Interval[];

export const TIME = 3;

/** A cell and a step at which a claim is certain to fail. */
export interface Counterexample {
  /** By x, y, z and t. Undefined for those that do not matter. */
  readonly at: readonly (number | undefined)[];
  readonly value: Interval;
}

export type Verdict = 'proved' | 'open' | Counterexample;

/** In nodes that are visited. What is not settled within them is left to the run. */
const EFFORT = { forOne: 100_000, forAll: 1_000_000 };

const coordinateOf = (leaf: Node): number | undefined =>
  leaf.kind === 'place' ? leaf.axis : leaf.kind === 'step' ? TIME : undefined;

function allowedBy({ rule, value }: Claim): Interval {
  if (rule.kind === 'index') return { low: 0, high: rule.length - 1 };
  return rule.kind === 'overflow' ? TYPE_RANGES[value.type] : exactly(1);
}

function valueIn(intervals: Intervals, { rule, value }: Claim): Interval {
  if (rule.kind !== 'overflow' || value.kind !== 'operation') return intervals.of(value);
  const operands = value.operands.map((node) => intervals.of(node));
  return operands.find(isEmpty) ?? unwrapped(value, operands)!;
}

export class Prover {
  private effortLeft = EFFORT.forAll;

  /** @param ofRead Bounds on a read of a field. */
  constructor(private readonly ofRead: (leaf: Node) => Interval | undefined) {}

  /** The claims that are not plainly true. One pass over the graph settles most. */
  doubtful<Kind extends Claim>(claims: readonly Kind[], box: Box): Kind[] {
    const intervals = new Intervals(inOrder(claims.map(({ value }) => value)), this.leavesIn(box));
    return claims.filter((claim) => !contains(allowedBy(claim), valueIn(intervals, claim)));
  }

  /** A counterexample is one of the earliest step. */
  judge(claim: Claim, whole: Box): Verdict {
    if (this.effortLeft <= 0) return 'open';
    const order = inOrder([claim.condition, claim.value]);
    const used = [...new Set(order.map(coordinateOf))].filter((each) => each !== undefined);
    const limit = Math.max(0, this.effortLeft - EFFORT.forOne);
    const search = (box: Box): Verdict => {
      const value = this.failingValue(claim, order, box);
      if (value === 'proved') return value;
      const width = (each: number): number => box[each]!.high - box[each]!.low;
      const [widest] = used.filter((each) => width(each) > 0).sort((a, b) => width(b) - width(a));
      if (widest === undefined) {
        const at = box.map(({ low }, each) => (used.includes(each) ? low : undefined));
        return value === 'open' ? value : { at, value };
      }
      if (value !== 'open') return search(box.map(({ low }) => exactly(low)));
      if (this.effortLeft <= limit) return 'open';
      const { low, high } = box[widest]!;
      const middle = Math.floor((low + high) / 2);
      const first = search(box.with(widest, { low, high: middle }));
      return first === 'proved' ? search(box.with(widest, { low: middle + 1, high })) : first;
    };

    let found = search(whole);
    for (let low = whole[TIME]!.low; typeof found === 'object' && low < (found.at[TIME] ?? 0);) {
      const high = Math.floor((low + found.at[TIME]! - 1) / 2);
      const earlier = search(whole.with(TIME, { low, high }));
      if (earlier === 'proved') low = high + 1;
      else found = earlier;
    }
    return found;
  }

  /** The claim's value, if it fails all through a box. */
  private failingValue(
    claim: Claim,
    order: readonly Node[],
    box: Box,
  ): Interval | 'proved' | 'open' {
    this.effortLeft -= order.length;
    const leaves = this.leavesIn(box);
    const anywhere = new Intervals(order, leaves);
    const isReached = anywhere.of(claim.condition);
    if (isReached.high === 0) return 'proved';
    const isCertain = isReached.low === 1;
    const there = isCertain
      ? anywhere
      : new Intervals(order, leaves, anywhere.assuming(claim.condition));
    const [value, allowed] = [valueIn(there, claim), allowedBy(claim)];
    if (isEmpty(value) || contains(allowed, value)) return 'proved';
    return isCertain && isEmpty(intersection(allowed, value)) ? value : 'open';
  }

  private leavesIn(box: Box): (leaf: Node) => Interval | undefined {
    return (leaf) => box[coordinateOf(leaf) ?? -1] ?? this.ofRead(leaf);
  }
}
