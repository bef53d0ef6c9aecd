/** Runs a pass whose terms are stored: for one piece after another, each of its legs in turn. */
import type { DeviceBuffer } from '@halocline/core';
import { fieldsOf, type Ports } from '../../codegen/signature.js';
import type { GroupLimits } from '../../codegen/work-group.js';
import { isEmpty, wholeRegion } from '../../ir/region.js';
import type { Region } from '../../ir/space.js';
import type { Layout } from '../../plan/layout.js';
import { piecesOf, termLayoutOf, withApron } from '../../plan/pieces.js';
import type { Relay } from '../../plan/stored-terms.js';
import type { TermBuffers } from '../memory/term-buffers.js';
import { NOWHERE, timesOf, type Built, type Cycle, type Launch } from './launch.js';

interface BuiltLeg extends Built {
  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region, terms?: Layout): void;
}

interface Piece {
  readonly terms: Layout;
  /** One for each leg. */
  readonly regions: readonly Region[];
}

export class BuiltRelay implements Built {
  readonly limits: GroupLimits;
  private readonly bytes: number;
  /** For each buffer of each leg: a term's, or its place among those of the whole pass. */
  private readonly sources: readonly (readonly (DeviceBuffer | number)[])[];
  private readonly pieces = new WeakMap<Region, readonly Piece[]>();

  constructor(
    private readonly relay: Relay,
    ports: Ports,
    private readonly legs: readonly BuiltLeg[],
    store: TermBuffers,
  ) {
    const { bytes, buffers } = store.for(relay);
    const all = fieldsOf(ports);
    this.bytes = bytes;
    this.sources = relay.legs.map(({ pass }) =>
      fieldsOf(pass).map(
        (field, index) =>
          buffers.get(field) ??
          all.indexOf(field, index < pass.inputs.length ? 0 : ports.inputs.length),
      ),
    );
    this.limits = legs
      .map(({ limits }) => limits)
      .reduce((a, b) => (a.maxWorkGroupSize <= b.maxWorkGroupSize ? a : b));
  }

  get privateBytes(): number {
    return Math.max(...this.legs.map(({ privateBytes }) => privateBytes));
  }

  enqueue(launch: Launch, cycle: Cycle, layout: Layout, region: Region): void {
    for (let time = 0; time < launch.times; time++) {
      const [once, buffers] = [timesOf(launch, time, 1), cycle[time % cycle.length]!];
      const taken = this.sources.map((sources) => [
        sources.map((source) => (typeof source === 'number' ? buffers[source]! : source)),
      ]);
      for (const { terms, regions } of this.piecesIn(region)) {
        for (const [index, leg] of this.legs.entries())
          leg.enqueue(once, taken[index]!, layout, regions[index]!, terms);
      }
    }
  }

  private piecesIn(region: Region): readonly Piece[] {
    const { relay, pieces } = this;
    if (!pieces.has(region)) {
      const regionsOf = (piece: Region): Region[] =>
        relay.legs.map((leg, index, { length }) =>
          index < length - 1 ? withApron(piece, leg.apron) : piece,
        );
      pieces.set(
        region,
        isEmpty(region)
          ? [
              {
                terms: termLayoutOf(relay, wholeRegion([1, 1, 1])),
                regions: relay.legs.map(() => NOWHERE),
              },
            ]
          : piecesOf(relay, region, this.bytes).map((piece) => ({
              terms: termLayoutOf(relay, piece),
              regions: regionsOf(piece),
            })),
      );
    }
    return pieces.get(region)!;
  }
}
