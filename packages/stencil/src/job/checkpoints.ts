/** A job's checkpoints: where it starts from, and when it saves. */
import { withShape, type Frames, type WritableGrid } from '@halocline/grid';
import {
  checkCheckpointPath,
  openCheckpoint,
  saveCheckpoint,
  type Resumed,
} from './checkpoint/checkpoint.js';
import { CheckpointError } from './checkpoint/errors.js';
import { fingerprintOf, partialSums } from './checkpoint/fingerprint.js';
import type { JobState, StoredInput } from './checkpoint/manifest.js';
import type { Model } from '../ir/model.js';
import { shareGrid, type Share } from './shared-output.js';
import type { Communicator } from './communicator.js';
import type { Driver, Pause } from '../runtime/drive/driver.js';
import type { Targets } from '../runtime/partitions.js';
import type { RunState, Start } from '../runtime/state.js';
import type { Input } from './inputs.js';
import type { JobOptions } from './options.js';

type Settings = NonNullable<JobOptions['checkpoint']>;

export class Checkpoints {
  /** The step of the checkpoint on disk, once it is one of this run's. */
  private savedStep: number | undefined;
  private inputs: JobState['inputs'];

  constructor(
    private readonly model: Model,
    private readonly ranks: Communicator,
    private readonly settings: Settings,
  ) {}

  /**
   * Fails before the run if the path is bad, or the checkpoint there is not for this run to replace.
   *
   * @returns The checkpoint to go on from, which the caller closes.
   */
  async begin(overwrite = false): Promise<Resumed | undefined> {
    const { model, ranks } = this;
    const { path, resume } = this.settings;
    const reached = ranks.isLeader ? await checkCheckpointPath(path) : undefined;
    if (reached !== undefined && !resume && !overwrite) {
      throw new CheckpointError(
        `${path} holds a checkpoint at step ${reached}. Use \`checkpoint.resume: true\` to go on ` +
          'from it, or `overwrite: true` to replace it.',
      );
    }
    await ranks.meet();
    const resumed = resume ? await openCheckpoint(path, model) : undefined;
    this.savedStep = resumed?.state.step;
    this.inputs = resumed?.inputs;
    return resumed;
  }

  /**
   * Notes a new run's inputs, or fails if a resumed run is given others than it began with.
   *
   * @param overwritten The paths of inputs that the run itself replaces.
   */
  async checkInputs(inputs: readonly Input[], overwritten: ReadonlySet<string>): Promise<void> {
    const { ranks, inputs: known } = this;
    const isNew = this.savedStep === undefined;
    if (!isNew && !known) return;
    const given: [string, StoredInput][] = [];
    for (const { selection, grid } of inputs) {
      if (!isNew && overwritten.has(grid.name)) continue;
      const parts = await ranks.gatherNumbers(await partialSums(grid, ranks.rank, ranks.size));
      given.push([selection.name, { path: grid.name, fingerprint: fingerprintOf(grid, parts) }]);
    }
    if (!known) return void (this.inputs = Object.fromEntries(given));

    for (const [name, { path, fingerprint }] of given) {
      const before = Object.hasOwn(known, name) ? known[name] : undefined;
      if (before?.fingerprint === fingerprint) continue;
      const origin = before
        ? `other values than ${path} holds, from ${before.path}`
        : `no input, not with ${path}`;
      throw new CheckpointError(
        `The checkpoint ${this.settings.path} is of another run: its ${name} began with ${origin}. ` +
          'Resume with the inputs that it began with, or give `checkpoint.path` another path.',
      );
    }
  }

  /** The latest state of this run on disk, if any. */
  async open(): Promise<Start | undefined> {
    return this.savedStep === undefined
      ? undefined
      : openCheckpoint(this.settings.path, this.model);
  }

  pause(driver: Driver, animations: () => ReadonlyMap<string, Frames>): Pause {
    return { every: this.settings.every, take: (state) => this.save(driver, state, animations) };
  }

  private async save(
    driver: Driver,
    state: RunState,
    animations: () => ReadonlyMap<string, Frames>,
  ): Promise<void> {
    const { model, ranks } = this;
    if (state.step === this.savedStep) return;
    await driver.finishStoring();
    if (ranks.isLeader) {
      const job = { inputs: this.inputs, animations: animations() };
      await saveCheckpoint(
        this.settings.path,
        model,
        state,
        (targets) => this.store(driver, targets),
        job,
      );
    } else {
      await this.store(driver, undefined);
    }
    await ranks.meet();
    this.savedStep = state.step;
  }

  /** @param created The checkpoint's arrays, on the leader. */
  private async store(driver: Driver, created: Targets | undefined): Promise<void> {
    const shares = new Map<number, Share>();
    try {
      for (const field of await this.ranks.share([...(created?.keys() ?? [])])) {
        shares.set(field, await shareGrid(this.ranks, created?.get(field)));
      }
      // A rank that joins an array sees it as it is stored, which may be with fewer axes.
      const targets = [...shares].map(([field, { grid }]): [number, WritableGrid] => [
        field,
        withShape(grid, this.model.shape),
      ]);
      await driver.store(new Map(targets));
      for (const share of shares.values()) await share.handOver();
    } finally {
      for (const share of shares.values()) await share.abandon();
    }
  }
}
