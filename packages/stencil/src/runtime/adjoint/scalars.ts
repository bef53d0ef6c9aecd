/**
 * The way back through scalars and the monitors that they follow. The host keeps its books as the sums
 * come in. Only a monitor's cotangent is needed at once, and a device that steers works that out itself.
 */
import type { Row } from '../../ir/binding.js';
import type { Node } from '../../ir/graph/node.js';
import type { Chain } from '../../ir/model.js';
import type { Program } from '../../plan/adjoint/program.js';
import type { MonitorsWork } from '../../plan/adjoint/work.js';
import { fusionOf, type MonitorGroup } from '../../plan/fusion.js';
import type { MeasureOrder, Moment } from '../../plan/orders.js';
import type { Assignment } from '../drive/member.js';
import type { OrderQueue } from '../drive/order-queue.js';
import type { Executor } from '../executor.js';
import { momentOf, type Event } from './events.js';
import type { HostCotangents, Linearised } from './host.js';

type Sums = ReadonlyMap<string, number>;

function withExtremes(row: Row, { seeds }: MonitorsWork, monitors: Sums): number[] {
  const filled = [...row];
  for (const { name, extreme } of seeds)
    if (extreme) filled[extreme.uniform] = monitors.get(name) ?? 0;
  return filled;
}

function withSlopes(row: Row, { slopes: firsts, seeds }: Chain, { slopes }: Linearised): Row {
  const placeOf = (source: Node): number => {
    if (source.kind === 'uniform') return source.index < firsts.length ? source.index : -1;
    const place = seeds.findIndex(({ name }) => source.kind === 'monitor' && source.name === name);
    return place < 0 ? place : firsts.length + place;
  };
  const filled = [...row];
  for (const [index, first] of firsts.entries()) {
    filled[first] = Number(slopes[index] !== undefined);
    for (const [source, slope] of slopes[index] ?? [])
      if (placeOf(source) >= 0) filled[first + 1 + placeOf(source)] = slope;
  }
  return filled;
}

export class ScalarsBack {
  /** Where the device has it. */
  private readonly chain: Chain | undefined;
  /** A step's uniforms, and the same with all that its chain takes. One write to the device then serves the step. */
  private filled:
    { readonly of: Moment['uniforms']; readonly uniforms: Moment['uniforms'] } | undefined;

  constructor(
    private readonly program: Program,
    private readonly executor: Executor,
    private readonly queue: OrderQueue,
    private readonly host: HostCotangents,
  ) {
    this.chain = executor.isSteered ? program.model.reverses!.chain : undefined;
  }

  momentOf({ step, uniforms }: Moment): Moment {
    return { step, uniforms: uniforms === this.filled?.of ? this.filled.uniforms : uniforms };
  }

  /** Its result is filled in at the next flush. */
  measure(group: MonitorGroup | undefined, { step, uniforms }: Moment): Sums {
    const sums = new Map<string, number>();
    if (!group) return sums;
    const order: MeasureOrder = { kind: 'measure', group, step, uniforms };
    this.queue.issue(order);
    this.queue.whenDone((findings) => {
      const values = findings.monitorsOf(order, 0);
      group.monitors.forEach(({ name }, index) => sums.set(name, values[index]!));
    });
    return sums;
  }

  /** What the cells have added to the scalars' cotangents since the last call, likewise. */
  takeSums(moment: Moment): Sums {
    const { scalarSums, model } = this.program;
    const sums = this.measure(scalarSums?.group, moment);
    const sweep = scalarSums && fusionOf(model).sweeps[scalarSums.clear]!;
    const { step, uniforms } = moment;
    if (sweep) this.queue.issue({ kind: 'sweep', sweep, rounds: 1, step, uniforms });
    return sums;
  }

  /** Adds to the scalars' cotangents, and waits until the host and the device both have all of those. */
  async settle(sums: Sums = new Map()): Promise<void> {
    const { chain, host } = this;
    await this.queue.flush();
    this.add(sums);
    const words = chain && new Uint32Array(host.doublesFor(chain).buffer);
    if (words) await this.executor.kernels[0]!.overwrite(chain.cotangents, words);
  }

  undo(assignment: Assignment, event: Event): void {
    const { chain, host, queue } = this;
    const linearised = host.linearise(assignment);
    if (chain) {
      const row = withExtremes(event.uniforms[0]!, this.program.steering!, assignment.monitors);
      this.filled = { of: event.uniforms, uniforms: [withSlopes(row, chain, linearised)] };
    }
    const moment = this.momentOf(event);
    const sums = this.takeSums(moment);
    if (chain) queue.issue({ kind: 'chain', juncture: 'sums', ...moment });
    queue.whenDone(() => {
      this.add(sums);
      host.undo(linearised);
    });
  }

  /**
   * The moment at which an event's monitors are undone, with their cotangents among its uniforms.
   * @param stated Those of the objective's monitors. Otherwise they are what the scalars have passed on.
   */
  async seed(event: Event, stated?: Sums): Promise<Moment> {
    const { host, queue } = this;
    const work = event.work as MonitorsWork;
    const { seeds, ties } = work;
    let moment = this.momentOf(event);
    const row = withExtremes(moment.uniforms[0]!, work, event.monitors!);
    if (row.some((value, index) => !Object.is(value, moment.uniforms[0]![index])))
      moment = momentOf(event.step, [...row]);
    const counts = this.measure(ties, moment);
    if (this.chain && !stated) {
      queue.issue({ kind: 'chain', juncture: 'ties', ...moment });
    } else {
      await queue.flush();
      for (const { name, seed } of seeds)
        row[seed] = ((stated ?? host.monitors).get(name) ?? 0) / (counts.get(name) ?? 1);
      moment = momentOf(event.step, row);
    }
    if (!stated) queue.whenDone(() => host.monitors.clear());
    return moment;
  }

  private add(sums: Sums): void {
    for (const [index, sum] of sums) this.host.addToScalar(Number(index), sum);
  }
}
