/** Generates and builds the kernel behind each kind of recipe. */
import { UnsupportedError, type Context } from '@halocline/core';
import { domainOf, withHalo } from '../../plan/halo.js';
import { layoutOf } from '../../plan/layout.js';
import type { Pass, Sweep } from '../../plan/pass.js';
import type { GeneratedKernel } from '../../codegen/signature.js';
import type { Model, Probe } from '../../ir/model.js';
import { ZERO, type Region } from '../../ir/space.js';
import { generateKernel } from '../../codegen/generate.js';
import { GroupRefusedError } from '../../codegen/group-limits.js';
import { passesOf } from '../../plan/passes.js';
import { generatePlain } from '../../codegen/plain/plain.js';
import type { Schedule } from '../../plan/schedule.js';
import type { MeasuringKernel } from '../../codegen/monitors/measuring-pass.js';
import { generateMonitors } from '../../codegen/monitors/monitor-kernel.js';
import { generateProbe } from '../../codegen/probe-kernel.js';
import type { Gauge, MeasureOrder, Moment, SampleOrder, SweepOrder } from '../../plan/orders.js';
import { Block } from '../memory/block.js';
import { initPass } from './init.js';
import { KernelBuilder } from '../kernels/built-kernel.js';
import { Ledger, type PageStock } from '../memory/readback.js';
import type { Operation } from '../../plan/effect.js';
import {
  measureRecipe,
  measuringRecipe,
  passRecipe,
  sampleRecipe,
  type Recipe,
} from './recipes.js';

export class RecipeMaker {
  private readonly builder: KernelBuilder;

  constructor(
    private readonly context: Context,
    private readonly model: Model,
    private readonly pages: PageStock,
  ) {
    this.builder = new KernelBuilder(context, pages.queue);
  }

  /** The launches, in order, that do some rounds of a sweep. */
  async sweep(sweep: Sweep, schedule: Schedule, rounds: number): Promise<Recipe[]> {
    const { model, context } = this;
    const recipes: Recipe[] = [];
    for (const pass of passesOf(model, sweep, schedule, rounds)) {
      const generate = (): GeneratedKernel => generateKernel(model, pass, schedule, context.device);
      recipes.push(await this.rehearsed(await this.pass(pass, generate)));
    }
    return recipes;
  }

  async measuringSweep(gauge: Gauge, generated: MeasuringKernel): Promise<Recipe<SweepOrder>> {
    const kernel = await this.builder.build(generated, generated.ports);
    return this.rehearsed(measuringRecipe(gauge, generated, kernel));
  }

  async measure(gauge: Gauge): Promise<Recipe<MeasureOrder>> {
    const generated = generateMonitors(this.model, gauge, this.context.device);
    const kernel = await this.builder.build(generated, generated.ports);
    return this.rehearsed(measureRecipe(this.model, gauge, generated, kernel));
  }

  async sample(probe: Probe): Promise<Recipe<SampleOrder>> {
    const generated = generateProbe(this.model, probe);
    const kernel = await this.builder.build(generated, generated.ports);
    return this.rehearsed(sampleRecipe(this.model, probe, generated, kernel));
  }

  initialiser(loaded: readonly number[]): Promise<Recipe> {
    const pass = initPass(this.model, loaded);
    return this.pass(pass, () => generatePlain(this.model, pass, 'init'));
  }

  close(): void {
    this.builder.close();
  }

  private async pass(pass: Pass, generate: () => GeneratedKernel): Promise<Recipe> {
    const isEmpty = pass.outputs.length === 0;
    const kernel = isEmpty ? undefined : await this.builder.build(generate(), pass);
    return passRecipe(this.model, pass, kernel);
  }

  /** Launches a kernel on no cells, since drivers leave most of a build for the first launch. */
  private async rehearsed<When extends Moment>(recipe: Recipe<When>): Promise<Recipe<When>> {
    const { context, model } = this;
    const { queue } = this.pages;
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
    } catch (error) {
      const { maxWorkGroupSize } = kernel.limits;
      const isLarge = (site.size.local?.[0] ?? 1) > maxWorkGroupSize;
      if (!isLarge || !(error instanceof UnsupportedError)) throw error;
      throw new GroupRefusedError(error.message, maxWorkGroupSize);
    } finally {
      block.close();
    }
    return recipe;
  }
}
