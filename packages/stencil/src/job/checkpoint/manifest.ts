/**
 * The stored format: what a checkpoint's Zarr group says in its `halocline` attribute. Every later
 * release must read it, so add keys freely, but change none without a new version.
 */
import type { Frames } from '@halocline/grid';
import { labelOf, type Model } from '../../ir/model.js';
import type { RunState } from '../../runtime/state.js';
import { groupBy } from '../../ir/space.js';
import { CheckpointError } from './errors.js';

/** A lone grid is still written as version 1. */
const FORMAT_VERSION = 2;

/** JSON has no NaN, infinities or negative zero, so those are stored as text. */
type StoredNumber = number | string;

interface StoredState {
  readonly step: number;
  readonly converged: boolean;
  readonly unmet?: RunState['unmet'];
  readonly iterations?: RunState['iterations'];
  readonly scalars: Readonly<Record<string, StoredNumber>>;
  readonly monitors: Readonly<Record<string, StoredNumber>>;
}

export interface StoredMember extends StoredState {
  readonly index: number;
  /** How many of each record's rows are its own. Absent if all are. */
  readonly rows?: Readonly<Record<string, number>>;
}

/** Members of one shape. They follow one another along each array's last axis. */
export interface Stack {
  /** x first, with any padding. */
  readonly shape: readonly number[];
  /** The array of each field, or of each component as `f[2]`. */
  readonly fields: Readonly<Record<string, string>>;
  /** The rows of each probe, and of the monitors. One with no rows yet has no array. */
  readonly records: Readonly<Record<string, StoredRecord>>;
  readonly members: readonly StoredMember[];
}

/** As version 2 stores it. Version 1 has the keys of its one stack and member in place of `stacks`. */
export interface Manifest {
  readonly checkpoint: number;
  readonly stencil: string;
  /** Of the member that is furthest. */
  readonly step: number;
  /** Members that have not started are in none. */
  readonly stacks: readonly Stack[];
  readonly identity: Model['identity'];
  /** What the run began with, by field. Absent if that is not known. */
  readonly inputs?: Readonly<Record<string, StoredInput>> | undefined;
  /** The frames of each field that is animated. */
  readonly animations?: Readonly<Record<string, StoredFrames>> | undefined;
}

/** What a checkpoint is of. */
export interface Subject {
  readonly identity: Model['identity'];
  readonly members: readonly { readonly model: Model; readonly index: number }[];
}

/** By member. One that has not started has none. */
export type States = readonly (RunState | undefined)[];

export interface StoredInput {
  /** For messages. */
  readonly path: string;
  readonly fingerprint: string;
}

export interface StoredFrames {
  readonly steps: readonly number[];
  readonly array: string;
}

/** What a checkpoint keeps of the job around the run. */
export interface JobState {
  readonly inputs?: Manifest['inputs'];
  readonly animations?: ReadonlyMap<string, Frames>;
}

export interface StoredRecord {
  readonly columns: readonly string[];
  readonly array?: string;
}

function stored(value: number): StoredNumber {
  if (Object.is(value, -0)) return '-0';
  return Number.isFinite(value) ? value : String(value);
}

/** Makes folder names that stay distinct where letter case does not count. */
function folderNamer(): (wanted: string) => string {
  const taken = new Set<string>();
  return (wanted) => {
    const plain = wanted.replace(/[^\w.]/g, '_');
    let name = plain;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${plain}-${count}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

function storedState(model: Model, { step, converged, unmet, ...state }: RunState): StoredState {
  const scalars = model.scalars.map(({ name }, index) => [name, stored(state.scalars[index]!)]);
  const monitors = Object.entries(state.monitors).map(([name, value]) => [name, stored(value)]);
  return {
    step,
    converged,
    unmet,
    iterations: state.iterations,
    scalars: Object.fromEntries(scalars),
    monitors: Object.fromEntries(monitors),
  };
}

export function manifestOf(
  { identity, members }: Subject,
  states: States,
  job: JobState,
): Manifest {
  const folderFor = folderNamer();
  const started = members.filter(({ index }) => states[index]);
  const stacks = [...groupBy(started, ({ model }) => `${model.shape}`).values()].map(
    (alike): Stack => {
      const { model, index } = alike[0]!;
      const fields = model.fields
        .filter(({ isHidden }) => !isHidden)
        .map((field) => {
          const { name, component } = field;
          return [labelOf(field), folderFor(component ? `${name}.${component.index}` : name)];
        });
      const records = Object.entries(states[index]!.records).map(([name, { columns }]) => {
        const hasRows = alike.some(({ index }) => states[index]!.records[name]!.values.length > 0);
        return [name, hasRows ? { columns, array: folderFor(`records.${name}`) } : { columns }];
      });
      return {
        shape: model.shape.slice(0, model.rank),
        fields: Object.fromEntries(fields),
        records: Object.fromEntries(records),
        members: alike.map(({ index }) => {
          const rows = Object.entries(states[index]!.records).map(([name, { columns, values }]) => [
            name,
            values.length / columns.length,
          ]);
          return { index, ...storedState(model, states[index]!), rows: Object.fromEntries(rows) };
        }),
      };
    },
  );
  const animations = [...(job.animations ?? [])].map(([name, { steps }]) => [
    name,
    { steps, array: folderFor(`frames.${name}`) },
  ]);
  return {
    checkpoint: members.length > 1 ? FORMAT_VERSION : 1,
    stencil: members[0]!.model.name,
    step: states.reduce((most, state) => Math.max(most, state?.step ?? 0), 0),
    stacks,
    identity,
    inputs: job.inputs,
    animations: Object.fromEntries(animations),
  };
}

export function attributeOf(manifest: Manifest): object {
  if (manifest.checkpoint > 1) return manifest;
  const { stacks, ...common } = manifest;
  const { members, ...stack } = stacks[0]!;
  return { ...common, ...stack, ...members[0], index: undefined, rows: undefined };
}

/** The size of each of a stack's fields in its array. */
export function arrayShapeOf(
  { checkpoint }: Manifest,
  { shape, members }: Stack,
): readonly number[] {
  return checkpoint > 1 ? [...shape, members.length] : shape;
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isCount: Check = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const isFolder: Check = (value) => typeof value === 'string' && /^\w[\w.-]*$/.test(value);
const isNumber: Check = (value) =>
  typeof value === 'number' || ['NaN', 'Infinity', '-Infinity', '-0'].includes(value as string);

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function tableOf(check: Check): Check {
  return (value) => isObject(value) && Object.values(value).every(check);
}

function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

const isRecord: Check = (value) =>
  isObject(value) && listOf(isText)(value.columns) && optional(isFolder)(value.array);

type Checks<Stored> = Readonly<Record<keyof Stored, Check>>;

function objectOf(checks: Readonly<Record<string, Check>>): Check {
  return (value) =>
    isObject(value) && Object.entries(checks).every(([key, check]) => check(value[key]));
}

const STATE: Checks<StoredState> = {
  step: isCount,
  converged: (value) => typeof value === 'boolean',
  unmet: optional(objectOf({ first: isCount, last: isCount })),
  iterations: optional(tableOf(isCount)),
  scalars: tableOf(isNumber),
  monitors: tableOf(isNumber),
};

const ARRAYS: Checks<Omit<Stack, 'members'>> = {
  shape: listOf(isCount),
  fields: tableOf(isFolder),
  records: tableOf(isRecord),
};

const COMMON: Checks<Omit<Manifest, 'stacks'>> = {
  checkpoint: isCount,
  stencil: isText,
  step: isCount,
  identity: tableOf(isText),
  inputs: optional(tableOf(tableOf(isText))),
  animations: optional(tableOf(objectOf({ steps: listOf(isCount), array: isFolder }))),
};

const isMember = objectOf({ ...STATE, index: isCount, rows: tableOf(isCount) });
const STACKS = { stacks: listOf(objectOf({ ...ARRAYS, members: listOf(isMember) })) };

export function damaged(path: string, fault: string, cause?: unknown): CheckpointError {
  return new CheckpointError(
    `The checkpoint ${path} is damaged: ${fault}. Restore it from a copy, or delete it to start ` +
      'from step 0.',
    { cause },
  );
}

export function notACheckpoint(path: string): CheckpointError {
  return new CheckpointError(
    `${path} holds Zarr data, but is not a Halocline checkpoint. Give --checkpoint another path.`,
  );
}

export function parseManifest(path: string, value: unknown): Manifest {
  if (!isObject(value)) throw notACheckpoint(path);
  if (Number(value.checkpoint) > FORMAT_VERSION) {
    throw new CheckpointError(
      `The checkpoint ${path} has format version ${value.checkpoint}, and this release reads up ` +
        `to version ${FORMAT_VERSION}. Upgrade Halocline to resume it.`,
    );
  }
  const isBatch = Number(value.checkpoint) > 1;
  for (const [key, check] of Object.entries({
    ...COMMON,
    ...(isBatch ? STACKS : { ...ARRAYS, ...STATE }),
  })) {
    if (!check(value[key])) throw damaged(path, `its attribute "${key}" is missing or wrong`);
  }
  const stacks = isBatch ? value.stacks : [{ ...value, members: [{ ...value, index: 0 }] }];
  return { ...value, stacks } as unknown as Manifest;
}
