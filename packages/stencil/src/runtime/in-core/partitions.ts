import { valueOf } from '../../ir/graph/build.js';
import type { Node, Value } from '../../ir/graph/node.js';
import { covers, NO_REACH, type Reach, type Region } from '../../ir/space.js';
import { countsOf, partCount } from '../../plan/cuts.js';
import { withMonitorsFused } from '../../plan/fuse-monitors.js';
import { withProbesFused } from '../../plan/fuse-probes.js';
import { fusionOf, type Access, type PlannedSweep } from '../../plan/fusion.js';
import { domainOf } from '../../plan/halo.js';
import { decompositionOf } from '../../plan/in-core/decomposition.js';
import { heldRegions } from '../../plan/in-core/fit.js';
import { acrossCuts, HaloGrouping, type HaloGroup } from '../../plan/in-core/halo-groups.js';
import { split, type Split } from '../../plan/in-core/overlap.js';
import { layoutOf } from '../../plan/layout.js';
import {
  isOnGrid,
  type GridOrder,
  type Moment,
  type Order,
  type SteerOrder,
} from '../../plan/orders.js';
import { fusedRounds, storedFields } from '../../plan/passes.js';
import type { InCore } from '../../plan/plan.js';
import type { Findings } from '../findings.js';
import type { DeviceKernels } from '../kernels/device-kernels.js';
import { oneByOne, type Launch } from '../kernels/launch.js';
import type { Steering } from '../kernels/steering.js';
import { Block } from '../memory/block.js';
import { BufferPool } from '../memory/buffer-pool.js';
import type { Partitions, Sources, Targets } from '../partitions.js';
import type { Transport } from '../ranks/exchange.js';
import { HaloExchange, type Traffic } from './halo-exchange.js';

/** How a group is carried out. Working that out takes longer than queueing it, so it is kept. */
interface GroupPlan {
  readonly traffic: Traffic | undefined;
  /** For each block. */
  readonly splits: readonly Split[];
}

type Run = (findings: Findings) => Promise<void>;

const MOST_GROUP_PLANS = 64;

/** The number that a graph comes to in every cell of every member, where that takes no kernel to tell. */
function sharedValueOf(root: Node, { uniforms }: Moment): Value | undefined {
  if (root.kind !== 'uniform') return valueOf(root);
  const [first, ...others] = uniforms.map((row) => row[root.index]);
  return others.every((value) => Object.is(value, first)) ? first : undefined;
}

/** Partitions that stay on a device, each in a block: the whole grid, or parts that exchange halos. */
export class InCorePartitions implements Partitions {
  private readonly own: readonly Region[];
  readonly blocks: readonly Block[];
  private readonly grouping: HaloGrouping;
  private readonly halos: HaloExchange;
  /** How far each field that has changed is still good in the halos. */
  private readonly goodFor = new Map<number, Reach>();
  private readonly groupPlans = new Map<string, GroupPlan>();
  private readonly marks = new WeakMap<SteerOrder, readonly (() => void)[]>();

  constructor(
    readonly kernels: DeviceKernels,
    private readonly plan: InCore,
    transport: Transport,
  ) {
    const { context, model, queue } = kernels;
    this.own = decompositionOf(plan.cuts, plan.devices)
      .partsOf(plan.rank)
      .map(({ region }) => region);
    const layouts = heldRegions(model, plan).map((held) => layoutOf(held, plan.avoidedPitch));
    const pool = plan.sharesSpares
      ? new BufferPool(context, model, Math.max(...layouts.map(({ length }) => length)))
      : undefined;
    this.blocks = layouts.map((layout) => new Block(context, model, layout, { queue, pool }));
    this.grouping = new HaloGrouping(model, plan);
    this.halos = new HaloExchange(kernels, plan, transport, this.blocks);
  }

  async load(sources: readonly Sources[], moment: Moment): Promise<void> {
    const { kernels } = this;
    const { context, model, queue } = kernels;
    const constants = model.fields.map(({ init }) => sharedValueOf(init, moment));
    const isLoaded = (field: number): boolean => sources[0]!.has(field);
    const filled = [...constants.keys()].filter(
      (field) => isLoaded(field) || constants[field] !== undefined,
    );
    const initialiser = await kernels.initialiser(filled, moment);
    const copies =
      model.slide ||
      this.blocks.length > 1 ||
      fusionOf(model).stages.some(({ points, parts }) => points ?? parts);
    const copier = model.isSteered && copies ? await kernels.copier() : undefined;
    for (const block of this.blocks) [block.slots, block.copier] = [[], copier];
    for (const block of this.blocks) {
      const region = block.layout.held;
      for (const field of filled) {
        if (isLoaded(field)) {
          const transfers = sources.map((own, member) => ({
            grid: own.get(field)!,
            region,
            member,
          }));
          await block.upload(field, transfers);
        } else {
          block.buffer(field).fill(constants[field]!, { queue });
        }
      }
      for (const launch of initialiser) block.run(launch, block.layout.held);
      // Fresh memory can take as long as hundreds of steps, which would spoil the pace and the speed.
      if (model.run.rounds > 0) block.reserveSpares(storedFields(model, kernels.plan.schedules));
    }
    this.goodFor.clear();
    // So can pinned memory, and room for the deepest halos serves all others.
    await this.halos.trafficOf(this.plan.halo, fusionOf(model).run.writes);
    await Promise.all([queue.finish(), context.queue.finish()]);
  }

  async prepare(orders: readonly Order[]): Promise<Run> {
    const runs: Run[] = [];
    let stretch: GridOrder[] = [];
    for (const order of orders) {
      if (isOnGrid(order)) {
        stretch.push(order);
        continue;
      }
      runs.push(await this.prepareOnCells(stretch), await this.prepareSteering(order));
      stretch = [];
    }
    runs.push(await this.prepareOnCells(stretch));
    return async (findings) => {
      for (const run of runs) await run(findings);
    };
  }

  /** Goes back to the order at which the device has halted. */
  haltAt(order: SteerOrder): void {
    for (const goBack of this.marks.get(order)!) goBack();
    for (const field of this.goodFor.keys()) this.goodFor.set(field, NO_REACH);
    this.kernels.resume();
  }

  private async prepareSteering(order: Steering): Promise<Run> {
    const steerer = await this.kernels.steerer(order.kind);
    return async () => {
      steerer.enqueue(order);
      if (order.kind === 'chain') return;
      this.marks.set(
        order,
        this.blocks.map((block) => block.mark()),
      );
    };
  }

  private async prepareOnCells(orders: readonly GridOrder[]): Promise<Run> {
    const { kernels } = this;
    if (partCount(this.plan.cuts) === 1) {
      const mostRounds = ({ index }: PlannedSweep): number =>
        Math.min(fusedRounds(kernels.plan.schedules[index]!), this.plan.previews + 1);
      const fused =
        this.plan.previews > 0 && kernels.model.probes.length > 0
          ? withProbesFused(kernels.model, orders, mostRounds)
          : orders;
      const launches = await kernels.prepare(withMonitorsFused(fused, kernels));
      return async (findings) => {
        for (const launch of launches(findings)) this.blocks[0]?.run(launch, this.own[0]!);
      };
    }
    const groups: [HaloGroup, (findings: Findings) => Launch[]][] = [];
    for (const group of this.grouping.groupsOf(orders)) {
      groups.push([group, await kernels.prepare(withMonitorsFused(group.orders, kernels, true))]);
    }
    return async (findings) => {
      for (const [group, launches] of groups)
        await this.runGroup(group, oneByOne(launches(findings)));
    };
  }

  /** Fills the halos for work that is no order, and that writes the partitions' own cells only. */
  async makeReadyFor({ reach, reads, writes }: Access): Promise<void> {
    if (partCount(this.plan.cuts) === 1) return;
    const need = acrossCuts(this.plan.cuts, reach);
    const group = {
      orders: [],
      signature: JSON.stringify(need),
      need,
      reads: new Set(reads),
      writes: new Set(writes),
    };
    await this.runGroup(group, []);
  }

  settle(): Promise<void> {
    return this.kernels.settle();
  }

  /** The queue is idle between calls, so another queue may read at once what it left. */
  async store(targets: readonly Targets[], within?: Region): Promise<void> {
    const queue = this.kernels.sideQueue;
    const fields = new Set(targets.flatMap((own) => [...own.keys()]));
    const parts = [...fields].flatMap((field) =>
      this.blocks.map((block, index) => ({
        block,
        held: block.hold(field),
        transfers: targets.flatMap((own, member) =>
          own.has(field) ? { grid: own.get(field)!, region: this.own[index]!, within, member } : [],
        ),
      })),
    );
    try {
      // Fields that have slid are on their way back.
      if (this.plan.slide) await this.kernels.queue.finish();
      for (const { block, held, transfers } of parts) await block.download(held, transfers, queue);
    } finally {
      for (const { held } of parts) held.release();
    }
  }

  /** Every copy of a cell changes, so halos stay as good as they were. */
  async write(sources: Sources, within: Region): Promise<void> {
    for (const block of this.blocks) {
      for (const [field, grid] of sources) {
        await block.upload(field, [{ grid, region: block.layout.held, within, member: 0 }]);
      }
    }
  }

  /** The one block that holds the whole grid, if there is one. */
  get whole(): Block | undefined {
    return partCount(this.plan.cuts) === 1 ? this.blocks[0] : undefined;
  }

  async close(): Promise<void> {
    await this.halos.close();
    for (const block of this.blocks) block.close();
    await this.kernels.close();
  }

  private async runGroup(group: HaloGroup, launches: readonly Launch[]): Promise<void> {
    const { goodFor, groupPlans } = this;
    const { need } = group;
    const stale = [...group.reads].filter((field) => !covers(goodFor.get(field) ?? need, need));
    for (const field of stale) goodFor.set(field, need);
    for (const field of group.writes) goodFor.set(field, NO_REACH);

    const key = `${group.signature} ${stale}`;
    const { traffic, splits } =
      groupPlans.get(key) ?? (await this.planGroup(group, launches, stale));
    if (groupPlans.size >= MOST_GROUP_PLANS) groupPlans.clear();
    groupPlans.set(key, { traffic, splits });

    const deliver = traffic && this.halos.begin(traffic);
    if (this.plan.sharesSpares) {
      await deliver?.();
      // A block's old buffers are free for the next only once all its launches are queued.
      for (const [block, { early, late }] of splits.entries()) {
        for (const [index, launch] of launches.entries()) {
          [...early[index]!, ...late[index]!].forEach(this.blocks[block]!.bind(launch));
        }
      }
      return;
    }
    const bound = this.blocks.map((block) => launches.map((launch) => block.bind(launch)));
    const launchAll = (when: keyof Split): void =>
      splits.forEach((regions, block) =>
        bound[block]!.forEach((launch, index) => regions[when][index]!.forEach(launch)),
      );
    launchAll('early');
    await deliver?.();
    launchAll('late');
  }

  private async planGroup(
    { need, orders }: HaloGroup,
    launches: readonly Launch[],
    stale: readonly number[],
  ): Promise<GroupPlan> {
    const { cuts, overlap } = this.plan;
    const traffic = stale.length > 0 ? await this.halos.trafficOf(need, stale) : undefined;
    const works = launches.map(({ effect, read }) => ({
      reach: acrossCuts(cuts, effect.reach),
      makes: effect.writes.length > 0,
      observes: read !== undefined,
    }));
    const overlaps =
      traffic && !orders.some((order) => order.kind === 'sweep' && order.sweep.handWritten);
    const levels = { none: 0, first: works.findIndex(({ makes }) => makes) + 1, all: works.length };
    const domain = domainOf(this.kernels.model, countsOf(cuts));
    const splits = this.own.map((own, block) =>
      split(domain, own, this.blocks[block]!.layout.held, works, overlaps ? levels[overlap] : 0),
    );
    return { traffic, splits };
  }
}
