import type { Workshop } from '../chunks/workshop.js';
import { withHalo, type Domain } from '../decompose/halo.js';
import { layoutOf } from '../kernel/layout.js';
import { NO_REACH, type Reach, type Region } from '../model/space.js';
import { Block } from '../run/device/block.js';
import { fillBlock } from '../run/device/fill.js';
import type { Operation } from '../run/device/operation.js';
import type { Executor, Sources, Targets, Timings } from '../run/executor.js';
import type { Findings } from '../run/observe/findings.js';
import type { Moment, Order } from '../run/orders.js';
import { covers, type Group, type Grouping } from './groups.js';
import { HaloPost } from './halo-post.js';
import { split, type Split } from './overlap.js';
import type { Shares } from './shares.js';
import type { Team } from './team.js';

/** All that the ranks have agreed on. */
export interface RankPlan {
  readonly shares: Shares;
  readonly domain: Domain;
  readonly grouping: Grouping;
  readonly stride: number;
}

interface Member {
  readonly block: Block;
  readonly own: Region;
}

/** One rank's parts of the grid. It loads and stores only those, and finds what all ranks found. */
export class RankExecutor implements Executor {
  readonly streams = false;
  readonly storesInBackground = false;
  readonly chunks: number;
  readonly stride: number;
  private readonly members: readonly Member[];
  private readonly post: HaloPost;
  /** How far each field that has changed is still good in the halos. */
  private readonly goodFor = new Map<number, Reach>();
  /** The counts of rounds that have been prepared, by sweep, gauge or probe. */
  private readonly prepared = new Map<object, Set<number>>();

  constructor(
    private readonly workshop: Workshop,
    private readonly team: Team,
    private readonly plan: RankPlan,
  ) {
    const { context, model, queue } = workshop.device;
    const { shares, domain, grouping } = plan;
    const { halo } = grouping;
    const parts = shares.parts.filter((part) => shares.ownerOf(part) === team.rank);
    this.members = parts.map(({ region }) => ({
      block: new Block(context, model, layoutOf(withHalo(domain, region, halo)), { queue }),
      own: region,
    }));
    const blocks = new Map(parts.map(({ index }, at) => [index, this.members[at]!.block]));
    this.post = new HaloPost(workshop.device, team.exchange!, { shares, domain, halo }, blocks);
    this.chunks = shares.parts.length;
    this.stride = plan.stride;
  }

  get timings(): Timings | undefined {
    return this.workshop.stopwatch.timings;
  }

  async load(sources: Sources, moment: Moment): Promise<void> {
    for (const { block } of this.members)
      await fillBlock(this.workshop.device, block, sources, moment);
    this.goodFor.clear();
    await this.team.meet();
  }

  async prepare(orders: readonly Order[]): Promise<void> {
    const groups = this.plan.grouping.groupsOf(orders);
    const pieces = groups.flatMap((group) => group.orders);
    await this.workshop.device.prepare(pieces);
    // Otherwise one rank's slower build would count as stepping on the others.
    if (pieces.filter((order) => this.isNew(order)).length > 0) await this.team.meet();
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    const groups = this.plan.grouping.groupsOf(orders);
    const { byOrder, findings } = await this.workshop.compile(
      groups.flatMap((group) => group.orders),
    );
    let next = 0;
    for (const group of groups) {
      await this.performGroup(group, byOrder.slice(next, (next += group.orders.length)).flat());
    }
    const found = await findings();
    await this.settle();
    if (orders.some(({ kind }) => kind === 'measure' || kind === 'sample')) {
      const all = await this.team.gather(found.toData());
      for (const [rank, data] of all.entries()) if (rank !== this.team.rank) found.mergeData(data);
    }
    return found;
  }

  async settle(): Promise<void> {
    await this.workshop.device.queue.finish();
    await this.workshop.stopwatch.settle();
  }

  async store(targets: Targets): Promise<void> {
    for (const [field, target] of targets) {
      for (const { block, own } of this.members) await block.download(field, target, own);
    }
  }

  async close(): Promise<void> {
    await this.post.close();
    for (const { block } of this.members) block.close();
    await this.workshop.close();
  }

  private isNew(order: Order): boolean {
    if (order.kind === 'keep' || order.kind === 'handWritten') return false;
    const subject =
      order.kind === 'sweep' ? order.sweep : order.kind === 'measure' ? order.gauge : order.probe;
    const rounds = order.kind === 'sweep' ? order.rounds : 0;
    const seen = this.prepared.get(subject) ?? new Set();
    if (seen.has(rounds)) return false;
    this.prepared.set(subject, seen.add(rounds));
    return true;
  }

  private async performGroup(group: Group, operations: readonly Operation[]): Promise<void> {
    const { grouping, domain } = this.plan;
    const { need } = group;
    const stale = [...group.reads].filter(
      (field) => !covers(this.goodFor.get(field) ?? need, need),
    );
    const deliver = stale.length > 0 ? this.post.begin(stale, need) : undefined;
    for (const field of stale) this.goodFor.set(field, need);
    for (const field of group.writes) this.goodFor.set(field, NO_REACH);

    const works = operations.map(({ reach, writes, observes }) => ({
      reach: grouping.acrossCuts(reach),
      makes: writes.length > 0,
      observes,
    }));
    const overlaps = deliver && group.orders.every(({ kind }) => kind !== 'handWritten');
    // A CPU is slow beside its network, so one launch hides the exchange.
    const isCpu = this.workshop.device.context.device.type === 'cpu';
    const firstMaker = works.findIndex(({ makes }) => makes);
    const levels = !overlaps ? 0 : isCpu ? firstMaker + 1 : works.length;
    const bound = this.members.map(({ block, own }) => ({
      launches: operations.map((operation) => block.bind(operation)),
      regions: split(domain, own, block.layout.held, works, levels),
    }));
    const launchAll = (when: keyof Split): void => {
      for (const { launches, regions } of bound) {
        launches.forEach((launch, index) =>
          regions[when][index]!.forEach((region) => launch(region)),
        );
      }
    };
    launchAll('early');
    await deliver?.();
    launchAll('late');
  }
}
