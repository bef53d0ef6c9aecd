import type { Context, DeviceInfo } from '@halocline/core';
import { lowestOf, type Ceilings } from '../codegen/group-limits.js';
import type { Model } from '../ir/model.js';
import type { Region } from '../ir/space.js';
import { partCount } from '../plan/cuts.js';
import type { PlannedSolve } from '../plan/fusion.js';
import type { Moment, Order, SteerOrder } from '../plan/orders.js';
import type { Plan } from '../plan/plan.js';
import { modelOnDevice, strideOf } from '../plan/planner.js';
import { Findings } from './findings.js';
import { InCorePartitions } from './in-core/partitions.js';
import { BuildWatch } from './kernels/build-watch.js';
import { DeviceKernels } from './kernels/device-kernels.js';
import { storedSources, storedTargets } from './memory/stored.js';
import type { Block } from './memory/block.js';
import { OutOfCorePartitions, type OutOfCoreOptions } from './out-of-core/partitions.js';
import type { Partitions, Sources, Targets } from './partitions.js';
import type { Collectives, Transport } from './ranks/exchange.js';
import { localTransports } from './ranks/local-transport.js';
import type { Outcome } from './solve/failure.js';
import { Solvers } from './solve/solvers.js';
import { teamsOf } from './solve/team.js';
import type { Timings } from './stopwatch.js';

/** A device of this process, and its plan. */
export interface Assignment {
  readonly context: Context;
  /** The context's, less what its driver has refused. */
  readonly device: DeviceInfo;
  readonly plan: Plan;
}

export interface ExecutorOptions extends OutOfCoreOptions {
  /** Is told the time so far, after each second of a build. */
  readonly onBuild?: ((seconds: number) => void) | undefined;
}

/** Holds a model's fields as partitions, and carries out orders on them. Calls do not overlap. */
export class Executor {
  /** How many partitions the grid has, on all devices. */
  readonly chunks: number;
  /** The driver asks for a multiple of this many steps at a time, where it is free to. */
  readonly stride: number;
  /** Each `perform` moves the whole grid, so the driver packs as much as it can into one. */
  readonly isOutOfCore: boolean;
  /** `perform` may be called while a `store` is under way, and does not change what that writes. */
  readonly storesInBackground: boolean;
  /** It takes orders to steer. */
  readonly isSteered: boolean;
  /** The part of the time in `perform` that went on building kernels. */
  buildSeconds = 0;
  private readonly transports: readonly Transport[];
  private readonly devices: readonly Partitions[];
  private readonly solvers: Solvers;

  constructor(
    private readonly model: Model,
    assignments: readonly Assignment[],
    private readonly ranks: Collectives,
    options: ExecutorOptions,
  ) {
    const builds = new BuildWatch(options.onBuild);
    const { plan } = assignments[0]!;
    this.chunks = partCount(plan.partitioning.cuts);
    this.stride = strideOf(model, plan);
    this.isOutOfCore = plan.partitioning.kind === 'out-of-core';
    this.isSteered = plan.isSteered ?? false;
    this.storesInBackground =
      plan.partitioning.kind === 'in-core' && plan.partitioning.storesInBackground;
    this.transports = ranks.size > 1 ? [ranks.exchange!] : localTransports(assignments.length);
    this.devices = assignments.map(({ context, device, plan }, index) => {
      const kernels = new DeviceKernels(context, modelOnDevice(model, plan), plan, builds, device);
      return plan.partitioning.kind === 'in-core'
        ? new InCorePartitions(kernels, plan.partitioning, this.transports[index]!)
        : new OutOfCorePartitions(kernels, plan.partitioning, options);
    });
    this.solvers = new Solvers(teamsOf(ranks, this.transports), builds, options.interrupt);
  }

  /** For each device. */
  get kernels(): DeviceKernels[] {
    return this.devices.map(({ kernels }) => kernels);
  }

  /** Has each partition that stays on a device allocate so many buffers like those of each field. */
  reserve(counts: ReadonlyMap<number, number>): void {
    const blocks = this.devices.flatMap((device) =>
      device instanceof InCorePartitions ? device.blocks : [],
    );
    for (const block of blocks) for (const [field, count] of counts) block.reserve(field, count);
  }

  get timings(): Timings | undefined {
    return this.devices[0]!.kernels.stopwatch.timings;
  }

  /** What every driver allows a work-group in place of one that it refuses, on any rank. */
  async ceilings(): Promise<Ceilings> {
    const own = lowestOf(await this.onEach(({ kernels }) => kernels.ceilings()));
    const [workItems, localBytes] = await this.ranks.greatest([-own.workItems, -own.localBytes]);
    return { workItems: -workItems!, localBytes: -localBytes! };
  }

  /** Sets every field, from its source or else by its `init`. May be called again, to start anew. */
  async load(sources: readonly Sources[], moment: Moment): Promise<void> {
    this.solvers.forget();
    const stored = sources.map((own) => storedSources(this.model, own));
    await this.onEach(async (device) => {
      await device.load(stored, moment);
      await device.kernels.stopwatch.reset();
    });
    await this.ranks.meet();
  }

  /** Out of core, it may resolve with a bounded amount of work under way, if no order finds anything. */
  async perform(orders: readonly Order[]): Promise<Findings> {
    const { ranks } = this;
    const findings = new Findings(this.model, orders);
    if (orders.length === 0) return findings;
    const started = performance.now();
    const runs = await this.onEach((device) => device.prepare(orders));
    // One rank's slower build must not count as stepping on the others.
    const [building = 0] = await ranks.greatest([(performance.now() - started) / 1000]);
    this.buildSeconds += building;

    const endsOnLook = ['measure', 'sample'].includes(orders.at(-1)!.kind);
    await this.onEach(async (device, index) => {
      await runs[index]!(findings);
      await device.kernels.collect();
      if (!this.isOutOfCore && !endsOnLook) await device.settle();
    });
    if (ranks.size > 1 && !findings.isEmpty) {
      const all = await ranks.gather(findings.toData());
      for (const data of all.toSpliced(ranks.rank, 1)) findings.merge(data);
    }
    return findings;
  }

  /** Goes back to the order at which the device has halted. */
  haltAt(order: SteerOrder): void {
    (this.devices[0] as InCorePartitions).haltAt(order);
  }

  /** A plan that has a solve keeps its partitions on their devices. */
  async solve(planned: PlannedSolve, moment: Moment): Promise<Outcome> {
    const { solvers } = this;
    const built = solvers.buildSeconds;
    const [outcome] = await this.onEach((device, index) =>
      solvers.run(device as InCorePartitions, index, planned, moment),
    );
    this.buildSeconds += solvers.buildSeconds - built;
    return outcome!;
  }

  /** Waits for any work that `perform` left under way. */
  async settle(): Promise<void> {
    await this.onEach((device) => device.settle());
  }

  /** Each rank writes only its own cells. */
  async store(targets: readonly Targets[], within?: Region): Promise<void> {
    const stored = targets.map((own) => storedTargets(this.model, own));
    await this.onEach((device) => device.store(stored, within));
  }

  async write(sources: Sources, within: Region): Promise<void> {
    this.solvers.forget();
    const stored = storedSources(this.model, sources);
    await this.onEach((device) => device.write(stored, within));
  }

  /** The one block that holds the whole grid, if there is one. */
  get whole(): Block | undefined {
    const [device] = this.devices;
    // Whoever asks may change it.
    this.solvers.forget();
    return device instanceof InCorePartitions ? device.whole : undefined;
  }

  async close(): Promise<void> {
    this.solvers.close();
    await this.onEach((device) => device.close());
  }

  /** Waits for every device, so that none is still at work when a failure is reported. */
  private async onEach<Result>(
    call: (device: Partitions, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const calls = this.devices.map(call);
    if (calls.length > 1) {
      for (const each of calls) each.catch((error: unknown) => this.transports[0]!.fail(error));
      await Promise.allSettled(calls);
    }
    return Promise.all(calls);
  }
}
