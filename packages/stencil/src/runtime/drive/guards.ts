/** Looks at the guards that analysis has left in a model, with ordinary monitors and probes. */
import { errorAt, type StencilError } from '../../language/file/site.js';
import { constant, convert, current, operation, select, specialise } from '../../ir/graph/build.js';
import type { Node } from '../../ir/graph/node.js';
import type { Model, Probe } from '../../ir/model.js';
import { breachOf, describeBreach, guardMonitor, type Breach } from '../../ir/rules.js';
import type { MeasureOrder, Moment, SampleOrder } from '../../plan/orders.js';
import { monitorGroupOf, type MonitorGroup } from '../../plan/fusion.js';
import type { Samples } from '../findings.js';
import type { OrderQueue } from './order-queue.js';

const errorOf = (breach: Breach, place?: string): StencilError =>
  errorAt(breach.rule.span, ...describeBreach(breach, place));

/** @throws {@link StencilError} if any of these values of guards tells of a broken rule. */
export function refuseBreaches({ guards }: Model, values: readonly number[] | Samples): void {
  const value = values.find((each) => each !== 0);
  if (guards && value !== undefined) throw errorOf(breachOf(guards, value));
}

/** An index that an `f32` would round is left out. */
function probeOf({ real, guards }: Model, { name, points, every }: Probe, guard: Node): Probe {
  const ruleAlone = operation('remainder', guard, constant('i32', guards!.rules.length + 1));
  const value = select(operation('less', guard, constant('i32', 2 ** 24)), guard, ruleAlone);
  return { name, every, points, value: convert(real, value), isGuard: true };
}

/** Each look throws, if at all, when its queue is flushed. */
export class GuardWatch {
  private readonly ofStages: MonitorGroup | undefined;
  private readonly ofProbes = new Map<Probe, Probe>();

  constructor(private readonly model: Model) {
    const field = model.guards?.field;
    this.ofStages =
      field === undefined
        ? undefined
        : monitorGroupOf(model, [guardMonitor(current('i32', field))]);
    for (const probe of model.probes) {
      if (probe.guard) this.ofProbes.set(probe, probeOf(model, probe, probe.guard));
    }
  }

  /** How many steps may be done in all, given that one more is wanted after `done`. */
  limit(done: number): number {
    const expiry = this.model.guards?.expiry;
    if (expiry && done >= expiry.step) throw errorOf(expiry, `t = ${expiry.step}`);
    return expiry?.step ?? Infinity;
  }

  /** An `init` reads only earlier fields, which the starting grid still has. */
  checkInits(queue: OrderQueue, moment: Moment, isLoaded: (field: number) => boolean): void {
    const asItIs = (node: Node): Node | undefined =>
      node.kind === 'read' ? current(node.type, node.field) : undefined;
    const monitors = this.model.fields.flatMap(({ guard }, field) =>
      guard && !isLoaded(field) ? [guardMonitor(specialise(guard, asItIs))] : [],
    );
    if (monitors.length > 0) this.measure(queue, monitorGroupOf(this.model, monitors), moment);
  }

  checkStages(queue: OrderQueue, moment: Moment): void {
    if (this.ofStages) this.measure(queue, this.ofStages, moment);
  }

  checkSample(queue: OrderQueue, sample: SampleOrder, members: readonly { index: number }[]): void {
    const probe = this.ofProbes.get(sample.probe);
    if (!probe) return;
    const order = { ...sample, probe };
    queue.issue(order);
    queue.whenDone((findings) => {
      for (const { index } of members) refuseBreaches(this.model, findings.pointsOf(order, index));
    });
  }

  private measure(queue: OrderQueue, group: MonitorGroup, { step, uniforms }: Moment): void {
    const order: MeasureOrder = { kind: 'measure', group, step, uniforms };
    queue.issue(order);
    queue.whenDone((findings) => {
      for (const member of uniforms.keys())
        refuseBreaches(this.model, findings.monitorsOf(order, member));
    });
  }
}
