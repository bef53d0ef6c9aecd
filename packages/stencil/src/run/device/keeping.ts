/**
 * A monitor that reads the grid before the step would end a fusion one round early, and that round
 * would take a pass through memory of its own. The fused launch can store that grid on its way instead.
 */
import { read } from '../../graph/build.js';
import { makePass, type Pass } from '../../kernel/pass.js';
import { valueTypeOf, type Model } from '../../model/model.js';
import { fieldAt } from '../../model/reach.js';
import { range, ZERO } from '../../model/space.js';
import { keptFields } from '../observe/monitor-kernel.js';
import type { Gauge, Order, SweepOrder } from '../orders.js';
import { keptSlot } from './operation.js';

/** The fields that the launch must store besides its results. */
export function storedOnTheWay({ sweep }: SweepOrder, gauge: Gauge): number[] {
  const updates = sweep.stages.flatMap((stage) => stage.updates);
  return keptFields(gauge).filter((kept) => updates.some(({ field }) => field === kept));
}

/** The order's pass, in a model that has a field for each slot, so that every schedule can print it. */
export function keepingPass(
  model: Model,
  order: SweepOrder,
  gauge: Gauge,
): { model: Model; pass: Pass } {
  const kept = model.fields.map((field) => ({ ...field, name: `${field.name}_kept` }));
  const fields = [...model.fields, ...range(gauge.depth + 1).flatMap(() => kept)];
  const copies = storedOnTheWay(order, gauge).map((field) => ({
    field: keptSlot(model, gauge.depth, field),
    value: read(valueTypeOf(fieldAt(model, field).type), field, ZERO),
  }));
  const stages = order.sweep.stages.map((stage, index) =>
    index === 0 ? { ...stage, updates: [...stage.updates, ...copies] } : stage,
  );
  const widened = { ...model, fields };
  return { model: widened, pass: makePass(widened, { ...order.sweep, stages }, order.rounds) };
}

function continues(first: SweepOrder, second: SweepOrder): boolean {
  const { sweep, step, rounds, scalars } = first;
  const next = sweep.countsSteps ? step + rounds : step;
  return second.sweep === sweep && second.step === next && second.scalars === scalars;
}

/**
 * Joins each round that follows a `keep` to the launch before it. Only for a block that holds the
 * whole grid, since what is stored on the way is good no further than the results.
 *
 * @param mostRounds How many rounds one launch may do while it keeps for this gauge.
 */
export function withKeepsFused(
  orders: readonly Order[],
  mostRounds: (order: SweepOrder, gauge: Gauge) => number,
): Order[] {
  const fused: Order[] = [];
  for (const order of orders) {
    const [before, keep] = [fused.at(-2), fused.at(-1)];
    const isKeptRound = order.kind === 'sweep' && order.rounds === 1 && keep?.kind === 'keep';
    if (!isKeptRound || before?.kind !== 'sweep' || !continues(before, order)) {
      fused.push(order);
      continue;
    }
    const joined = before.rounds % mostRounds(order, keep.gauge);
    const step = order.sweep.countsSteps ? order.step - joined : order.step;
    fused[fused.length - 2] = { ...before, rounds: before.rounds - joined };
    fused.push(joined > 0 ? { ...order, step, rounds: joined + 1, keeps: keep.gauge } : order);
  }
  return fused;
}
