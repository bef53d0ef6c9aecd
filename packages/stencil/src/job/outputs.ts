/** All the files that a job writes. Each is opened before the run, and appears whole or not at all. */
import { resolve, sep } from 'node:path';
import { cellCount, isSeries, type Pending } from '@halocline/grid';
import type { Outline } from '../analysis/bindings.js';
import { StencilError } from '../file/site.js';
import type { Model } from '../model/model.js';
import type { Driver, Pause } from '../run/drive/driver.js';
import { MONITORS } from '../run/drive/recorder.js';
import type { RunState } from '../run/state.js';
import type { Cleanup } from './cleanup.js';
import {
  openFieldOutput,
  openSnapshotSeries,
  targetsOf,
  type FieldOutput,
  type Frame,
  type SnapshotSeries,
} from './field-output.js';
import { warn } from './load.js';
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
  private readonly histories: RunState['records'][] = [];
  /** The snapshots that are being written. */
  private frames: FieldOutput[] = [];
  private lastSnapshot: number | undefined;

  private constructor(
    private readonly frame: Frame,
    private readonly every: number | undefined,
  ) {}

  static async open(
    frame: Frame,
    outline: Outline,
    options: JobOptions,
    cleanup: Cleanup,
  ): Promise<Outputs> {
    const { outputs = [], outEvery } = options;
    const opened = new Outputs(frame, outEvery);
    cleanup.defer(() => opened.abort());
    for (const output of outputs) await opened.add(outline, output);
    if (outEvery !== undefined && opened.series.length === 0) {
      throw new StencilError(
        '--out-every needs an output that takes snapshots. ' +
          'Put {t} in its name, as in u_{t}.npy, or write a .gif.',
      );
    }
    const { name, run } = frame.model;
    if (opened.recorded.includes(MONITORS) && run.every === undefined && run.rounds > 1) {
      warn(
        options,
        `${name} takes its monitors only after the last step. For a history, add every: N.`,
      );
    }
    return opened;
  }

  snapshots(driver: Driver): Pause | undefined {
    if (this.series.length === 0) return undefined;
    const every = this.every ?? Math.ceil(this.frame.model.run.rounds / DEFAULT_SNAPSHOTS);
    return { every: Math.max(1, every), take: ({ step }) => this.takeSnapshot(driver, step) };
  }

  /** Writes what one member of the batch has come to. */
  async store(driver: Driver, member: number): Promise<void> {
    await driver.finishStoring();
    if (this.fields.length > 0) await driver.store(targetsOf(this.fields, member));
    if (this.records.length > 0) this.histories.push(driver.state.records);
  }

  /** Nothing appears until everything is written. */
  async commit(): Promise<void> {
    const written: Pick<Pending, 'commit'>[] = [...this.fields, ...this.series];
    for (const field of this.fields) await field.handOver();
    for (const record of this.records) {
      written.push(await record.write(this.histories.map((records) => records[record.record]!)));
    }
    for (const output of written) await output.commit();
    await this.frame.team.meet();
  }

  private async abort(): Promise<void> {
    const outputs = [...this.frames, ...this.fields, ...this.series, ...this.records];
    await Promise.allSettled(outputs.map((output) => output.abort()));
  }

  private async add(outline: Outline, { name, path }: NamedPath): Promise<void> {
    const { frame } = this;
    const { model, team, storedType, picture } = frame;
    const recordable = recordableNames(model);
    const wanted = name ?? (/\.csv$/i.test(path) ? (recordable[0] ?? MONITORS) : undefined);
    const isField = outline.fields.some((field) => field.name === name);
    if (wanted !== undefined && recordable.includes(wanted) && !isField) {
      if (!isTable(path)) checkIsTaken(model, wanted, path);
      this.recorded.push(recordOf(model, wanted));
      if (!team.isLeader) return;
      this.records.push(await openRecordOutput(model, wanted, path, { storedType, picture }));
      return;
    }
    if (wanted === MONITORS && !isField) {
      throw new StencilError(
        `${path} would hold the monitors, but ${model.name} has none. ` +
          `For a field, name it, as in --out ${outline.fields[0]!.name}=${path}.`,
      );
    }

    const selection = selectFields(outline.fields, wanted, recordable);
    if (!isSeries(path)) {
      this.fields.push(await openFieldOutput(frame, selection, path));
    } else if (cellCount(frame.batch) === 1) {
      this.series.push(await openSnapshotSeries(frame, selection, path));
    } else {
      throw new StencilError(
        `${path} would take snapshots, but the input holds a batch of ${cellCount(frame.batch)} ` +
          'grids. Take snapshots of one at a time.',
      );
    }
  }

  private async takeSnapshot(driver: Driver, step: number): Promise<void> {
    if (step === this.lastSnapshot) return;
    this.lastSnapshot = step;
    await driver.finishStoring();
    const frames: FieldOutput[] = (this.frames = []);
    for (const series of this.series) frames.push(await series.at(step));
    await driver.storeMeanwhile(targetsOf(frames, 0), async () => {
      for (const frame of frames) {
        await frame.handOver();
        await frame.commit();
      }
    });
  }
}

/** A checkpoint or a Zarr output replaces its folder, with whatever else is on its way there. */
export function checkPathsApart({ outputs = [], checkpoint }: JobOptions): void {
  const paths = [...outputs, ...(checkpoint ? [checkpoint] : [])].map(({ path }) => path);
  for (const [index, outer] of paths.entries()) {
    const inner = paths.find(
      (path, other) => other !== index && (resolve(path) + sep).startsWith(resolve(outer) + sep),
    );
    if (inner === undefined) continue;
    const fault =
      resolve(inner) === resolve(outer)
        ? 'is named for two outputs'
        : `lies inside ${outer}, which the run replaces`;
    throw new StencilError(`${inner} ${fault}. Give each its own path.`);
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
