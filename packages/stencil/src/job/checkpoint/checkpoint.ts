/** A checkpoint is a Zarr group: an array for each field and record, and the rest in attributes. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  cellCount,
  copyGrid,
  createGroup,
  formatShape,
  GridInputError,
  openGroup,
  readAll,
  wholeBox,
  withShape,
  type Frames,
  type GridFile,
  type ReadableGrid,
  type WritableGrid,
} from '@halocline/grid';
import { nodesOf } from '../../ir/graph/walk.js';
import { labelOf, type Model } from '../../ir/model.js';
import type { History, RunState, Start } from '../../runtime/state.js';
import { checkResumable } from './compare.js';
import {
  damaged,
  manifestOf,
  notACheckpoint,
  parseManifest,
  type JobState,
  type Manifest,
} from './manifest.js';

/** By field index. With its ticket, another process can write a part of one. */
export type CheckpointTargets = ReadonlyMap<number, WritableGrid & { readonly ticket: string }>;

/** A checkpoint that is open for reading. */
export interface Resumed extends Start, JobState {
  readonly state: RunState;
  readonly animations: ReadonlyMap<string, Frames>;
  close(): Promise<void>;
}

/**
 * Fails as saving would for a bad path, and for one that holds data other than a checkpoint.
 *
 * @returns The step of a checkpoint that is there already.
 */
export async function checkCheckpointPath(path: string): Promise<number | undefined> {
  await (await createGroup(path)).abort();
  const existing = await openGroup(path);
  if (existing && !existing.attributes.halocline) throw notACheckpoint(path);
  return existing && Number((existing.attributes.halocline as Partial<Manifest>).step);
}

/** Replaces the checkpoint at `path` in one step. If anything fails, the old one stays. */
export async function saveCheckpoint(
  path: string,
  model: Model,
  state: RunState,
  store: (targets: CheckpointTargets) => Promise<void>,
  job: JobState = {},
): Promise<void> {
  const manifest = manifestOf(model, state, job);
  await using group = await createGroup(path);
  group.setAttributes({ halocline: manifest });

  const targets = new Map<number, WritableGrid & { ticket: string }>();
  for (const [index, field] of model.fields.entries()) {
    if (field.isHidden) continue;
    const description = { shape: manifest.shape, type: field.type };
    const array = await group.createArray(manifest.fields[labelOf(field)]!, description);
    targets.set(index, { ...withShape(array, model.shape), ticket: array.ticket });
  }
  await store(targets);

  for (const [name, { columns, values }] of Object.entries(state.records)) {
    const arrayName = manifest.records[name]!.array;
    if (arrayName === undefined) continue;
    const shape = [columns.length, values.length / columns.length];
    const array = await group.createArray(arrayName, { shape, type: 'f64' });
    await array.write(wholeBox(shape), values);
  }
  for (const [name, { cells }] of job.animations ?? []) {
    const { shape, type } = cells;
    await copyGrid(
      cells,
      await group.createArray(manifest.animations![name]!.array, { shape, type }),
    );
  }
  await group.commit();
}

/** Zarr reads a missing chunk as zeros. A checkpoint has them all, unless a copy was cut short. */
async function lacksChunks(folder: string): Promise<boolean> {
  const entries = await readdir(folder);
  if (!entries.includes('.zarray')) return true;
  const text = await readFile(join(folder, '.zarray'), 'utf8');
  const { shape, chunks } = JSON.parse(text) as Record<'shape' | 'chunks', number[]>;
  const wanted = cellCount(shape.map((length, axis) => Math.ceil(length / chunks[axis]!)));
  return entries.filter((entry) => /^[\d.]+$/.test(entry)).length < wanted;
}

type ArrayOpener = (name: string | undefined, what: string) => Promise<GridFile>;

async function openSources(
  path: string,
  model: Model,
  manifest: Manifest,
  open: ArrayOpener,
): Promise<Map<number, ReadableGrid>> {
  const sources = new Map<number, ReadableGrid>();
  for (const [index, field] of model.fields.entries()) {
    if (field.isHidden) continue;
    const label = labelOf(field);
    const array = await open(manifest.fields[label], `the field ${label}`);
    const [found, wanted] = [array, { shape: manifest.shape, type: field.type }].map(
      ({ shape, type }) => `${formatShape(shape)} ${type}`,
    );
    if (found !== wanted) throw damaged(path, `the field ${label} is ${found}, not ${wanted}`);
    sources.set(index, withShape(array, model.shape));
  }
  return sources;
}

/** The first release, which stored no `animations`, read a monitor's neighbours before the step. */
function mixedGrids(manifest: Manifest, { run }: Model): boolean {
  const cells = nodesOf(
    'current',
    run.monitors.map(({ value }) => value),
  );
  return !manifest.animations && cells.some(({ offset }) => offset.some(Boolean));
}

async function readState(
  path: string,
  model: Model,
  manifest: Manifest,
  open: ArrayOpener,
): Promise<RunState> {
  const records: [string, History][] = [];
  for (const [name, { columns, array }] of Object.entries(manifest.records)) {
    const rows = array === undefined ? undefined : await open(array, `the rows of ${name}`);
    const values = rows ? ((await readAll(rows, 'f64')) as Float64Array) : new Float64Array();
    records.push([name, { columns, values }]);
  }
  const scalars = model.scalars.map(({ name }) => {
    if (!Object.hasOwn(manifest.scalars, name)) throw damaged(path, `it lacks the scalar ${name}`);
    return Number(manifest.scalars[name]);
  });
  const monitors = Object.entries(manifest.monitors).map(([name, value]) => [name, Number(value)]);
  return {
    step: manifest.step,
    converged: manifest.converged && !mixedGrids(manifest, model),
    unmet: manifest.unmet,
    scalars,
    monitors: Object.fromEntries(monitors),
    records: Object.fromEntries(records),
  };
}

/** Undefined where there is no checkpoint yet. One that is of another run is an error. */
export async function openCheckpoint(path: string, model: Model): Promise<Resumed | undefined> {
  const group = await openGroup(path);
  if (!group) return undefined;
  const manifest = parseManifest(path, group.attributes.halocline);
  checkResumable(path, manifest, model);

  const files: GridFile[] = [];
  const close = async (): Promise<void> => {
    for (const file of files.splice(0)) await file.close();
  };
  const open: ArrayOpener = async (name, what) => {
    if (name === undefined) throw damaged(path, `it lacks ${what}`);
    const file = await group.openArray(name).catch((error: unknown) => {
      throw error instanceof GridInputError ? damaged(path, `${what} is unreadable`, error) : error;
    });
    files.push(file);
    if (await lacksChunks(join(path, name))) throw damaged(path, `a part of ${what} is missing`);
    return file;
  };
  try {
    const sources = await openSources(path, model, manifest, open);
    const state = await readState(path, model, manifest, open);
    const animations = new Map<string, Frames>();
    for (const [name, { steps, array }] of Object.entries(manifest.animations ?? {})) {
      animations.set(name, { steps, cells: await open(array, `the frames of ${name}`) });
    }
    return { sources, state, inputs: manifest.inputs, animations, close };
  } catch (error) {
    await close();
    throw error;
  }
}
