import { UnsupportedError, type Context, type DeviceInfo, type Queue } from '@halocline/core';
import type { Sweep } from '../../plan/pass.js';
import type { Model, Probe } from '../../ir/model.js';
import { GroupRefusedError } from '../../codegen/group-limits.js';
import { fusedRounds } from '../../plan/passes.js';
import type { Schedule } from '../../plan/schedule.js';
import { closingSchedule } from '../../tune/closing.js';
import { Findings } from '../findings.js';
import { generateMeasuring, type MeasuringKernel } from '../../codegen/monitors/measuring-pass.js';
import type {
  Gauge,
  HandWrittenOrder,
  MeasureOrder,
  Moment,
  Order,
  SampleOrder,
  SweepOrder,
} from '../../plan/orders.js';
import { segmentsOf } from '../../plan/fusion.js';
import { Ledger, PageStock } from '../memory/readback.js';
import { single, type Operation, type Series } from '../../plan/effect.js';
import { RecipeMaker } from '../old/recipe-maker.js';
import { keepRecipe, operationOf, seriesOf, type Recipe, type Report } from '../old/recipes.js';
import { chooseSchedules, type ScheduleOptions } from '../old/schedules.js';

/** Orders, ready to be launched on any regions of any of the device's blocks. */
export interface Compiled {
  readonly byOrder: readonly (readonly Series[])[];
  /** Reads what has been found, once every launch is queued. */
  findings(): Promise<Findings>;
}

/** A launch that takes monitors too: its kernel, if there can be one, and that once it is built. */
interface Measuring {
  readonly kernel: MeasuringKernel | undefined;
  recipe?: Recipe<SweepOrder>;
}

function entriesOf<Key, Entry>(lists: Map<Key, Entry[]>, key: Key): Entry[] {
  if (!lists.has(key)) lists.set(key, []);
  return lists.get(key)!;
}

export function checkSupport({ device }: Context, model: Model): void {
  if (model.real !== 'f64' || device.capabilities.fp64) return;
  throw new UnsupportedError(
    `${model.name} has an f64 field, but ${device.name} (${device.backend}) cannot compute with ` +
      'doubles. Use f32, or choose an OpenCL device that has fp64.',
  );
}

/** A model on one device. It turns orders into operations, and builds kernels as they are needed. */
export class StencilDevice {
  private readonly maker: RecipeMaker;
  private readonly pages: PageStock;
  /** By the rounds that one launch does. */
  private readonly passes = new Map<Sweep, Recipe[][]>();
  /** By the most rounds that the launch might do. A gauge always follows the same sweep. */
  private readonly measuring = new Map<Gauge, Measuring[]>();
  private readonly gauges = new Map<Gauge, { keep: Recipe; measure: Recipe<MeasureOrder> }>();
  private readonly probes = new Map<Probe, Recipe<SampleOrder>>();
  private readonly initialisers = new Map<string, Recipe>();

  private constructor(
    readonly context: Context,
    readonly model: Model,
    readonly queue: Queue,
    private readonly schedules: ReadonlyMap<Sweep, Schedule>,
  ) {
    this.pages = new PageStock(context, queue);
    this.maker = new RecipeMaker(context, model, this.pages);
  }

  static async open(
    context: Context,
    model: Model,
    options: ScheduleOptions & { readonly queue?: Queue },
  ): Promise<StencilDevice> {
    checkSupport(context, model);
    const { queue = context.queue, schedule = 'auto' } = options;
    for (let device: DeviceInfo = context.device; ;) {
      const schedules = await chooseSchedules(context, model, options, device);
      const opened = new StencilDevice(context, model, queue, schedules);
      try {
        if (schedule === 'auto') await opened.tryFixedGroups();
        return opened;
      } catch (error) {
        opened.close();
        if (!(error instanceof GroupRefusedError)) throw error;
        const { maxWorkGroupSize } = error;
        device = { ...device, limits: { ...device.limits, maxWorkGroupSize } };
      }
    }
  }

  /** The most steps that one launch does. */
  get stride(): number {
    const [first, ...others] = segmentsOf(this.model, this.model.run);
    const isFusable = first?.kind === 'sweep' && others.length === 0;
    return isFusable ? fusedRounds(this.scheduleOf(first.sweep)) : 1;
  }

  scheduleOf(sweep: Sweep): Schedule {
    const schedule = this.schedules.get(sweep);
    if (!schedule) throw new RangeError(`The sweep is not one of ${this.model.name}'s.`);
    return schedule;
  }

  roundsWhileMeasuring(order: SweepOrder, measure: MeasureOrder): number | undefined {
    return this.measuringOf(order, measure).kernel?.ports.rounds;
  }

  async prepare(orders: readonly Order[]): Promise<void> {
    const { model, maker, gauges, probes } = this;
    for (const order of orders) {
      if (order.kind === 'sweep' && order.measures) {
        const measuring = this.measuringOf(order, order.measures);
        measuring.recipe ??= await maker.measuringSweep(order.measures.gauge, measuring.kernel!);
      } else if (order.kind === 'sweep') {
        const { sweep } = order;
        const most = fusedRounds(this.scheduleOf(sweep));
        const byRounds = entriesOf(this.passes, sweep);
        for (const rounds of [order.rounds >= most ? most : 0, order.rounds % most]) {
          if (rounds > 0)
            byRounds[rounds] ??= await maker.sweep(sweep, this.scheduleOf(sweep), rounds);
        }
      } else if (order.kind === 'sample') {
        if (!probes.has(order.probe)) probes.set(order.probe, await maker.sample(order.probe));
      } else if (order.kind !== 'handWritten' && !gauges.has(order.gauge)) {
        const { gauge } = order;
        gauges.set(gauge, { keep: keepRecipe(model, gauge), measure: await maker.measure(gauge) });
      }
    }
  }

  /** @param handWritten Gives the operations for a kernel that is not generated. */
  async compile(
    orders: readonly Order[],
    handWritten?: (order: HandWrittenOrder) => Operation[],
  ): Promise<Compiled> {
    await this.prepare(orders);
    const report = { ledger: new Ledger(this.pages), findings: new Findings(orders) };
    const byOrder = orders.map((order) =>
      order.kind === 'handWritten' && handWritten
        ? handWritten(order).map(single)
        : this.seriesFor(order, report),
    );
    return {
      byOrder,
      findings: async () => {
        await report.ledger.read();
        return report.findings;
      },
    };
  }

  /** Operations that set every field but the loaded ones, which they may read, by its `init`. */
  async initialiser(loaded: readonly number[], moment: Moment): Promise<Operation[]> {
    if (loaded.length === this.model.fields.length) return [];
    const recipe = this.initialisers.get(loaded.join()) ?? (await this.maker.initialiser(loaded));
    this.initialisers.set(loaded.join(), recipe);
    return [operationOf(recipe, moment)];
  }

  close(): void {
    this.maker.close();
    this.pages.close();
  }

  /** Builds the kernels whose work-group a driver may refuse, while another schedule can be chosen. */
  private async tryFixedGroups(): Promise<void> {
    for (const [sweep, schedule] of this.schedules) {
      if (schedule.kind !== 'streaming' && schedule.kind !== 'patches') continue;
      const { steps } = schedule;
      entriesOf(this.passes, sweep)[steps] = await this.maker.sweep(sweep, schedule, steps);
    }
  }

  private seriesFor(order: Order, report: Report): Series[] {
    const once = <When extends Moment>(recipe: Recipe<When>, when: When): Series[] => [
      single(operationOf(recipe, when, report)),
    ];
    switch (order.kind) {
      case 'sweep':
        if (!order.measures) return this.sweepSeries(order);
        return once(this.measuringOf(order, order.measures).recipe!, order);
      case 'keep':
        return once(this.gauges.get(order.gauge)!.keep, { step: 0, scalars: [] });
      case 'measure':
        return once(this.gauges.get(order.gauge)!.measure, order);
      case 'sample':
        return once(this.probes.get(order.probe)!, order);
      case 'handWritten':
        throw new TypeError('A hand-written kernel has an executor of its own.');
    }
  }

  private sweepSeries({ sweep, rounds, step, scalars }: SweepOrder): Series[] {
    const most = fusedRounds(this.scheduleOf(sweep));
    const series: Series[] = [];
    for (let done = 0; done < rounds;) {
      const fused = Math.min(most, rounds - done);
      const recipes = this.passes.get(sweep)![fused]!;
      const length = recipes.length === 1 ? Math.floor((rounds - done) / fused) : 1;
      const [first, stride] = sweep.countsSteps ? [step + done, fused] : [step, 0];
      series.push(
        ...recipes.map((recipe) => seriesOf(recipe, length, { step: first, scalars }, stride)),
      );
      done += length * fused;
    }
    return series;
  }

  /**
   * The launch that ends an order: its last whole one with the rounds left over, or else those alone.
   * An order of just that launch's rounds gives the same again.
   */
  private measuringOf(order: SweepOrder, measure: MeasureOrder): Measuring {
    const { model } = this;
    const { device } = this.context;
    const { sweep } = order;
    const schedule = this.scheduleOf(sweep);
    const most = fusedRounds(schedule);
    const rounds = Math.min(order.rounds, most + (order.rounds % most));
    const plan = (): Measuring => {
      const task = { model, sweep, device, size: model.shape, rounds };
      const closing = closingSchedule(task, schedule);
      const kernel =
        closing && generateMeasuring(model, sweep, measure.gauge.monitors, closing, device);
      if (kernel || rounds <= most) return { kernel };
      return this.measuringOf({ ...order, rounds: rounds - most }, measure);
    };
    return (entriesOf(this.measuring, measure.gauge)[rounds] ??= plan());
  }
}
