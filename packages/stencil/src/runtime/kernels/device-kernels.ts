import {
  BuildError,
  UnsupportedError,
  type Context,
  type DeviceBuffer,
  type DeviceInfo,
  type Queue,
} from '@halocline/core';
import { generateKernel } from '../../codegen/generate.js';
import {
  deviceUnder,
  GroupRefusedError,
  NO_CEILINGS,
  type Ceilings,
} from '../../codegen/group-limits.js';
import { generateMeasuring, type MeasuringKernel } from '../../codegen/monitors/measuring-pass.js';
import { generateMonitors } from '../../codegen/monitors/monitor-kernel.js';
import { generatePlain } from '../../codegen/plain/plain.js';
import { generateProbe } from '../../codegen/points/probe.js';
import { generateScatter } from '../../codegen/scatter.js';
import type { GeneratedKernel } from '../../codegen/signature.js';
import type { Table } from '../../ir/graph/node.js';
import type { Model } from '../../ir/model.js';
import { wholeRegion } from '../../ir/region.js';
import { partCount } from '../../plan/cuts.js';
import {
  effectOfKeeping,
  effectOfMeasuring,
  effectOfPass,
  NO_EFFECT,
  type Effect,
} from '../../plan/effect.js';
import type { Measurer } from '../../plan/fuse-monitors.js';
import {
  accessOfProbe,
  fusionOf,
  handWrittenOf,
  type MonitorGroup,
  type PlannedSweep,
} from '../../plan/fusion.js';
import { domainOf, withHalo } from '../../plan/halo.js';
import { hasRoomFor } from '../../plan/in-core/slide.js';
import { layoutOf } from '../../plan/layout.js';
import {
  anyMoment,
  partOf,
  type Moment,
  type GridOrder,
  type PreviewOrder,
  type StackOrder,
  type SweepOrder,
} from '../../plan/orders.js';
import type { Pass } from '../../plan/pass.js';
import { fusedRounds, initPass, passesOf, ridingPassesOf } from '../../plan/passes.js';
import type { Plan } from '../../plan/plan.js';
import { PLAIN, type Schedule } from '../../plan/schedule.js';
import { closingOf } from '../../tune/closing.js';
import type { Findings } from '../findings.js';
import { Block } from '../memory/block.js';
import { Stopwatch } from '../stopwatch.js';
import type { BuildWatch } from './build-watch.js';
import { KernelBuilder } from './built-kernel.js';
import { Copier } from './copier.js';
import { HandWrittenKernel } from './hand-written.js';
import { launchOf, NOWHERE, type Launch, type Routine } from './launch.js';
import { sparseRoutine } from './sparse.js';
import { Steerer, type Steering } from './steering.js';

/** An order that may need a kernel. */
type Work = Exclude<GridOrder, StackOrder>;

/** Values by an object and a key, each made when it is first wanted. */
class Memo<Value> {
  private readonly rows = new Map<object, Map<unknown, Value>>();

  at(subject: object, key: unknown, make: () => Value): Value {
    if (!this.rows.has(subject)) this.rows.set(subject, new Map());
    const row = this.rows.get(subject)!;
    if (!row.has(key)) row.set(key, make());
    return row.get(key)!;
  }
}

/** A model's kernels on one device. It builds them as orders need them, and turns orders into launches. */
export class DeviceKernels implements Measurer {
  readonly queue: Queue;
  readonly stopwatch: Stopwatch;
  private readonly builder: KernelBuilder;
  private readonly routines = new Memo<{ ready?: Routine[] }>();
  /** By the monitors, the sweep and the most rounds that the launch might do. */
  private readonly measuring = new Memo<MeasuringKernel | undefined>();
  private readonly initialisers = new Map<string, Routine>();
  private aside: Queue | undefined;
  private builtCopier: Promise<Copier> | undefined;
  private readonly steerers: Partial<Record<Steering['kind'], Promise<Steerer>>> = {};
  private mostLocalBytes = 0;
  private handWritten: HandWrittenKernel | undefined;

  constructor(
    readonly context: Context,
    readonly model: Model,
    readonly plan: Plan,
    private readonly builds: BuildWatch,
    /** As the plan has it. */
    private device: DeviceInfo,
  ) {
    const isHandWritten = handWrittenOf(model) !== undefined;
    const isProfiled = context.queue.profiling && partCount(plan.partitioning.cuts) > 1;
    this.stopwatch = new Stopwatch(context, isHandWritten || isProfiled);
    this.queue = this.stopwatch.isRunning ? this.stopwatch.createQueue() : context.queue;
    this.builder = new KernelBuilder(context, model, {
      queue: this.queue,
      onLaunch: isHandWritten ? undefined : this.stopwatch.countKernel,
      termBytes: plan.termBytes,
    });
  }

  /** For reading what launches have left, while later ones run. */
  get sideQueue(): Queue {
    return (this.aside ??= this.context.createQueue());
  }

  measuringRounds(order: SweepOrder, group: MonitorGroup): number | undefined {
    return this.measuringKernel(order.sweep, order.rounds, group)?.ports.rounds;
  }

  /** Builds what the orders need. The result gives their launches, which report to `findings`. */
  async prepare(
    orders: readonly (GridOrder | PreviewOrder)[],
  ): Promise<(findings: Findings) => Launch[]> {
    const calls: {
      order: GridOrder;
      times: number;
      routines: Routine[];
      preview?: PreviewOrder;
    }[] = [];
    for (const stated of orders) {
      if (stated.kind === 'preview') {
        const { order } = stated;
        const entry =
          order.kind === 'sweep'
            ? this.routines.at(order.sweep, 0, () => ({}))
            : this.entryOf(order);
        const routines = (entry.ready ??= await this.builds.of(this.build(order, PLAIN)));
        calls.push({ order, times: 1, routines, preview: stated });
        continue;
      }
      if (stated.kind === 'stack') {
        const routines = [{ effect: { ...NO_EFFECT, stack: stated } }];
        calls.push({ order: stated, times: 1, routines });
        continue;
      }
      for (const [order, times] of this.callsOf(stated)) {
        const entry = this.entryOf(order);
        calls.push({
          order,
          times,
          routines: (entry.ready ??= await this.builds.of(this.build(order))),
        });
      }
    }
    return (findings) =>
      calls.flatMap(({ order, times, routines, preview }) => {
        const stride = order.kind === 'sweep' && order.sweep.countsSteps ? order.rounds : 0;
        const read = findings.readerOf(order);
        if (preview)
          return routines.map((routine) => ({ ...launchOf(routine, order, 1, 0, read), preview }));
        if (routines.length === 1) return launchOf(routines[0]!, order, times, stride, read);
        return Array.from({ length: times }, (_, time) => {
          const moment = { step: order.step + time * stride, uniforms: order.uniforms };
          return routines.map((routine) =>
            launchOf(routine, moment, 1, 0, routine === routines.at(-1) ? read : undefined),
          );
        }).flat();
      });
  }

  /** Builds the kernels whose work-group a driver may refuse. Gives what it allows, if it does. */
  async ceilings(): Promise<Ceilings> {
    const orders = fusionOf(this.model).sweeps.flatMap((sweep): GridOrder[] => {
      const schedule = this.plan.schedules[sweep.index]!;
      if (schedule.kind !== 'streaming' && schedule.kind !== 'patches') return [];
      return [{ kind: 'sweep', sweep, rounds: schedule.steps, ...anyMoment(this.model) }];
    });
    try {
      await this.prepare(orders);
      // Later launches, such as one that takes monitors, could not be planned again.
      const localBytes = this.device.limits.localMemory;
      if (this.mostLocalBytes <= localBytes)
        this.device = deviceUnder({ ...NO_CEILINGS, localBytes }, this.device);
      return NO_CEILINGS;
    } catch (error) {
      if (error instanceof GroupRefusedError) return error.ceilings;
      throw error;
    }
  }

  /** What sets every field but the loaded ones, which it may read, by its `init`. */
  async initialiser(loaded: readonly number[], moment: Moment): Promise<Launch[]> {
    const { model, initialisers } = this;
    if (loaded.length === model.fields.length) return [];
    if (!initialisers.has(loaded.join())) {
      const pass = initPass(model, loaded);
      const isEmpty = pass.outputs.length === 0;
      const kernel = isEmpty
        ? undefined
        : await this.builds.of(this.builder.build(generatePlain(model, pass, 'init')));
      initialisers.set(loaded.join(), { effect: effectOfPass(pass), kernel });
    }
    return [launchOf(initialisers.get(loaded.join())!, moment)];
  }

  /** Built on first use, since a grid that stays on the device seldom needs one. */
  copier(): Promise<Copier> {
    return (this.builtCopier ??= Copier.build(this.context, this.builder));
  }

  steerer(kind: Steering['kind']): Promise<Steerer> {
    return (this.steerers[kind] ??= this.builds.of(Steerer.build(this.builder, kind)));
  }

  /** Lets launches do their work again, after the device has halted. */
  resume(): void {
    this.builder.resume();
  }

  /** Hands over what the launches so far have found, once they have ended. */
  collect(): Promise<void> {
    return this.builder.readback.flush(() => this.sideQueue);
  }

  /** For a table whose values have been changed. */
  async refresh(table: Table): Promise<void> {
    (await this.steerers.steer)?.refresh(table);
    await this.builder.refresh(table);
  }

  bufferOf(table: Table): DeviceBuffer {
    return this.builder.bufferOf(table);
  }

  /** Gives a table other values on this device alone. */
  async overwrite(table: Table, values: Table['values']): Promise<void> {
    await this.bufferOf(table).write(values, { queue: this.queue });
  }

  /** What scatters have added to some words, which are zeros again afterwards. */
  async takeSums(sums: Table): Promise<Uint32Array> {
    const [buffer, { queue }] = [this.builder.bufferOf(sums), this];
    const words = (await buffer.read({ queue })) as Uint32Array;
    await buffer.fill(0, { queue });
    return words;
  }

  async settle(): Promise<void> {
    await this.queue.finish();
    await this.stopwatch.settle();
  }

  async close(): Promise<void> {
    this.handWritten?.close();
    await this.builtCopier?.then(
      (copier) => copier.close(),
      () => {},
    );
    await this.aside?.close();
    this.builder.close();
    if (this.queue !== this.context.queue) await this.queue.close();
  }

  /** An order as orders of one launch's worth, and how many times in a row each is done. */
  private callsOf(order: Work): [Work, number][] {
    if (order.kind !== 'sweep' || order.measures) return [[order, 1]];
    if (order.rounds === 0) return [];
    const schedule = this.plan.schedules[order.sweep.index]!;
    const most = fusedRounds(schedule);
    const leading = Math.ceil(order.rounds / most) - 1;
    const last = partOf(order, leading * most, order.rounds - leading * most);
    const lean = schedule.kind === 'plain' || schedule.splitStages ? undefined : order.sweep.lean;
    const whole = { ...partOf(order, 0, most), sweep: lean ?? order.sweep };
    if (!lean && last.rounds === most) return [[whole, leading + 1]];
    return leading > 0
      ? [
          [whole, leading],
          [last, 1],
        ]
      : [[last, 1]];
  }

  private entryOf(order: Work): { ready?: Routine[] } {
    const at = (subject: object, key: unknown): { ready?: Routine[] } =>
      this.routines.at(subject, key, () => ({}));
    if (order.kind === 'sample') return at(order.probe, 0);
    if (order.kind === 'scatter') return at(order.scatter, 0);
    if (order.kind !== 'sweep') return at(order.group, order.kind === 'keep' ? 0 : 1);
    return order.measures
      ? at(order.measures.group, `${order.sweep.index} ${order.rounds}`)
      : at(order.sweep, order.rounds);
  }

  private async build(order: Work, wanted?: Schedule): Promise<Routine[]> {
    const { model, context, device } = this;
    if (order.kind === 'keep') return [{ effect: effectOfKeeping(model, order.group) }];
    if (order.kind === 'measure') {
      const generated = generateMonitors(model, order.group, device);
      const current = generated.ports.outputs.map(({ field }) => field);
      return [await this.routineOf(effectOfMeasuring(model, order.group, current), generated)];
    }
    if (order.kind === 'sample') {
      const generated = generateProbe(model, order.probe);
      const { reach } = accessOfProbe(model, order.probe);
      return [
        await this.routineOf({ ...NO_EFFECT, reach, reads: generated.ports.inputs }, generated),
      ];
    }
    if (order.kind === 'scatter') {
      const generated = generateScatter(model, order.scatter);
      const { reach } = order.scatter.access;
      return [
        await this.routineOf({ ...NO_EFFECT, reach, reads: generated.ports.inputs }, generated),
      ];
    }
    const { sweep, rounds, measures } = order;
    if (sweep.handWritten) {
      const { queue, stopwatch, plan } = this;
      const setting = {
        context,
        model,
        queue,
        stopwatch,
        cuts: plan.partitioning.cuts,
        copier: await this.copier(),
      };
      this.handWritten = await HandWrittenKernel.build(setting, sweep.handWritten);
      return [{ effect: { ...NO_EFFECT, ...sweep.access }, kernel: this.handWritten }];
    }
    const schedule = wanted ?? this.plan.schedules[sweep.index]!;
    const closing = measures && this.measuringKernel(sweep, rounds, measures.group);
    const launches = (closing ? ridingPassesOf : passesOf)(model, sweep, schedule, rounds).map(
      (pass, index, all) =>
        closing && index === all.length - 1
          ? { pass: closing.ports, generated: closing }
          : {
              pass,
              generated: pass.outputs.length > 0 && generateKernel(model, pass, schedule, device),
            },
    );
    if (schedule.kind === 'plain')
      this.builder.buildTogether(launches.flatMap(({ generated }) => generated || []));
    return Promise.all(
      launches.map(({ pass, generated }) => {
        if (!generated) return { effect: effectOfPass(pass) };
        return pass.stages[0]!.points
          ? this.sparseRoutineOf(pass, generated)
          : this.routineOf(effectOfPass(pass), generated);
      }),
    );
  }

  private async sparseRoutineOf(pass: Pass, generated: GeneratedKernel): Promise<Routine> {
    const effect = { ...effectOfPass(pass), reads: generated.ports.inputs };
    const { kernel } = await this.routineOf(effect, generated);
    const { kind, cuts } = this.plan.partitioning;
    const isWhole = kind === 'in-core' && partCount(cuts) === 1;
    return sparseRoutine(this.model, pass, kernel!, isWhole ? undefined : await this.copier());
  }

  private async routineOf(effect: Effect, generated: GeneratedKernel): Promise<Routine> {
    const { localBytes = 0 } = generated;
    this.mostLocalBytes = Math.max(this.mostLocalBytes, localBytes);
    try {
      return await this.rehearsed(effect, generated);
    } catch (error) {
      const { localMemory } = this.context.device.limits;
      if (!(error instanceof BuildError) || localBytes <= localMemory) throw error;
      throw new GroupRefusedError(error.message, { ...NO_CEILINGS, localBytes: localMemory });
    }
  }

  /** Builds a kernel and launches it on no cells, since drivers leave most of a build for that. */
  private async rehearsed(effect: Effect, generated: GeneratedKernel): Promise<Routine> {
    const { context, model, queue } = this;
    const routine = { effect, kernel: await this.builder.build(generated) };
    const corner = withHalo(domainOf(model, [1, 1, 1]), wholeRegion([1, 1, 1]), effect.reach);
    const layout = layoutOf(corner);
    const block = new Block(context, model, layout, {
      length: model.slide ? undefined : layout.length,
      queue,
    });
    try {
      block.run(launchOf(routine, anyMoment(model)), NOWHERE);
      await queue.finish();
    } catch (error) {
      const { limits } = routine.kernel;
      const [workItems = 1] = generated.workSize(corner, limits).local ?? [];
      if (workItems <= limits.maxWorkGroupSize || !(error instanceof UnsupportedError)) throw error;
      throw new GroupRefusedError(error.message, {
        ...NO_CEILINGS,
        workItems: limits.maxWorkGroupSize,
      });
    } finally {
      block.close();
    }
    return routine;
  }

  /**
   * The launch that ends some rounds: their last whole one with those left over, or else those alone.
   * Just that launch's rounds give the same again.
   */
  private measuringKernel(
    sweep: PlannedSweep,
    all: number,
    group: MonitorGroup,
  ): MeasuringKernel | undefined {
    const { model, device } = this;
    const schedule = this.plan.schedules[sweep.index]!;
    const most = fusedRounds(schedule);
    const rounds = Math.min(all, most + (all % most));
    return this.measuring.at(group, `${sweep.index} ${rounds}`, () => {
      const closing = closingOf(
        { model, sweep, device, size: model.shape, rounds },
        schedule,
        group,
      );
      const generated =
        closing &&
        generateMeasuring(model, closing.sweep, group.monitors, closing.schedule, device);
      const kernel = generated && hasRoomFor(model, generated.ports.reach) ? generated : undefined;
      return kernel || rounds <= most ? kernel : this.measuringKernel(sweep, rounds - most, group);
    });
  }
}
