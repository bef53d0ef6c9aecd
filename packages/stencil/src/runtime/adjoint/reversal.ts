/** A program on its devices: it runs forwards as any run does, and then back. */
import type { Context } from '@halocline/core';
import {
  readTallies,
  mergeTallies,
  valueOfTally,
  wordCount,
  type Tally,
} from '../../codegen/monitors/tally.js';
import { sumOfEntry, sumsOf, wordsOfSums } from '../../codegen/scatter.js';
import type { Table } from '../../ir/graph/node.js';
import { wholeRegion } from '../../ir/region.js';
import type { Program } from '../../plan/adjoint/program.js';
import { storageOf, type Storage } from '../../plan/adjoint/storage.js';
import type { Plan } from '../../plan/plan.js';
import { Driver, type DriverOptions } from '../drive/driver.js';
import { OrderQueue } from '../drive/order-queue.js';
import type { Witness } from '../drive/stepper.js';
import type { ExecutorOptions } from '../executor.js';
import type { Sources, Targets } from '../partitions.js';
import { openExecutor, targetOf, type PlanningOptions } from '../planning.js';
import type { Collectives } from '../ranks/exchange.js';
import type { MemberStart, RunState } from '../state.js';
import { momentOf } from './events.js';
import { HostCotangents } from './host.js';
import { Trace } from './trace.js';
import { WayBack, type Seeds, type Setting, type Watch } from './way-back.js';

export interface Cotangents extends Seeds {
  /** By the field whose last values they belong to. */
  readonly fields: Sources;
  /** By index. */
  readonly scalars: ReadonlyMap<number, number>;
}

export function storageOn(
  context: Context,
  program: Program,
  plan: Plan,
  options: PlanningOptions,
  most?: number,
): Storage {
  const { model, tables, probes } = program;
  const tableBytes = [
    ...tables.map((table) => Uint32Array.BYTES_PER_ELEMENT * wordsOfSums(model, table)),
    ...probes.map(({ seeds }) => seeds.values.byteLength),
  ].reduce((sum, bytes) => sum + bytes, 0);
  const isLimited = options.limits.device < Infinity;
  return storageOf(program, targetOf(context, model, options), plan, {
    tableBytes,
    isLimited,
    most,
  });
}

export class Reversal {
  /** Time spent stepping, both ways. */
  seconds = 0;
  private readonly driver: Driver;
  private trace: Trace | undefined;
  private lastLength: number | undefined;

  private constructor(
    private readonly setting: Setting,
    options: DriverOptions,
  ) {
    const { program, executor } = setting;
    const witness: Witness = {
      issue: (order, queue) => this.trace!.issue(order, queue),
      solve: (...work) => this.trace!.solve(...work),
      onAssignment: (assignment) => this.trace!.noteAssignment(assignment),
      mark: () => this.trace!.mark(),
    };
    const all = { ...options, witness, record: program.probes.map(({ probe }) => probe.name) };
    this.driver = new Driver(program.forward, executor, all);
  }

  static async open(
    contexts: readonly Context[],
    program: Program,
    options: PlanningOptions & ExecutorOptions & DriverOptions,
    ranks: Collectives,
  ): Promise<Reversal> {
    const executor = await openExecutor(contexts, program.model, options, ranks);
    try {
      const storages = (most?: number): Storage[] =>
        executor.kernels.map(({ context, plan }) =>
          storageOn(context, program, plan, options, most),
        );
      const [least = 0] = await ranks.greatest([-Math.min(...storages().map(({ room }) => room))]);
      const [storage] = storages(-least) as [Storage];
      const { partitioning } = executor.kernels[0]!.plan;
      const fused =
        partitioning.kind === 'in-core' ? partitioning.exchanges.map((each) => each.fused) : [];
      executor.reserve(storage.buffers);
      return new Reversal({ program, storage, executor, ranks, fused }, options);
    } catch (error) {
      await executor.close();
      throw error;
    }
  }

  get program(): Program {
    return this.setting.program;
  }

  get storage(): Storage {
    return this.setting.storage;
  }

  /** Tells the devices of tables whose values have been changed. */
  async refresh(tables: readonly Table[]): Promise<void> {
    for (const kernels of this.setting.executor.kernels)
      for (const table of tables) await kernels.refresh(table);
  }

  /** Sets the fields to their starting values. */
  load({ sources, row, name }: MemberStart): Promise<void> {
    const { program, storage, fused } = this.setting;
    return this.driver.start(async () => {
      this.trace = new Trace(program, storage, fused, this.lastLength);
      return [{ sources, row, name }];
    });
  }

  async forward(start: MemberStart, { signal, onProgress }: Watch): Promise<RunState> {
    const { driver } = this;
    const before = driver.effort.seconds;
    await this.load(start);
    const end = this.program.forward.run.rounds;
    const report = (): void =>
      onProgress?.(driver.step, Math.min(1, this.trace!.events.length / this.expectedEvents));
    if (await driver.run({ end, signal, onProgress: report }))
      throw signal?.reason ?? AbortSignal.abort().reason;
    this.seconds += driver.effort.seconds - before;
    // A run of no steps may have given no order.
    const queue = new OrderQueue(this.setting.executor);
    this.trace!.begin(momentOf(0, start.row), queue);
    await queue.flush();
    this.lastLength = this.trace!.length;
    return driver.firstState;
  }

  /**
   * Leaves the cotangents of the starting fields on the devices, and gives those of params and tables.
   *
   * @param params Those that differ from the model's own.
   */
  async backward(
    seeds: Cotangents,
    params: ReadonlyMap<string, number>,
    watch: Watch,
  ): Promise<HostCotangents> {
    const { program, executor } = this.setting;
    const { forward, activity, cotangents, model } = program;
    const fields = [...seeds.fields].flatMap(([field, grid]) =>
      cotangents.has(field) ? [[cotangents.get(field)!, grid] as const] : [],
    );
    await executor.write(new Map(fields), wholeRegion(model.shape));
    const host = new HostCotangents(forward, activity);
    for (const [index, seed] of seeds.scalars) host.addToScalar(index, seed);

    const [started, built] = [performance.now(), executor.buildSeconds];
    await new WayBack(this.setting, this.trace!, host, seeds, watch).run();
    await executor.settle();
    this.seconds += (performance.now() - started) / 1000 - (executor.buildSeconds - built);

    host.finish(params);
    for (const table of program.tables)
      await this.drain(table, host.tableOf(table.name, table.values.length));
    return host;
  }

  /** Each rank writes only its own cells. */
  store(targets: Targets): Promise<void> {
    return this.driver.store([targets]);
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private get expectedEvents(): number {
    return this.program.works.reduce((sum, { times }) => sum + times, 0);
  }

  /** Adds up a table's sums on all devices, and leaves zeros there. */
  private async drain(table: Table, into: Float64Array): Promise<void> {
    const { program, executor, ranks } = this.setting;
    const sum = sumOfEntry(program.model);
    const size = wordCount(sum);
    const own: [number, Tally][] = [];
    for (const kernels of executor.kernels) {
      const words = await kernels.takeSums(sumsOf(program.model, table));
      for (let word = 0; word < words.length; word++) {
        if (words[word] === 0) continue;
        const entry = Math.floor(word / size);
        own.push([entry, readTallies([sum], words.subarray(entry * size, (entry + 1) * size))[0]!]);
        word = (entry + 1) * size - 1;
      }
    }
    const tallies = new Map<number, Tally>();
    for (const [entry, tally] of (await ranks.gather(own)).flat()) {
      tallies.set(
        entry,
        tallies.has(entry) ? mergeTallies(sum, tallies.get(entry)!, tally) : tally,
      );
    }
    for (const [entry, tally] of tallies) into[entry]! += valueOfTally(sum, tally);
  }
}
