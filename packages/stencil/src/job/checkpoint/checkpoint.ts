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
  withShape,
  type Frames,
  type Grid,
  type GridFile,
  type ViewOf,
  type WritableGrid,
} from '@halocline/grid';
import { nodesOf } from '../../ir/graph/walk.js';
import { labelOf, type Field, type Model } from '../../ir/model.js';
import type { Sources } from '../../runtime/partitions.js';
import type { History, RunState } from '../../runtime/state.js';
import { memberOf } from '../views.js';
import { checkResumable } from './compare.js';
import {
  arrayShapeOf,
  attributeOf,
  damaged,
  notACheckpoint,
  parseManifest,
  type JobState,
  type Manifest,
  type Stack,
  type States,
  type StoredMember,
  type Subject,
} from './manifest.js';

/** A checkpoint that is open for reading. */
export interface Resumed extends JobState {
  /** Of the member that is furthest. */
  readonly step: number;
  readonly states: States;
  /** By member, as the states are. */
  readonly sources: readonly (Sources | undefined)[];
  readonly animations: ReadonlyMap<string, Frames>;
  close(): Promise<void>;
}

/** By member: its part of each field's array. */
export function fieldsIn<Stored extends Grid>(
  { stacks }: Manifest,
  subject: Subject,
  arrays: ReadonlyMap<string, Stored>,
): Map<number, ViewOf<Stored>>[] {
  const all: Map<number, ViewOf<Stored>>[] = [];
  for (const { fields, members } of stacks) {
    for (const [place, { index }] of members.entries()) {
      const { model } = subject.members[index]!;
      const views = model.fields.flatMap((field, number) => {
        if (field.isHidden || !Object.hasOwn(fields, labelOf(field))) return [];
        // A rank that joins an array sees it as it is stored, which may be with fewer axes.
        const stack = withShape(arrays.get(fields[labelOf(field)]!)!, [
          ...model.shape,
          members.length,
        ]);
        return [[number, memberOf(stack, 3, place) as ViewOf<Stored>] as const];
      });
      all[index] = new Map(views);
    }
  }
  return all;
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

/**
 * Replaces the checkpoint at `path` in one step. If anything fails, the old one stays.
 *
 * @param store Fills the fields' arrays, by name. With its ticket, another process can write to one.
 */
export async function saveCheckpoint(
  path: string,
  manifest: Manifest,
  subject: Subject,
  states: States,
  store: (arrays: ReadonlyMap<string, WritableGrid & { readonly ticket: string }>) => Promise<void>,
  job: JobState = {},
): Promise<void> {
  await using group = await createGroup(path);
  group.setAttributes({ halocline: attributeOf(manifest) });

  const arrays = new Map<string, WritableGrid & { ticket: string }>();
  for (const stack of manifest.stacks) {
    for (const field of storedFields(subject)) {
      const name = stack.fields[labelOf(field)]!;
      arrays.set(
        name,
        await group.createArray(name, { shape: arrayShapeOf(manifest, stack), type: field.type }),
      );
    }
  }
  await store(arrays);

  for (const { records, members } of manifest.stacks) {
    for (const [name, { columns, array: arrayName }] of Object.entries(records)) {
      if (arrayName === undefined) continue;
      const height = members.reduce((sum, { rows }) => sum + rows![name]!, 0);
      const array = await group.createArray(arrayName, {
        shape: [columns.length, height],
        type: 'f64',
      });
      let row = 0;
      for (const { index, rows } of members) {
        await array.write(
          { origin: [0, row], size: [columns.length, rows![name]!] },
          states[index]!.records[name]!.values,
        );
        row += rows![name]!;
      }
    }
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

function storedFields({ members }: Subject): Field[] {
  return members[0]!.model.fields.filter(({ isHidden }) => !isHidden);
}

async function openFields(
  path: string,
  subject: Subject,
  manifest: Manifest,
  open: ArrayOpener,
): Promise<Map<string, GridFile>> {
  const arrays = new Map<string, GridFile>();
  for (const stack of manifest.stacks) {
    for (const field of storedFields(subject)) {
      // One that an upgrade has added starts from its init.
      if (!Object.hasOwn(manifest.identity, `fields.${field.name}.type`)) continue;
      const label = labelOf(field);
      const array = await open(stack.fields[label], `the field ${label}`);
      const [found, wanted] = [
        array,
        { shape: arrayShapeOf(manifest, stack), type: field.type },
      ].map(({ shape, type }) => `${formatShape(shape)} ${type}`);
      if (found !== wanted) throw damaged(path, `the field ${label} is ${found}, not ${wanted}`);
      arrays.set(stack.fields[label]!, array);
    }
  }
  return arrays;
}

/** The first release, which stored no `animations`, read a monitor's neighbours before the step. */
function mixedGrids(manifest: Manifest, { run }: Model): boolean {
  const cells = nodesOf(
    'current',
    run.monitors.map(({ value }) => value),
  );
  return !manifest.animations && cells.some(({ offset }) => offset.some(Boolean));
}

/** For each of a stack's members. */
async function readRecords(
  { records, members }: Stack,
  open: ArrayOpener,
): Promise<RunState['records'][]> {
  const all = members.map((): [string, History][] => []);
  for (const [name, { columns, array }] of Object.entries(records)) {
    const grid = array === undefined ? undefined : await open(array, `the rows of ${name}`);
    const values = grid ? ((await readAll(grid, 'f64')) as Float64Array) : new Float64Array();
    let start = 0;
    for (const [place, { rows }] of members.entries()) {
      const end = rows ? start + (rows[name] ?? 0) * columns.length : values.length;
      all[place]!.push([name, { columns, values: values.subarray(start, end) }]);
      start = end;
    }
  }
  return all.map((entries) => Object.fromEntries(entries));
}

function stateOf(path: string, model: Model, member: StoredMember): Omit<RunState, 'records'> {
  const { step, converged, unmet, iterations } = member;
  const scalars = model.scalars.map(({ name }) => {
    if (!Object.hasOwn(member.scalars, name)) throw damaged(path, `it lacks the scalar ${name}`);
    return Number(member.scalars[name]);
  });
  const monitors = Object.entries(member.monitors).map(([name, value]) => [name, Number(value)]);
  return { step, converged, unmet, iterations, scalars, monitors: Object.fromEntries(monitors) };
}

/** Undefined where there is no checkpoint yet. One that is of another run is an error. */
export async function openCheckpoint(path: string, subject: Subject): Promise<Resumed | undefined> {
  const group = await openGroup(path);
  if (!group) return undefined;
  const manifest = parseManifest(path, group.attributes.halocline);
  checkResumable(path, manifest, subject);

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
    const sources = fieldsIn(manifest, subject, await openFields(path, subject, manifest, open));
    const states: RunState[] = [];
    for (const stack of manifest.stacks) {
      const records = await readRecords(stack, open);
      for (const [place, member] of stack.members.entries()) {
        const { model } = subject.members[member.index]!;
        const converged = member.converged && !mixedGrids(manifest, model);
        states[member.index] = {
          ...stateOf(path, model, member),
          converged,
          records: records[place]!,
        };
      }
    }
    const animations = new Map<string, Frames>();
    for (const [name, { steps, array }] of Object.entries(manifest.animations ?? {})) {
      animations.set(name, { steps, cells: await open(array, `the frames of ${name}`) });
    }
    return { step: manifest.step, states, sources, inputs: manifest.inputs, animations, close };
  } catch (error) {
    await close();
    throw error;
  }
}
