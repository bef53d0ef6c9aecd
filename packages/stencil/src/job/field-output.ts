/** Fields in files: one at the end of the run, or a series of snapshots. */
import {
  axesOf,
  createGrid,
  createSeries,
  mergeGeometry,
  type CreateOptions,
  type GridMetadata,
  type GridOutput,
  type Shape,
  type WritableGrid,
} from '@halocline/grid';
import type { Model } from '../model/model.js';
import { shareGrid } from '../ranks/shared-output.js';
import type { Team } from '../ranks/team.js';
import type { Selection } from './selection.js';
import { asTarget, memberOf } from './views.js';

/** What all of a job's field outputs have in common. */
export interface Frame extends Pick<CreateOptions, 'storedType' | 'picture'> {
  readonly model: Model;
  readonly team: Team;
  /** The axes of space, as the user gave them. */
  readonly shape: Shape;
  readonly batch: Shape;
  readonly metadata: GridMetadata;
}

export interface FieldOutput {
  /** Where one member of the batch goes, by field. */
  targets(member: number): [field: number, target: WritableGrid][];
  /** Resolves once all ranks have written their cells. */
  handOver(): Promise<void>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

export interface SnapshotSeries {
  at(step: number): Promise<FieldOutput>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

function createOptionsOf(
  frame: Frame,
  { name, type, fields, hasComponents }: Selection,
): CreateOptions {
  const { shape, batch, metadata, storedType, picture } = frame;
  const common = { type, storedType, picture, arrayName: name };
  if (!hasComponents) return { ...common, shape: [...shape, ...batch], metadata };
  const further = [...axesOf({ shape: [...shape, ...batch], metadata }).slice(shape.length)];
  const component = [...'cuvwabde'].find((letter) => !further.includes(letter))!;
  const axes = 'xyz'.slice(0, shape.length) + component + further.join('');
  return {
    ...common,
    shape: [...shape, fields.length, ...batch],
    metadata: mergeGeometry({ axes, headers: metadata.headers }, metadata),
  };
}

/** @param output On the leader. The other ranks join it. */
async function fieldOutputOf(
  { model, team, shape }: Frame,
  { fields }: Selection,
  output: GridOutput | undefined,
): Promise<FieldOutput> {
  const share = await shareGrid(team, output).catch(async (error: unknown) => {
    await output?.abort();
    throw error;
  });
  return {
    targets: (member) =>
      fields.map((field, component) => {
        const grid = memberOf(share.grid, shape.length, member * fields.length + component);
        return [field, asTarget(model, grid)];
      }),
    handOver: () => share.handOver(),
    commit: async () => output?.commit(),
    abort: async () => (output ? output.abort() : share.abandon()),
  };
}

/** A bad path fails here. */
export async function openFieldOutput(
  frame: Frame,
  selection: Selection,
  path: string,
): Promise<FieldOutput> {
  const options = createOptionsOf(frame, selection);
  const output = frame.team.isLeader ? await createGrid(path, options) : undefined;
  return fieldOutputOf(frame, selection, output);
}

/** A bad path fails here. */
export async function openSnapshotSeries(
  frame: Frame,
  selection: Selection,
  pattern: string,
): Promise<SnapshotSeries> {
  const options = createOptionsOf(frame, selection);
  const series = frame.team.isLeader ? await createSeries(pattern, options) : undefined;
  return {
    at: async (step) => fieldOutputOf(frame, selection, await series?.at(step)),
    commit: async () => series?.commit(),
    abort: async () => series?.abort(),
  };
}

/** One grid for each field, which passes its cells on to every output that wants them. */
export function targetsOf(
  outputs: readonly FieldOutput[],
  member: number,
): Map<number, WritableGrid> {
  const targets = new Map<number, WritableGrid>();
  for (const [field, target] of outputs.flatMap((output) => output.targets(member))) {
    const earlier = targets.get(field);
    const write: WritableGrid['write'] = async (...region) => {
      await earlier?.write(...region);
      await target.write(...region);
    };
    targets.set(field, { ...target, write });
  }
  return targets;
}
