import { UnsupportedError, type Context, type Queue } from '@halocline/core';
import { domainOf, withHalo } from '../../decompose/halo.js';
import { layoutOf } from '../../kernel/layout.js';
import type { Pass, Sweep } from '../../kernel/pass.js';
import type { GeneratedKernel } from '../../kernel/signature.js';
import type { Model, Probe } from '../../model/model.js';
import { ZERO, type Region } from '../../model/space.js';
import { generateKernel } from '../../schedule/generate.js';
import { fusedRounds, passesOf } from '../../schedule/passes.js';
import { generatePlain } from '../../schedule/plain/plain.js';
import type { Schedule } from '../../schedule/schedule.js';
import { Findings } from '../observe/findings.js';
import { generateMeasuring, type MeasuringKernel } from '../observe/measuring-pass.js';
import { generateMonitors } from '../observe/monitor-kernel.js';
import { generateProbe } from '../observe/probe-kernel.js';
import type {
  Gauge,
  HandWrittenOrder,
  MeasureOrder,
  Moment,
  Order,
  SampleOrder,
  SweepOrder,
} from '../orders.js';
import { segmentsOf } from '../sweeps.js';
import { Block } from './block.js';
import { initPass } from './init.js';
import { KernelBuilder } from './kernels.js';
import { Ledger, PageStock } from './ledger.js';
import type { Operation } from './operation.js';
import {
  keepRecipe,
  measureRecipe,
  measuringRecipe,
  operationOf,
  passRecipe,
  sampleRecipe,
  type Recipe,
  type Report,
} from './recipes.js';
import { chooseSchedules, type ScheduleOptions } from './schedules.js';

/** Orders, ready to be launched on any regions of any of the device's blocks. */
export interface Compiled {
  readonly operations: readonly Operation[];
  /** The same, for each order. */
  readonly byOrder: readonly (readonly Operation[])[];
  /** Reads what has been found, once every launch is queued. */
  findings(): Promise<Findings>;
}

/** A launch that takes monitors too: its kernel, if there can be one, and that once it is built. */
interface Measuring {
  readonly kernel: MeasuringKernel | undefined;
  recipe?: Recipe<SweepOrder>;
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
  private readonly builder: KernelBuilder;
  private readonly pages: PageStock;
  /** By the rounds that one launch does. */
  private readonly passes = new Map<Sweep, Recipe[][]>();
  /** By the rounds that the launch does before it measures. */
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
    this.builder = new KernelBuilder(context, queue);
    this.pages = new PageStock(context, queue);
  }

  static async open(
    context: Context,
    model: Model,
    options: ScheduleOptions & { readonly queue?: Queue },
  ): Promise<StencilDevice> {
    checkSupport(context, model);
    const schedules = await chooseSchedules(context, model, options);
    return new StencilDevice(context, model, options.queue ?? context.queue, schedules);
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

  mostRounds({ sweep }: SweepOrder): number {
    return fusedRounds(this.scheduleOf(sweep));
  }

  canMeasure(order: SweepOrder, measure: MeasureOrder): boolean {
    return this.measuringOf(order, measure).kernel !== undefined;
  }

  async prepare(orders: readonly Order[]): Promise<void> {
    for (const order of orders) {
      if (order.kind === 'sweep' && order.measures) {
        const measuring = this.measuringOf(order, order.measures);
        measuring.recipe ??= await this.buildMeasuring(order.measures.gauge, measuring.kernel!);
      } else if (order.kind === 'sweep') {
        const most = this.mostRounds(order);
        for (const rounds of [order.rounds >= most ? most : 0, order.rounds % most]) {
          const isMissing = rounds > 0 && !this.passes.get(order.sweep)?.[rounds];
          if (isMissing) await this.buildPasses(order.sweep, rounds);
        }
      } else if (order.kind === 'sample') {
        if (!this.probes.has(order.probe)) await this.buildProbe(order.probe);
      } else if (order.kind !== 'handWritten' && !this.gauges.has(order.gauge)) {
        await this.buildGauge(order.gauge);
      }
    }
  }

  /** @param handWritten Gives the operations for a kernel that is not generated. */
  async compile(
    orders: readonly Order[],
    handWritten?: (order: HandWrittenOrder) => Operation[],
  ): Promise<Compiled> {
    await this.prepare(orders);
    const report = this.newReport(orders);
    const byOrder = orders.map((order) =>
      order.kind === 'handWritten' && handWritten
        ? handWritten(order)
        : this.operationsOf(order, report),
    );
    return {
      operations: byOrder.flat(),
      byOrder,
      findings: async () => {
        await report.ledger.read();
        return report.findings;
      },
    };
  }

  /** Operations that set every field but the loaded ones, which they may read, by its `init`. */
  async initialiser(loaded: readonly number[], moment: Moment): Promise<Operation[]> {
    const { model } = this;
    if (loaded.length === model.fields.length) return [];
    let recipe = this.initialisers.get(loaded.join());
    if (!recipe) {
      const pass = initPass(model, loaded);
      recipe = await this.buildPass(pass, () => generatePlain(model, pass, 'init'));
      this.initialisers.set(loaded.join(), recipe);
    }
    return [operationOf(recipe, moment, this.newReport([]))];
  }

  close(): void {
    this.builder.close();
    this.pages.close();
  }

  private newReport(orders: readonly Order[]): Report {
    return { ledger: new Ledger(this.pages), findings: new Findings(orders) };
  }

  private operationsOf(order: Order, report: Report): Operation[] {
    switch (order.kind) {
      case 'sweep':
        return this.sweepOperations(order, report);
      case 'keep':
        return [operationOf(this.gauges.get(order.gauge)!.keep, { step: 0, scalars: [] }, report)];
      case 'measure':
        return [operationOf(this.gauges.get(order.gauge)!.measure, order, report)];
      case 'sample':
        return [operationOf(this.probes.get(order.probe)!, order, report)];
      case 'handWritten':
        throw new TypeError('A hand-written kernel has an executor of its own.');
    }
  }

  private sweepOperations(order: SweepOrder, report: Report): Operation[] {
    const { sweep, rounds, step, scalars, measures } = order;
    if (measures) return [operationOf(this.measuringOf(order, measures).recipe!, order, report)];
    const most = this.mostRounds(order);
    const recipes = this.passes.get(sweep)!;
    const operations: Operation[] = [];
    for (let done = 0; done < rounds; done += most) {
      const moment = { step: sweep.countsSteps ? step + done : step, scalars };
      for (const recipe of recipes[Math.min(most, rounds - done)]!) {
        operations.push(operationOf(recipe, moment, report));
      }
    }
    return operations;
  }

  private async buildPasses(sweep: Sweep, rounds: number): Promise<void> {
    const { model, context } = this;
    const schedule = this.scheduleOf(sweep);
    const recipes: Recipe[] = [];
    for (const pass of passesOf(model, sweep, schedule, rounds)) {
      const generate = (): GeneratedKernel => generateKernel(model, pass, schedule, context.device);
      recipes.push(await this.rehearsed(await this.buildPass(pass, generate)));
    }
    const byRounds = this.passes.get(sweep) ?? [];
    byRounds[rounds] = recipes;
    this.passes.set(sweep, byRounds);
  }

  private measuringOf(order: SweepOrder, { gauge }: MeasureOrder): Measuring {
    const { model, context } = this;
    const byRounds = this.measuring.get(gauge) ?? [];
    this.measuring.set(gauge, byRounds);
    const schedule = this.scheduleOf(order.sweep);
    return (byRounds[order.rounds] ??= {
      kernel: generateMeasuring(model, order, gauge.monitors, schedule, context.device),
    });
  }

  private async buildMeasuring(
    gauge: Gauge,
    generated: MeasuringKernel,
  ): Promise<Recipe<SweepOrder>> {
    const kernel = await this.builder.build(generated, generated.ports);
    return this.rehearsed(measuringRecipe(gauge, generated, kernel));
  }

  private async buildPass(pass: Pass, generate: () => GeneratedKernel): Promise<Recipe> {
    const isEmpty = pass.outputs.length === 0;
    return passRecipe(pass, isEmpty ? undefined : await this.builder.build(generate(), pass));
  }

  private async buildGauge(gauge: Gauge): Promise<void> {
    const { model } = this;
    const generated = generateMonitors(model, gauge, this.context.device);
    const kernel = await this.builder.build(generated, generated.ports);
    const measure = await this.rehearsed(measureRecipe(model, gauge, generated, kernel));
    this.gauges.set(gauge, { keep: keepRecipe(model, gauge), measure });
  }

  private async buildProbe(probe: Probe): Promise<void> {
    const generated = generateProbe(this.model, probe);
    const kernel = await this.builder.build(generated, generated.ports);
    this.probes.set(
      probe,
      await this.rehearsed(sampleRecipe(this.model, probe, generated, kernel)),
    );
  }

  /** Launches a kernel on no cells, since drivers leave most of a build for the first launch. */
  private async rehearsed<When extends Moment>(recipe: Recipe<When>): Promise<Recipe<When>> {
    const { context, model, queue } = this;
    const { kernel, effect, observer } = recipe;
    if (!kernel) return recipe;
    const corner: Region = { low: ZERO, high: [1, 1, 1] };
    const layout = layoutOf(withHalo(domainOf(model, [1, 1, 1]), corner, effect.reach));
    const site = { ...kernel.siteOf(layout, corner), region: { low: ZERO, high: ZERO } };
    const moment = { step: 0, scalars: model.scalars.map(() => 0) };
    const ledger = new Ledger(this.pages);
    const ignored = observer ? ledger.reserve(observer.wordsFor(site.size), () => {}) : [];
    const launch: Operation['launch'] = (buffers) =>
      kernel.launch([...ignored, ...buffers], site, moment);
    const block = new Block(context, model, layout, { queue });
    try {
      block.bind({ ...effect, observes: false, launch })(corner);
      await ledger.read();
      await queue.finish();
    } finally {
      block.close();
    }
    return recipe;
  }
}
