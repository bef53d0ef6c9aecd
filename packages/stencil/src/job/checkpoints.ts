/** A job's checkpoints: where it starts from, and when it saves. */
import { withShape, type WritableGrid } from '@halocline/grid';
import {
  checkCheckpointPath,
  openCheckpoint,
  saveCheckpoint,
  setAsideIfPast,
} from '../checkpoint/checkpoint.js';
import type { Model } from '../model/model.js';
import { shareGrid, type Share } from '../ranks/shared-output.js';
import type { Team } from '../ranks/team.js';
import type { Driver, Pause } from '../run/drive/driver.js';
import type { Targets } from '../run/executor.js';
import type { RunState, Start } from '../run/state.js';
import type { JobOptions } from './options.js';

type Settings = NonNullable<JobOptions['checkpoint']>;

export class Checkpoints {
  /** The step of the checkpoint on disk, once it is one of this run's. */
  private savedStep: number | undefined;

  constructor(
    private readonly model: Model,
    private readonly team: Team,
    private readonly settings: Settings,
    private readonly warn: (message: string) => void,
  ) {}

  /** Fails before the run if the path is bad, or the checkpoint is another run's. */
  async check(): Promise<void> {
    const { model, team } = this;
    const { path, resume } = this.settings;
    const exists = team.isLeader && (await checkCheckpointPath(path));
    if (exists && !resume) {
      this.warn(`This run will replace the checkpoint at ${path}. To go on from it, add --resume.`);
    }
    await team.meet();
    if (!resume) return;

    const start = await openCheckpoint(path, model);
    await start?.close?.();
    this.savedStep = start?.state?.step;
    if (this.savedStep === undefined) {
      this.warn(`There is no checkpoint at ${path} yet, so the run starts from step 0.`);
    }
  }

  /** The latest state of this run on disk, if any. */
  async open(): Promise<Start | undefined> {
    return this.savedStep === undefined
      ? undefined
      : openCheckpoint(this.settings.path, this.model);
  }

  pause(driver: Driver, signal: AbortSignal | undefined): Pause {
    const take = async (state: RunState): Promise<void> => {
      if (signal?.aborted) await this.spareEarlierRun(state.step);
      await this.save(driver, state);
    };
    return { every: this.settings.every, take };
  }

  /** Whoever has forgotten `resume` stops the run at once, and that must not cost them their work. */
  private async spareEarlierRun(step: number): Promise<void> {
    if (this.savedStep !== undefined || !this.team.isLeader) return;
    const { path } = this.settings;
    const aside = await setAsideIfPast(path, step);
    if (aside) this.warn(`The checkpoint that was at ${path} had got further. It is now ${aside}.`);
  }

  private async save(driver: Driver, state: RunState): Promise<void> {
    const { model, team } = this;
    if (state.step === this.savedStep) return;
    await driver.finishStoring();
    if (team.isLeader) {
      await saveCheckpoint(this.settings.path, model, state, (targets) =>
        this.store(driver, targets),
      );
    } else {
      await this.store(driver, undefined);
    }
    await team.meet();
    this.savedStep = state.step;
  }

  /** @param created The checkpoint's arrays, on the leader. */
  private async store(driver: Driver, created: Targets | undefined): Promise<void> {
    const shares = new Map<number, Share>();
    try {
      for (const field of await this.team.share([...(created?.keys() ?? [])])) {
        shares.set(field, await shareGrid(this.team, created?.get(field)));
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
