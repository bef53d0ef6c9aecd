/** Fields in files: one at the end of the run, or a series of snapshots. */
import {
  axesOf,
  createGrid,
  createSeries,
  mergeGeometry,
  type CreateOptions,
  type ElementType,
  type GridMetadata,
  type GridOutput,
  type GridSeries,
  type SeriesOptions,
  type Shape,
  type WritableGrid,
} from '@halocline/grid';
import type { Model } from '../ir/model.js';
import { fieldAt } from '../ir/reach.js';
import { shareGrid } from './shared-output.js';
import type { Batch, Member } from './batch/members.js';
import type { Communicator } from './communicator.js';
import { Conversion } from './conversion.js';
import type { JobOptions } from './options.js';
import type { Selection } from './selection.js';
import { asTarget, memberOf } from './views.js';

/** What all of a job's field outputs have in common. */
export interface Frame
  extends Pick<CreateOptions, 'storedType' | 'picture' | 'overwrite'>, Pick<JobOptions, 'rescale'> {
  readonly model: Model;
  readonly ranks: Communicator;
  /** The axes of space, as the user gave them. */
  readonly shape: Shape;
  readonly batch: Batch;
  readonly metadata: GridMetadata;
}

export interface FieldOutput {
  readonly conversion: Conversion;
  /** Where one member of the batch goes, by field. */
  targets(member: Member): [field: number, target: WritableGrid][];
  /** Resolves once all ranks have written their cells. */
  handOver(): Promise<void>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

export interface SnapshotSeries {
  readonly conversion: Conversion;
  /** On the leader. */
  readonly files: GridSeries | undefined;
  at(step: number): Promise<FieldOutput>;
  commit(): Promise<void>;
  abort(): Promise<void>;
}

function createOptionsOf(frame: Frame, { name, fields, hasComponents }: Selection): CreateOptions {
  const { shape, metadata, storedType, picture, overwrite } = frame;
  const batch = frame.batch.shape;
  const { type } = fieldAt(frame.model, fields[0]!);
  const common = { type, storedType, picture, overwrite, arrayName: name };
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

/** The type of the cells in a file. A figure shows values in colours, and so has none. */
function typeInFile(
  { shape, storedType }: Frame,
  { name, type }: WritableGrid,
): ElementType | undefined {
  const isPlane = shape.filter((size) => size > 1).length < 3 || name.includes('{z');
  const isFigure =
    /\.(gif|svg)$/i.test(name) ||
    (/\.(png|jpe?g)$/i.test(name) && !(isPlane && /^u(8|16)$/.test(storedType ?? type)));
  return isFigure ? undefined : (storedType ?? type);
}

/** @param output On the leader. The other ranks join it. */
async function fieldOutputOf(
  frame: Frame,
  { fields }: Selection,
  output: GridOutput | undefined,
  conversion: Conversion,
): Promise<FieldOutput> {
  const { ranks, shape } = frame;
  const share = await shareGrid(ranks, output).catch(async (error: unknown) => {
    await output?.abort();
    throw error;
  });
  const type = typeInFile(frame, share.grid);
  const whole = type ? conversion.into(share.grid, type) : share.grid;
  return {
    conversion,
    targets: ({ model, index }) =>
      fields.map((field, component) => {
        const grid = memberOf(whole, shape.length, index * fields.length + component);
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
  const output = frame.ranks.isLeader ? await createGrid(path, options) : undefined;
  return fieldOutputOf(frame, selection, output, new Conversion(path, options.type, frame.rescale));
}

/** A bad path fails here. */
export async function openSnapshotSeries(
  frame: Frame,
  selection: Selection,
  pattern: string,
  mayHave: SeriesOptions['mayHave'],
): Promise<SnapshotSeries> {
  const options = createOptionsOf(frame, selection);
  const series = frame.ranks.isLeader
    ? await createSeries(pattern, { ...options, mayHave })
    : undefined;
  const conversion = new Conversion(pattern, options.type, frame.rescale);
  return {
    conversion,
    files: series,
    at: async (step) => fieldOutputOf(frame, selection, await series?.at(step), conversion),
    commit: async () => series?.commit(),
    abort: async () => series?.abort(),
  };
}

/** One grid for each field, which passes its cells on to every output that wants them. */
export function targetsOf(
  outputs: readonly FieldOutput[],
  member: Member,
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
