/** A job's checkpoints: where it starts from, and when it saves. */
import type { Frames, WritableGrid } from '@halocline/grid';
import type { MemberStart } from '../runtime/state.js';
import type { Member } from './batch/members.js';
import type { Runner } from './batch/runner.js';
import {
  checkCheckpointPath,
  fieldsIn,
  openCheckpoint,
  saveCheckpoint,
  type Resumed,
} from './checkpoint/checkpoint.js';
import { CheckpointError } from './checkpoint/errors.js';
import { fingerprintOf, partialSums } from './checkpoint/fingerprint.js';
import {
  manifestOf,
  type JobState,
  type Manifest,
  type States,
  type StoredInput,
  type Subject,
} from './checkpoint/manifest.js';
import type { Communicator } from './communicator.js';
import type { Input } from './inputs.js';
import type { JobOptions } from './options.js';
import { shareGrid, type Share } from './shared-output.js';

type Settings = NonNullable<JobOptions['checkpoint']>;

/** Steps only grow, so their sum tells whether any member has moved. */
const progressOf = (states: States): number =>
  states.reduce((sum, state) => sum + (state ? 1 + state.step : 0), 0);

export class Checkpoints {
  /** That of the checkpoint on disk, once it is one of this run's. */
  private savedProgress: number | undefined;
  private opened: Promise<Resumed | undefined> | undefined;
  private inputs: JobState['inputs'];
  /** Whether the run is resumed before all its members have started. */
  private needsInputs = false;

  constructor(
    private readonly subject: Subject,
    private readonly ranks: Communicator,
    private readonly settings: Settings,
  ) {}

  get every(): number | undefined {
    return this.settings.every;
  }

  /**
   * Fails before the run if the path is bad, or the checkpoint there is not for this run to replace.
   *
   * @returns The checkpoint to go on from. It is open until the next one is saved.
   */
  async begin(overwrite = false): Promise<Resumed | undefined> {
    const { ranks } = this;
    const { path, resume } = this.settings;
    const reached = ranks.isLeader ? await checkCheckpointPath(path) : undefined;
    if (reached !== undefined && !resume && !overwrite) {
      throw new CheckpointError(
        `${path} holds a checkpoint at step ${reached}. Use \`checkpoint.resume: true\` to go on ` +
          'from it, or `overwrite: true` to replace it.',
      );
    }
    await ranks.meet();
    const resumed = resume ? await this.open() : undefined;
    this.savedProgress = resumed && progressOf(resumed.states);
    this.inputs = resumed?.inputs;
    this.needsInputs = !!resumed && this.subject.members.some((_, index) => !resumed.states[index]);
    return resumed;
  }

  /**
   * Notes a new run's inputs, or fails if a resumed run is given others than it began with.
   *
   * @param overwritten The paths of inputs that the run itself replaces.
   */
  async checkInputs(inputs: readonly Input[], overwritten: ReadonlySet<string>): Promise<void> {
    const { ranks, inputs: known } = this;
    const isNew = this.savedProgress === undefined;
    if (!isNew && !known) return;
    const given: [string, StoredInput][] = [];
    for (const { selection, grid } of inputs) {
      if (!isNew && overwritten.has(grid.name)) continue;
      const parts = await ranks.gatherNumbers(await partialSums(grid, ranks.rank, ranks.size));
      given.push([selection.name, { path: grid.name, fingerprint: fingerprintOf(grid, parts) }]);
    }
    if (!known) return void (this.inputs = Object.fromEntries(given));

    for (const [name, { path }] of this.needsInputs ? Object.entries(known) : []) {
      if (inputs.some(({ selection }) => selection.name === name)) continue;
      throw new CheckpointError(
        `Some members in the checkpoint ${this.settings.path} have yet to start, and their ${name} ` +
          `comes from ${path}. Resume with the inputs that it began with.`,
      );
    }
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

  /** A member's latest state on disk, if it has one. */
  async startOf({ index }: Member): Promise<Pick<MemberStart, 'sources' | 'state'> | undefined> {
    const saved = this.savedProgress === undefined ? undefined : await this.open();
    const sources = saved?.sources[index];
    return sources && { sources, state: saved.states[index] };
  }

  async save(runner: Runner, animations: () => ReadonlyMap<string, Frames>): Promise<void> {
    const { subject, ranks } = this;
    const states = await runner.states();
    if (progressOf(states) === this.savedProgress) return;
    await runner.finishStoring();
    const job = { inputs: this.inputs, animations: animations() };
    const manifest = manifestOf(subject, states, job);
    const store = (arrays?: ReadonlyMap<string, WritableGrid>): Promise<void> =>
      this.store(runner, manifest, arrays);
    await (ranks.isLeader
      ? saveCheckpoint(this.settings.path, manifest, subject, states, store, job)
      : store());
    await ranks.meet();
    await this.close();
    this.savedProgress = progressOf(states);
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await (await opened)?.close();
  }

  private open(): Promise<Resumed | undefined> {
    return (this.opened ??= openCheckpoint(this.settings.path, this.subject));
  }

  /** @param created The checkpoint's arrays, on the leader. */
  private async store(
    runner: Runner,
    manifest: Manifest,
    created?: ReadonlyMap<string, WritableGrid>,
  ): Promise<void> {
    const shares = new Map<string, Share>();
    try {
      for (const name of manifest.stacks.flatMap(({ fields }) => Object.values(fields))) {
        shares.set(name, await shareGrid(this.ranks, created?.get(name)));
      }
      const arrays = new Map([...shares].map(([name, { grid }]) => [name, grid]));
      const targets = fieldsIn(manifest, this.subject, arrays);
      await runner.store(({ index }) => targets[index]!);
      for (const share of shares.values()) await share.handOver();
    } finally {
      for (const share of shares.values()) await share.abandon();
    }
  }
}
