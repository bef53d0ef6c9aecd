import { PartsOnDevice } from '../old/chunks/on-device.js';
import type { Workshop } from '../old/chunks/workshop.js';
import type { Part } from '../../plan/cuts.js';
import { withHalo } from '../../plan/halo.js';
import { chained, NO_REACH, type Reach, type Region } from '../../ir/space.js';
import type { Operation } from '../../plan/effect.js';
import type { Executor, Sources } from '../executor.js';
import type { Findings } from '../findings.js';
import type { Moment, Order } from '../../plan/orders.js';
import { writtenFields } from '../../plan/fusion.js';
import { Balance, reachOfPlay } from '../old/ranks/balance.js';
import { covers, times, type Group } from '../../plan/in-core/halo-groups.js';
import { HaloPost, type Shipment } from './halo-exchange.js';
import { split, type Split, type Work } from '../../plan/in-core/overlap.js';
import { heldBy, type RankPlan } from '../old/ranks/plan.js';
import { trafficOf, type Traffic } from '../../plan/in-core/routes.js';
import { sharesOf, type Shares } from '../../plan/in-core/decomposition.js';
import type { Team } from '../../job/communicator.js';

/** How a group is carried out. Working that out takes longer than queueing it, so it is kept. */
interface Course {
  readonly shipment: Shipment | undefined;
  /** For each block. */
  readonly splits: readonly Split[];
}

const MOST_COURSES = 64;

/** One rank's parts of the grid. It loads and stores only those, and finds what all ranks found. */
export class RankExecutor extends PartsOnDevice implements Executor {
  readonly chunks: number;
  readonly stride: number;
  private shares: Shares;
  private readonly post: HaloPost;
  private readonly balance: Balance | undefined;
  /** How far each field that has changed is still good in the halos. */
  private readonly goodFor = new Map<number, Reach>();
  private readonly courses = new Map<string, Course>();
  /** The signatures of the orders that have been prepared. */
  private readonly prepared = new Set<string>();

  constructor(
    workshop: Workshop,
    private readonly team: Team,
    private readonly plan: RankPlan,
  ) {
    super(workshop, heldBy(team.rank, plan), plan.avoidedPitch);
    this.shares = plan.shares;
    this.post = new HaloPost(workshop, team.exchange!, this.blocks);
    this.balance = plan.play && new Balance(plan.shares, plan.play);
    this.chunks = plan.shares.parts.length;
    this.stride = plan.stride;
  }

  protected get own(): readonly Region[] {
    return this.shares.partsOf(this.team.rank).map(({ region }) => region);
  }

  override async load(sources: Sources, moment: Moment): Promise<void> {
    await super.load(sources, moment);
    this.goodFor.clear();
    // Pinned memory is slow to get, so room for the deepest halos is made before the first step.
    const fields = writtenFields(this.workshop.device.model.run);
    await this.post.shipmentOf(this.trafficWithin(this.plan.grouping.halo), fields);
    await this.team.meet();
  }

  async prepare(orders: readonly Order[]): Promise<void> {
    const groups = this.plan.grouping.groupsOf(orders);
    const known = this.prepared.size;
    for (const { signatures } of groups) for (const each of signatures) this.prepared.add(each);
    if (this.prepared.size === known) return;
    await this.workshop.device.prepare(groups.flatMap((group) => group.orders));
    // Otherwise one rank's slower build would count as stepping on the others.
    await this.team.meet();
  }

  async perform(orders: readonly Order[]): Promise<Findings> {
    await this.rebalance();
    const started = performance.now();
    const groups = this.plan.grouping.groupsOf(orders);
    const { byOrder, findings } = await this.workshop.compile(
      groups.flatMap((group) => group.orders),
    );
    let [next, idle] = [0, 0];
    for (const group of groups) {
      const operations = byOrder.slice(next, next + group.orders.length).flat();
      idle += await this.performGroup(group, operations);
      next += group.orders.length;
    }
    const found = await findings();
    await this.settle();

    const busy = await this.team.gatherNumbers([(performance.now() - started - idle) / 1000]);
    this.balance?.learn(busy.map((seconds) => seconds[0]!));
    if (orders.some(({ kind }) => kind === 'measure' || kind === 'sample')) {
      const all = await this.team.gather(found.toData());
      for (const data of all.toSpliced(this.team.rank, 1)) found.mergeData(data);
    }
    return found;
  }

  override async close(): Promise<void> {
    await this.post.close();
    await super.close();
  }

  /** Gives the milliseconds that the device stood waiting for halos, if the cuts depend on that. */
  private async performGroup(group: Group, operations: readonly Operation[]): Promise<number> {
    const { need } = group;
    const stale = [...group.reads].filter(
      (field) => !covers(this.goodFor.get(field) ?? need, need),
    );
    for (const field of stale) this.goodFor.set(field, need);
    for (const field of group.writes) this.goodFor.set(field, NO_REACH);

    const key = `${group.signatures} ${stale}`;
    const course = this.courses.get(key) ?? (await this.courseOf(group, operations, stale));
    if (this.courses.size >= MOST_COURSES) this.courses.clear();
    this.courses.set(key, course);

    const deliver = course.shipment && this.post.begin(course.shipment);
    const launches = this.blocks.map((block) => operations.map((each) => block.bind(each)));
    const launchAll = (when: keyof Split): void =>
      course.splits.forEach((regions, member) =>
        launches[member]!.forEach((launch, index) => regions[when][index]!.forEach(launch)),
      );
    launchAll('early');
    const idle = deliver ? await this.idleDuring(deliver) : 0;
    launchAll('late');
    return idle;
  }

  private async idleDuring(deliver: () => Promise<void>): Promise<number> {
    let idleSince = Infinity;
    const noteIdle = (): number => (idleSince = performance.now());
    // A failure is left to the queue's later commands.
    if (this.balance) this.workshop.device.queue.marker().then(noteIdle, noteIdle);
    await deliver();
    return Math.max(0, performance.now() - idleSince);
  }

  private async courseOf(
    { need, orders }: Group,
    operations: readonly Operation[],
    stale: readonly number[],
  ): Promise<Course> {
    const { grouping, domain } = this.plan;
    const shipment =
      stale.length > 0 ? await this.post.shipmentOf(this.trafficWithin(need), stale) : undefined;
    const works = operations.map(({ reach, writes, observes }) => ({
      reach: grouping.acrossCuts(reach),
      makes: writes.length > 0,
      observes,
    }));
    const overlaps = shipment && orders.every(({ kind }) => kind !== 'handWritten');
    const levels = overlaps ? this.earlyLevels(works) : 0;
    const splits = this.own.map((own, member) =>
      split(domain, own, this.blocks[member]!.layout.held, works, levels),
    );
    return { shipment, splits };
  }

  /** How many of a group's works compute their interior while the halos travel. */
  private earlyLevels(works: readonly Work[]): number {
    if (this.workshop.device.context.device.type !== 'cpu') return works.length;
    // On one machine, computing would only hold up the copies. A network takes less than a launch.
    return this.plan.isLocal ? 0 : works.findIndex(({ makes }) => makes) + 1;
  }

  /** Moves the cuts if that pays, and hands over the cells that change their owner. */
  private async rebalance(): Promise<void> {
    const { balance, blocks } = this;
    const { model } = this.workshop.device;
    // What is kept for a monitor is good only around the part as it is.
    if (!balance || blocks[0]!.slots.slice(model.fields.length).some(Boolean)) return;
    const cuts = balance.betterThan(this.shares.cuts);
    if (!cuts) return;

    const next = sharesOf(cuts, this.team.size);
    const { domain, grouping } = this.plan;
    // The new halos come along, which saves the next exchange.
    const traffic = this.trafficWithin(
      chained(grouping.halo, times(reachOfPlay(balance.play), 2)),
      ({ index }) => withHalo(domain, next.parts[index]!.region, grouping.halo),
    );
    const fields = writtenFields(model.run);
    await this.post.begin(await this.post.shipmentOf(traffic, fields))();
    for (const field of fields) this.goodFor.set(field, grouping.halo);
    this.shares = next;
    this.courses.clear();
  }

  private trafficWithin(reach: Reach, wantedBy?: (part: Part) => Region): Traffic {
    const place = { shares: this.shares, domain: this.plan.domain, rank: this.team.rank };
    return trafficOf(place, reach, wantedBy);
  }
}
