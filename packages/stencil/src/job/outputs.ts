/** All the files that a job writes. Each is opened before the run, and appears whole or not at all. */
import { existsSync } from 'node:fs';
import { isSeries, type Frames, type GridSeries, type Pending } from '@halocline/grid';
import type { Resumed } from './checkpoint/checkpoint.js';
import type { Outline } from '../language/analysis/bindings.js';
import { StencilError } from '../language/file/site.js';
import { expectedSteps } from '../ir/clock.js';
import type { Model } from '../ir/model.js';
import { Communicator } from './communicator.js';
import type { Targets } from '../runtime/partitions.js';
import { memberFiles } from './batch/member-files.js';
import type { Member } from './batch/members.js';
import type { Runner } from './batch/runner.js';
import { hasEnded } from './batch/waves.js';
import { MONITORS } from '../runtime/drive/recorder.js';
import type { RunState } from '../runtime/state.js';
import { fusionOf } from '../plan/fusion.js';
import type { Cleanup } from './cleanup.js';
import { Conversion } from './conversion.js';
import {
  openFieldOutput,
  openSnapshotSeries,
  targetsOf,
  type FieldOutput,
  type Frame,
  type SnapshotSeries,
} from './field-output.js';
import type { JobOptions, NamedPath } from './options.js';
import {
  isTable,
  openRecordOutput,
  recordableNames,
  recordOf,
  type RecordOutput,
} from './record-output.js';
import { selectFields } from './selection.js';

/** With no interval given, a series has about this many snapshots. */
const DEFAULT_SNAPSHOTS = 50;

export class Outputs {
  /** The monitors and probes that some file wants. */
  readonly recorded: string[] = [];
  private readonly fields: FieldOutput[] = [];
  private readonly series: SnapshotSeries[] = [];
  private readonly records: RecordOutput[] = [];
  /** Of the records, which only the leader writes. */
  private readonly conversions: Conversion[] = [];
  /** One for each field that is animated, on the leader. */
  private readonly animations = new Map<string, GridSeries>();
  /** Animations whose files stay as they are. */
  private readonly kept = new Set<GridSeries | undefined>();
  /** The snapshots that are being written. */
  private frames: FieldOutput[] = [];
  private lastSnapshot: number | undefined;

  private constructor(
    private readonly frame: Frame,
    private readonly every: number,
    private readonly resumed: Resumed | undefined,
  ) {}

  static async open(
    frame: Frame,
    outline: Outline,
    options: JobOptions,
    cleanup: Cleanup,
    resumed: Resumed | undefined,
  ): Promise<Outputs> {
    const { outputs = [], outEvery } = options;
    if (frame.rescale && !/^[iu]/.test(frame.storedType ?? '')) {
      throw new StencilError(
        '`rescale: [LOW, HIGH]` needs an integer `outType`, whose range the values fill.',
      );
    }
    const every =
      outEvery ?? Math.max(1, Math.ceil(expectedSteps(frame.model) / DEFAULT_SNAPSHOTS));
    const opened = new Outputs(frame, every, resumed);
    cleanup.defer(() => opened.abort());
    for (const output of outputs) await opened.add(outline, output);
    if (outEvery !== undefined && !outputs.some(({ path }) => isSeries(path))) {
      throw new StencilError(
        '--out-every needs an output that takes snapshots. ' +
          'Put {t} in its name, as in u_{t}.npy, or write a .gif.',
      );
    }
    return opened;
  }

  /** Steps between snapshots, if any are taken. */
  get snapshotEvery(): number | undefined {
    return this.series.length > 0 ? this.every : undefined;
  }

  /** What the animations show so far, by field, for a checkpoint. */
  get animated(): Map<string, Frames> {
    const entries = [...this.animations].map(([name, files]) => [name, files.frames!()] as const);
    return new Map(entries.filter(([, { steps }]) => steps.length > 0));
  }

  get hasFields(): boolean {
    return this.fields.length > 0;
  }

  /** Where a member's fields go at its end. */
  targetsOf(member: Member): Targets {
    return targetsOf(this.fields, member);
  }

  async takeSnapshot(runner: Runner, step: number): Promise<void> {
    if (this.series.length === 0 || step === this.lastSnapshot) return;
    this.lastSnapshot = step;
    await runner.finishStoring();
    const frames: FieldOutput[] = (this.frames = []);
    for (const series of this.series) frames.push(await series.at(step));
    await runner.storeMeanwhile(
      (member) => targetsOf(frames, member),
      async () => {
        for (const frame of frames) {
          await frame.handOver();
          await frame.commit();
        }
      },
    );
  }

  /** Once the fields are stored. Nothing appears until everything is written. */
  async commit(states: readonly RunState[]): Promise<void> {
    const series = this.series.filter(({ files }) => !this.kept.has(files));
    const written: Pick<Pending, 'commit'>[] = [...this.fields, ...series];
    for (const field of this.fields) await field.handOver();
    for (const record of this.records) {
      written.push(await record.write(states.map(({ records }) => records[record.record]!)));
    }
    for (const output of written) await output.commit();
    await this.frame.ranks.meet();
  }

  /** What the files' number types could not hold. */
  async losses(): Promise<string[]> {
    const losses: (string | undefined)[] = [];
    for (const { conversion } of [...this.fields, ...this.series]) {
      losses.push(await conversion.loss(this.frame.ranks));
    }
    for (const conversion of this.conversions)
      losses.push(await conversion.loss(new Communicator()));
    return losses.filter((loss) => loss !== undefined);
  }

  private async abort(): Promise<void> {
    const outputs = [...this.frames, ...this.fields, ...this.series, ...this.records];
    await Promise.allSettled(outputs.map((output) => output.abort()));
  }

  private async add(outline: Outline, { name, path }: NamedPath): Promise<void> {
    const { frame } = this;
    const { model, ranks, storedType, picture, overwrite, rescale, metadata } = frame;
    const files = memberFiles(path, frame.batch, frame.shape.length, metadata);
    const recordable = recordableNames(model);
    const wanted = name ?? (/\.csv$/i.test(path) ? (recordable[0] ?? MONITORS) : undefined);
    const isField = outline.fields.some((field) => field.name === name);
    if (wanted !== undefined && recordable.includes(wanted) && !isField) {
      if (!isTable(path)) checkIsTaken(model, wanted, path);
      this.recorded.push(recordOf(model, wanted));
      for (const file of ranks.isLeader ? files : []) {
        const conversion = new Conversion(file.path, 'f64', rescale);
        const options = { storedType, picture, overwrite };
        this.conversions.push(conversion);
        this.records.push(await openRecordOutput(frame.batch, wanted, file, options, conversion));
      }
      return;
    }
    if (wanted === MONITORS && !isField) {
      throw new StencilError(
        `${path} would hold the monitors, but ${model.name} has none. ` +
          `For a field, name it, as in --out ${outline.fields[0]!.name}=${path}.`,
      );
    }

    const selection = selectFields(outline.fields, wanted, recordable);
    for (const [index, file] of files.entries()) {
      if (!isSeries(file.path)) {
        this.fields.push(await openFieldOutput(frame, selection, file));
        continue;
      }
      const mayHave = this.resumed ? undefined : (step: number) => this.mayTake(step);
      const series = await openSnapshotSeries(frame, selection, file, mayHave);
      this.series.push(series);
      const key = files.length > 1 ? `${selection.name} ${index}` : selection.name;
      if (series.files?.frames) await this.continueAnimation(series.files, key, file.path);
    }
  }

  /** The last snapshot is wherever a condition ends the run. */
  private mayTake(step: number): boolean {
    const { run, loops } = fusionOf(this.frame.model);
    const ends = loops.flatMap((loop) => (loop.until ? (loop === run && run.every) || 1 : []));
    const isPause = [this.every, ...ends].some((every) => step % every === 0);
    return step === run.rounds || (step < run.rounds && (isPause || !!this.frame.model.clock));
  }

  /** Gives an animation the frames that it had at the checkpoint. */
  private async continueAnimation(files: GridSeries, name: string, path: string): Promise<void> {
    const { resumed, frame } = this;
    const earlier = resumed?.animations.get(name);
    const isWhole = !resumed?.step || (earlier && (await files.restore!(earlier)));
    if (isWhole || frame.overwrite || !existsSync(path)) {
      this.animations.set(name, files);
    } else if (
      frame.batch.members.every(({ model, index }) => hasEnded(model, resumed.states[index]))
    ) {
      // There is nothing to add to the file.
      this.kept.add(files);
    } else {
      throw new StencilError(
        `The checkpoint lacks the frames that are in ${path}, so they would be lost. ` +
          'Name another file for the rest, or use `overwrite: true`.',
      );
    }
  }
}

/** An array cannot have no rows. */
function checkIsTaken({ run, probes }: Model, name: string, path: string): void {
  const every = probes.find((probe) => probe.name === name)?.every ?? 1;
  if (every <= run.rounds) return;
  throw new StencilError(
    `${path} would be empty: ${name} is taken every ${every} steps, and the run has ${run.rounds}.`,
  );
}
