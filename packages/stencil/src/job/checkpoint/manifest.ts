/**
 * The stored format: what a checkpoint's Zarr group says in its `halocline` attribute. Every later
 * release must read it, so add keys freely, but change none without a new version.
 */
import type { Frames } from '@halocline/grid';
import { labelOf, type Model } from '../../ir/model.js';
import type { RunState } from '../../runtime/state.js';
import { CheckpointError } from './errors.js';

const FORMAT_VERSION = 1;

/** JSON has no NaN, infinities or negative zero, so those are stored as text. */
type StoredNumber = number | string;

export interface Manifest {
  readonly checkpoint: number;
  readonly stencil: string;
  /** x first, with any padding. */
  readonly shape: readonly number[];
  readonly step: number;
  readonly converged: boolean;
  readonly unmet?: RunState['unmet'];
  readonly scalars: Readonly<Record<string, StoredNumber>>;
  readonly monitors: Readonly<Record<string, StoredNumber>>;
  /** The array of each field, or of each component as `f[2]`. */
  readonly fields: Readonly<Record<string, string>>;
  /** The rows of each probe, and of the monitors. One with no rows yet has no array. */
  readonly records: Readonly<Record<string, StoredRecord>>;
  readonly identity: Model['identity'];
  /** What the run began with, by field. Absent if that is not known. */
  readonly inputs?: Readonly<Record<string, StoredInput>> | undefined;
  /** The frames of each field that is animated. */
  readonly animations?: Readonly<Record<string, StoredFrames>> | undefined;
}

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

export function manifestOf(model: Model, state: RunState, job: JobState): Manifest {
  const folderFor = folderNamer();
  const fields = model.fields
    .filter(({ isHidden }) => !isHidden)
    .map((field) => {
      const { name, component } = field;
      return [labelOf(field), folderFor(component ? `${name}.${component.index}` : name)];
    });
  const records = Object.entries(state.records).map(([name, { columns, values }]) => [
    name,
    values.length > 0 ? { columns, array: folderFor(`records.${name}`) } : { columns },
  ]);
  const animations = [...(job.animations ?? [])].map(([name, { steps }]) => [
    name,
    { steps, array: folderFor(`frames.${name}`) },
  ]);
  const scalars = model.scalars.map(({ name }, index) => [name, stored(state.scalars[index]!)]);
  const monitors = Object.entries(state.monitors).map(([name, value]) => [name, stored(value)]);
  return {
    checkpoint: FORMAT_VERSION,
    stencil: model.name,
    shape: model.shape.slice(0, model.rank),
    step: state.step,
    converged: state.converged,
    unmet: state.unmet,
    scalars: Object.fromEntries(scalars),
    monitors: Object.fromEntries(monitors),
    fields: Object.fromEntries(fields),
    records: Object.fromEntries(records),
    identity: model.identity,
    inputs: job.inputs,
    animations: Object.fromEntries(animations),
  };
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

const CHECKS: Readonly<Record<keyof Manifest, Check>> = {
  checkpoint: isCount,
  stencil: isText,
  shape: listOf(isCount),
  step: isCount,
  converged: (value) => typeof value === 'boolean',
  unmet: optional((value) => isObject(value) && isCount(value.first) && isCount(value.last)),
  scalars: tableOf(isNumber),
  monitors: tableOf(isNumber),
  fields: tableOf(isFolder),
  records: tableOf(isRecord),
  identity: tableOf(isText),
  inputs: optional(tableOf(tableOf(isText))),
  animations: optional(
    tableOf((value) => isObject(value) && listOf(isCount)(value.steps) && isFolder(value.array)),
  ),
};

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
  for (const [key, check] of Object.entries(CHECKS)) {
    if (!check(value[key])) throw damaged(path, `its attribute "${key}" is missing or wrong`);
  }
  return value as unknown as Manifest;
}
