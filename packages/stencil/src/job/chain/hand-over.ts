/** One link's first field on its way to the next: on the device if there is room, and else on disk. */
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  cellCount,
  createGrid,
  openGrid,
  scratchGrid,
  withShape,
  type Grid,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { bytesOf, type Model } from '../../ir/model.js';
import { fieldAt } from '../../ir/reach.js';
import { budgetOf, deviceRoom } from '../../plan/budget.js';
import { MAX_BLOCK_CELLS } from '../../plan/layout.js';
import type { OnDevice } from '../../runtime/memory/staging.js';
import type { Batch, Member } from '../batch/members.js';
import { Cleanup } from '../cleanup.js';
import type { Communicator } from '../communicator.js';
import { contextsOf } from '../execution.js';
import { refusingMisfits } from '../input-types.js';
import { limitsOf } from '../limits.js';
import type { JobOptions } from '../options.js';
import { pathsWritten } from '../paths.js';
import { shareGrid } from '../shared-output.js';
import { asSource, asTarget, isPadded, memberOf } from '../views.js';
import { DeviceStore } from './device-store.js';

/** Of the device's memory. The rest is for the stencils. */
const MOST_SHARE = 1 / 4;

interface Store {
  /** Bytes that it takes from the device. */
  readonly held: number;
  target(index: number): WritableGrid & OnDevice;
  /** Once all members are written, gives each to read. */
  seal(): Promise<(index: number) => ReadableGrid & OnDevice>;
}

/** A model that pads or reverses its grid sees other cells than the buffer has. */
function keepingPlace<View extends Grid>(model: Model, view: View, { onDevice }: OnDevice): View {
  return { ...view, onDevice: isPadded(model) || model.reversed ? undefined : onDevice };
}

export class HandOver implements AsyncDisposable {
  private readonly cleanup = new Cleanup();
  private store!: Store;
  private sourceAt!: (index: number) => ReadableGrid & OnDevice;
  /** Of the producer's members, by their input and the values of the params that it knows as varied. */
  private readonly indices: ReadonlyMap<string, number>;

  /** @param grid Describes one member, with the axes of space as the user gave them. */
  private constructor(
    private readonly grid: Grid,
    private readonly batch: Batch,
  ) {
    this.indices = new Map(batch.members.map((member) => [this.keyOf(member), member.index]));
  }

  static async open(
    grid: Grid,
    batch: Batch,
    next: Model,
    options: JobOptions,
    ranks: Communicator,
  ): Promise<HandOver> {
    const handOver = new HandOver(grid, batch);
    try {
      handOver.store =
        ranks.size > 1
          ? await handOver.inSharedFile(options, ranks)
          : (handOver.onDevice(next, options) ?? (await handOver.onDisk(options)));
    } catch (error) {
      await handOver[Symbol.asyncDispose]();
      throw error;
    }
    return handOver;
  }

  get heldBytes(): number {
    return this.store.held;
  }

  targetOf({ model, index }: Member): WritableGrid {
    const target = this.store.target(index);
    return keepingPlace(model, asTarget(model, target), target);
  }

  async seal(): Promise<void> {
    this.sourceAt = await this.store.seal();
  }

  /** @param member Of the next link, which may have more. */
  sourceOf(member: Member): ReadableGrid {
    const { model } = member;
    const source = this.sourceAt(this.indices.get(this.keyOf(member))!);
    return keepingPlace(model, asSource(model, refusingMisfits(source, fieldAt(model, 0))), source);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.cleanup[Symbol.asyncDispose]();
  }

  private keyOf({ input, params }: Member): string {
    const { varied, members } = this.batch;
    return `${input % (members.at(-1)!.input + 1)} ${varied.map((name) => params[name])}`;
  }

  private get stackShape(): number[] {
    return [...this.grid.shape, this.batch.members.length];
  }

  private onDevice(next: Model, options: JobOptions): Store | undefined {
    const { grid, batch } = this;
    const [context, other] = contextsOf(options);
    const budget = budgetOf(context.device, limitsOf(options));
    const { type } = fieldAt(next, 0);
    const cells = cellCount(this.stackShape);
    const held = cells * (bytesOf(grid.type) + (type === grid.type ? 0 : bytesOf(type)));
    const fits = held <= Math.min(budget.buffer, MOST_SHARE * deviceRoom(budget));
    if (other || !fits || cells > MAX_BLOCK_CELLS) return undefined;
    const store = new DeviceStore(context, grid, batch.members.length);
    this.cleanup.defer(async () => store.close());
    return {
      held,
      target: (index) => store.at(index, grid.type),
      async seal() {
        await store.convertTo(type);
        return (index) => store.at(index, type);
      },
    };
  }

  private async onDisk(options: JobOptions): Promise<Store> {
    const { type, shape, name } = this.grid;
    const stack = await scratchGrid(
      { shape: this.stackShape, type },
      limitsOf(options).scratch.name,
    );
    this.cleanup.defer(() => stack.close());
    const at = (index: number): ReadableGrid & WritableGrid =>
      memberOf({ ...stack, name }, shape.length, index);
    return { held: 0, target: at, seal: async () => at };
  }

  /** Beside an output, since all ranks can see that folder. */
  private async inSharedFile(options: JobOptions, ranks: Communicator): Promise<Store> {
    const { grid, stackShape, cleanup } = this;
    const folder = dirname(pathsWritten(options)[0] ?? '.');
    const path = await ranks.share(join(folder, `.halocline-chain-${randomUUID()}.npy`));
    const created = ranks.isLeader
      ? await createGrid(path, { shape: stackShape, type: grid.type })
      : undefined;
    if (created) cleanup.defer(() => created.abort().finally(() => rm(path, { force: true })));
    const share = await shareGrid(ranks, created);
    cleanup.defer(() => share.abandon());
    return {
      held: 0,
      target: (index) => memberOf(withShape(share.grid, stackShape), grid.shape.length, index),
      async seal() {
        await share.handOver();
        await created?.commit();
        await ranks.meet();
        const file = await openGrid(path);
        cleanup.defer(() => file.close());
        await ranks.meet();
        return (index) => memberOf({ ...file, name: grid.name }, grid.shape.length, index);
      },
    };
  }
}
