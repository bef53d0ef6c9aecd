/** What one round of an order does to the fields, whatever its schedule. */
import { handWrittenPhase, reachOfHalo } from '../chunks/hand-written/phase.js';
import type { Node } from '../../../ir/graph/node.js';
import { cellsIn } from '../../../ir/graph/walk.js';
import type { Sweep } from '../../../plan/pass.js';
import type { Model } from '../../../ir/model.js';
import { reachOf } from '../../../ir/reach.js';
import { chained, NO_REACH, type Reach } from '../../../ir/space.js';
import type { Order } from '../../../plan/orders.js';
import { sweepsOf } from '../../../plan/fusion.js';

export interface Access {
  readonly reach: Reach;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

function accessOfGraphs(model: Model, roots: readonly Node[]): Access {
  const reads = cellsIn(roots).map(({ field }) => field);
  return { reach: reachOf(model, roots), reads: [...new Set(reads)], writes: [] };
}

export function accessOfSweep(model: Model, { stages }: Sweep): Access {
  const each = stages.map(({ updates }) =>
    accessOfGraphs(
      model,
      updates.map(({ value }) => value),
    ),
  );
  return {
    reach: each.map(({ reach }) => reach).reduce(chained, NO_REACH),
    reads: each.flatMap(({ reads }) => reads),
    writes: stages.flatMap(({ updates }) => updates.map(({ field }) => field)),
  };
}

/** Of one round of every sweep, for comparing cuts. */
export function reachOfRound(model: Model): Reach {
  const halo = reachOfHalo(handWrittenPhase(model)?.halo ?? 0);
  return sweepsOf(model).reduce(
    (sum, sweep) => chained(sum, accessOfSweep(model, sweep).reach),
    halo,
  );
}

/** Orders with the same subject have the same access. */
export function subjectOf(order: Order): object {
  if (order.kind === 'sweep') return order.sweep;
  if (order.kind === 'handWritten') return order.phase;
  return order.kind === 'sample' ? order.probe : order.gauge;
}

export function accessOfOrder(model: Model, order: Order): Access {
  if (order.kind === 'sweep') return accessOfSweep(model, order.sweep);
  if (order.kind === 'handWritten') {
    return { reach: reachOfHalo(order.phase.halo), reads: [0], writes: [0] };
  }
  const watched = order.kind === 'sample' ? [order.probe] : order.gauge.monitors;
  return accessOfGraphs(
    model,
    watched.map(({ value }) => value),
  );
}
